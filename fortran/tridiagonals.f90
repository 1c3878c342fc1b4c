! Tridiagonal plans. penna.h states the contract of each call.
module penna_tridiagonals
    use penna_c_calls
    use penna_constants
    use penna_fields
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_plan_tridiagonal, penna_tridiagonal_factorise

    type, public :: penna_tridiagonal_options
        character(PENNA_NAME_LENGTH) :: backend = ""
        integer(c_int) :: fields = 1
        logical :: cyclic = .false.
    end type

    type, public :: penna_coefficients
        real(c_double), allocatable :: lower(:), diagonal(:), upper(:)
        type(penna_field) :: lower_array, diagonal_array, upper_array
        real(c_double), allocatable :: shifts(:, :) !< along the other two axes, in memory order
    end type

contains

    subroutine penna_plan_tridiagonal(layout, type, axis, plan, options, status)
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: type, axis
        type(penna_plan), intent(out) :: plan
        type(penna_tridiagonal_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_tridiagonal_options) :: c
        character(PENNA_NAME_LENGTH + 1, c_char), target :: name
        type(c_layout_info) :: info
        integer :: others(2)

        c%size = c_sizeof(c)
        if (present(options)) then
            c%backend = c_string(options%backend, name)
            c%fields = options%fields
            c%cyclic = c_flag(options%cyclic)
        end if
        call conclude(c_plan_tridiagonal(layout%handle, type, c_axis(axis, "axis"), c, plan%handle), status)
        if (.not. c_associated(plan%handle)) return
        call describe_arrays(plan, NEAR_END, layout, type)
        call describe_arrays(plan, FACTOR, layout, merge(PENNA_F32, PENNA_F64, any(type == [PENNA_F32, PENNA_C64])))
        info%size = c_sizeof(info)
        if (c_layout_query(layout%handle, PENNA_THIS_RANK, info) /= PENNA_OK .or. info%count == 0) return
        others = pack(info%order + 1, info%order + 1 /= axis)
        call describe_doubles(plan, [info%dims(axis), info%extent(others)])
    end subroutine

    !> Finds one of the three coefficients, in whichever way it is given, or sets `code` to a refusal.
    subroutine locate(plan, name, shared, full, shared_at, full_at, code)
        type(penna_plan), intent(in) :: plan
        character(*), intent(in) :: name
        real(c_double), allocatable, intent(in), target :: shared(:)
        type(penna_field), intent(in) :: full
        type(c_ptr), intent(inout) :: shared_at, full_at
        integer(c_int), intent(inout) :: code
        type(c_ptr) :: addresses(PENNA_MAX_FIELDS)
        type(penna_field) :: none(0)
        integer(c_int64_t) :: extents(3)

        extents = doubles_of(plan)
        if (allocated(shared)) then
            if (size(shared) > 0) shared_at = c_loc(shared)
            if (extents(1) > 0 .and. size(shared) /= extents(1)) code = refusal(name, NOT_ROWS)
        end if
        if (.not. is_given(full)) return
        code = min(code, list_addresses(plan, FACTOR, [full], name//"_array", addresses, none))
        full_at = addresses(1)
    end subroutine

    subroutine penna_tridiagonal_factorise(plan, coefficients, status)
        type(penna_plan), intent(in) :: plan
        type(penna_coefficients), intent(in), target :: coefficients
        integer(c_int), intent(out), optional :: status
        type(c_coefficients) :: c
        integer(c_int64_t) :: extents(3)
        integer(c_int) :: code

        code = ACCEPTED
        extents = doubles_of(plan)
        call locate(plan, "lower", coefficients%lower, coefficients%lower_array, c%lower, c%lower_array, code)
        call locate(plan, "diagonal", coefficients%diagonal, coefficients%diagonal_array, c%diagonal, &
                    c%diagonal_array, code)
        call locate(plan, "upper", coefficients%upper, coefficients%upper_array, c%upper, c%upper_array, code)
        if (allocated(coefficients%shifts)) then
            if (size(coefficients%shifts) > 0) c%shifts = c_loc(coefficients%shifts)
            if (extents(1) > 0 .and. any(shape(coefficients%shifts) /= extents(2:))) code = refusal("shifts", NOT_LINES)
        end if
        c%size = merge(c_sizeof(c), int(-code, c_size_t), code == ACCEPTED) ! no struct is so large
        call conclude(c_tridiagonal_factorise(plan%handle, c), status)
    end subroutine
end module
