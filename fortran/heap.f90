! The solver's arrays: on the heap, or registered. penna.h states the contract of each call.
module penna_heap
    use penna_c_calls
    use penna_constants
    use penna_fields
    use penna_handles
    use penna_layouts
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_register, penna_unregister, alloc_bytes, alloc_layouts, bytes_for, free_address

contains

    subroutine alloc_bytes(context, bytes, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int64_t), intent(in) :: bytes
        type(c_ptr), intent(out) :: array
        integer(c_int), intent(out), optional :: status

        call conclude(c_alloc(context%handle, int(max(bytes, 0_c_int64_t), c_size_t), array), status)
    end subroutine

    !> A product that would overflow becomes one that the heap refuses.
    pure integer(c_int64_t) function bytes_for(count, bits)
        integer(c_int64_t), intent(in) :: count
        integer, intent(in) :: bits

        bytes_for = min(max(count, 0_c_int64_t), huge(count) / bits) * (bits / 8)
    end function

    !> Room for so many arrays of a layout, with elements of so many bits. Gives the bounds of one.
    subroutine alloc_layouts(context, layout, fields, bits, global, address, info, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: fields
        integer, intent(in) :: bits
        logical, intent(in), optional :: global
        type(c_ptr), intent(out) :: address
        type(penna_layout_info), intent(out) :: info
        integer(c_int), intent(out), optional :: status
        integer(c_int64_t) :: copies
        integer(c_int) :: outcome

        address = c_null_ptr
        call penna_layout_query(layout, info, status=outcome)
        if (outcome /= PENNA_OK) then
            call conclude(refuse_set_up(context%handle, refusal("layout", NOT_MADE)), status)
            return
        end if
        copies = min(int(max(fields, 0), c_int64_t), huge(copies) / max(info%count, 1_c_int64_t))
        call alloc_bytes(context, bytes_for(copies * info%count, bits), address, status)
        if (.not. present(global)) return
        if (global) info%lower = info%lower + info%start(info%order) - 1
        if (global) info%upper = info%upper + info%start(info%order) - 1
    end subroutine

    subroutine free_address(context, array, status)
        type(penna_context), intent(in) :: context
        type(c_ptr), intent(inout) :: array
        integer(c_int), intent(out), optional :: status
        integer(c_int) :: outcome

        outcome = c_free(context%handle, array)
        if (outcome == PENNA_OK) array = c_null_ptr
        call conclude(outcome, status)
    end subroutine

    subroutine penna_register(context, array, status)
        type(penna_context), intent(in) :: context
        type(penna_field), intent(in) :: array
        integer(c_int), intent(out), optional :: status
        type(span) :: memory

        memory = span_of(array, "array")
        if (memory%code == ACCEPTED) then
            call conclude(c_register(context%handle, memory%address, memory%bytes), status)
        else
            call conclude(refuse_set_up(context%handle, memory%code), status)
        end if
    end subroutine

    subroutine penna_unregister(context, array, status)
        type(penna_context), intent(in) :: context
        type(penna_field), intent(in) :: array
        integer(c_int), intent(out), optional :: status
        type(span) :: memory

        memory = span_of(array, "array")
        if (memory%code == ACCEPTED) then
            call conclude(c_unregister(context%handle, memory%address), status)
        else
            call conclude(refuse_set_up(context%handle, memory%code), status)
        end if
    end subroutine
end module
