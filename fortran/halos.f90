! Halo updates. penna.h states the contract of each call.
module penna_halos
    use penna_c_calls
    use penna_constants
    use penna_handles
    use penna_messages
    implicit none
    private
    public :: penna_plan_halo, translate_halo_options

    type, public :: penna_halo_options
        character(PENNA_NAME_LENGTH) :: backend = ""
        integer(c_int) :: fields = 1
        logical :: borrow_workspace = .false.
        logical :: periodic(3) = .false.
        integer(c_int) :: stencil = PENNA_HALO_BOX
        integer(c_int) :: sides = 0 !< a sum such as PENNA_X_LOW + PENNA_Y_HIGH; all by default
        integer(c_int64_t) :: width_low(3) = 0, width_high(3) = 0
        integer(c_int) :: wire = 0 !< PENNA_F32: doubles go to other ranks as floats
        integer(c_int) :: components = 1
        logical :: accumulates = .false.
        type(c_wall) :: walls(6, PENNA_MAX_FIELDS) = c_wall() !< (side, field)
    end type

contains

    !> The result points at the options, and at `name`, which is longer by one than a backend's.
    subroutine translate_halo_options(options, c, name)
        type(penna_halo_options), intent(in), optional, target :: options
        type(c_halo_options), intent(out) :: c
        character(*, c_char), intent(out), target :: name

        c%size = c_sizeof(c)
        if (.not. present(options)) return
        c%backend = c_string(options%backend, name)
        c%fields = options%fields
        c%borrow_workspace = c_flag(options%borrow_workspace)
        c%periodic = c_flag(options%periodic)
        c%stencil = options%stencil
        c%sides = options%sides
        c%width_low = options%width_low
        c%width_high = options%width_high
        c%wire = options%wire
        c%components = options%components
        c%accumulates = c_flag(options%accumulates)
        if (any(options%walls%kind /= PENNA_SIDE_DEFAULT)) c%walls = c_loc(options%walls)
    end subroutine

    subroutine penna_plan_halo(layout, type, plan, options, status)
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: type
        type(penna_plan), intent(out) :: plan
        type(penna_halo_options), intent(in), optional, target :: options
        integer(c_int), intent(out), optional :: status
        type(c_halo_options) :: c
        character(PENNA_NAME_LENGTH + 1, c_char), target :: name

        call translate_halo_options(options, c, name)
        call conclude(c_plan_halo(layout%handle, type, c, plan%handle), status)
        call describe_arrays(plan, NEAR_END, layout, type, c%components)
    end subroutine
end module
