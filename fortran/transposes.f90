! Transposes. penna.h states the contract of each call.
module penna_transposes
    use penna_c_calls
    use penna_constants
    use penna_handles
    use penna_messages
    implicit none
    private
    public :: penna_plan_transpose, translate_plan_options

    type, public :: penna_plan_options
        character(PENNA_NAME_LENGTH) :: backend = ""
        integer(c_int) :: fields = 1
        logical :: borrow_workspace = .false.
        logical :: in_place = .false.
        logical :: borrow_messages = .false.
        integer(c_int) :: wire = 0 !< PENNA_F32: doubles go to other ranks as floats
    end type

contains

    !> The result points at `name`, which is longer by one than a backend's.
    subroutine translate_plan_options(options, c, name)
        type(penna_plan_options), intent(in), optional :: options
        type(c_plan_options), intent(out) :: c
        character(*, c_char), intent(out), target :: name

        c%size = c_sizeof(c)
        if (.not. present(options)) return
        c%backend = c_string(options%backend, name)
        c%fields = options%fields
        c%borrow_workspace = c_flag(options%borrow_workspace)
        c%in_place = c_flag(options%in_place)
        c%borrow_messages = c_flag(options%borrow_messages)
        c%wire = options%wire
    end subroutine

    subroutine penna_plan_transpose(from, to, type, plan, options, status)
        type(penna_layout), intent(in) :: from, to
        integer(c_int), intent(in) :: type
        type(penna_plan), intent(out) :: plan
        type(penna_plan_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_plan_options) :: c
        character(PENNA_NAME_LENGTH + 1, c_char), target :: name

        call translate_plan_options(options, c, name)
        call conclude(c_plan_transpose(from%handle, to%handle, type, c, plan%handle), status)
        call describe_arrays(plan, NEAR_END, from, type)
        call describe_arrays(plan, FAR_END, to, type)
    end subroutine
end module
