! Reductions. penna.h states their contract.
module penna_reductions
    use penna_c_calls
    use penna_constants
    use penna_fields
    use penna_handles
    use penna_messages
    use penna_refusals
    use penna_streams
    implicit none
    private
    public :: reduce_field, penna_plan_reduction, reduce_arrays

    type, public :: penna_reduction_options
        logical :: over(3) = .true. !< for each axis, since a mask could be confused with PENNA_Z
        integer(c_int) :: op = PENNA_SUM
        integer(c_int) :: fields = 1
    end type

contains

    subroutine reduce_field(context, values, op, stream, status)
        type(penna_context), intent(in) :: context
        type(penna_field), intent(in) :: values
        integer(c_int), intent(in) :: op
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(span) :: memory

        memory = span_of(values, "values")
        if (memory%code /= ACCEPTED) memory%count = memory%code
        call conclude(c_allreduce(context%handle, memory%address, memory%count, memory%type, op, &
                                  c_stream(stream)), status)
    end subroutine

    subroutine penna_plan_reduction(layout, type, plan, options, status)
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: type
        type(penna_plan), intent(out) :: plan
        type(penna_reduction_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_reduction_options) :: c
        type(c_layout_info) :: info

        if (present(options)) then
            c = c_reduction_options(op=options%op, fields=options%fields)
            c%over = sum([PENNA_OVER_X, PENNA_OVER_Y, PENNA_OVER_Z], mask=options%over)
            if (c%over == 0) c%over = -1 ! which is refused, where 0 would mean all
        end if
        c%size = c_sizeof(c)
        call conclude(c_plan_reduction(layout%handle, type, c, plan%handle), status)
        if (.not. c_associated(plan%handle)) return
        call describe_arrays(plan, NEAR_END, layout, type)
        info%size = c_sizeof(info)
        if (c_layout_query(layout%handle, PENNA_THIS_RANK, info) /= PENNA_OK) return
        call describe_doubles(plan, merge(1_c_int64_t, info%dims, c%over == 0 .or. btest(c%over, [0, 1, 2])))
    end subroutine

    subroutine reduce_arrays(plan, arrays, results, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:), results
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: addresses(PENNA_MAX_FIELDS)
        type(span) :: memory
        integer(c_int) :: fields

        fields = list_arrays(plan, NEAR_END, arrays, addresses)
        memory = span_of(results, "results")
        if (memory%code == ACCEPTED .and. &
            (memory%type /= PENNA_F64 .or. memory%count < size(arrays) * product(doubles_of(plan)))) &
            memory%code = refusal("results", NOT_RESULTS)
        if (memory%code /= ACCEPTED) then
            fields = memory%code
            memory%address = c_null_ptr
        end if
        call conclude(c_reduce(plan%handle, fields, addresses, memory%address, c_stream(stream)), status)
    end subroutine
end module
