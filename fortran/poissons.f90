! Poisson plans. penna.h states the contract of each call.
module penna_poissons
    use penna_c_calls
    use penna_constants
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_plan_poisson, penna_poisson_set_lambda, penna_poisson_mean, translate_poisson_options

    type, public :: penna_poisson_options
        character(PENNA_NAME_LENGTH) :: backend = ""
        integer(c_int) :: low(3) = PENNA_SIDE_DEFAULT, high(3) = PENNA_SIDE_DEFAULT
        logical :: on_nodes(3) = .false.
        logical :: spectral = .false.
        real(c_double) :: lengths(3) = 0
        real(c_double) :: lambda = 0
        real(c_double), allocatable :: x_coordinates(:), y_coordinates(:), z_coordinates(:)
        integer(c_int) :: recipe = 0
    end type

contains

    !> The result points at the options, and at `name`, which is longer by one than a backend's.
    subroutine translate_poisson_options(options, c, name)
        type(penna_poisson_options), intent(in), optional, target :: options
        type(c_poisson_options), intent(out) :: c
        character(*, c_char), intent(out), target :: name

        c%size = c_sizeof(c)
        if (.not. present(options)) return
        c%backend = c_string(options%backend, name)
        c%low = options%low
        c%high = options%high
        c%on_nodes = c_flag(options%on_nodes)
        c%spectral = c_flag(options%spectral)
        c%lengths = options%lengths
        c%lambda = options%lambda
        c%recipe = options%recipe
        if (allocated(options%x_coordinates)) call stretch(1, options%x_coordinates)
        if (allocated(options%y_coordinates)) call stretch(2, options%y_coordinates)
        if (allocated(options%z_coordinates)) call stretch(3, options%z_coordinates)
    contains
        subroutine stretch(axis, coordinates)
            integer, intent(in) :: axis
            real(c_double), intent(in), target :: coordinates(:)

            c%coordinate_counts(axis) = size(coordinates, kind=c_int64_t)
            c%coordinates(axis) = c_loc(name) ! for an empty list, which is refused unread
            if (size(coordinates) > 0) c%coordinates(axis) = c_loc(coordinates)
        end subroutine
    end subroutine

    subroutine penna_plan_poisson(layout, type, plan, options, status)
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: type
        type(penna_plan), intent(out) :: plan
        type(penna_poisson_options), intent(in), optional, target :: options
        integer(c_int), intent(out), optional :: status
        type(c_poisson_options) :: c
        character(PENNA_NAME_LENGTH + 1, c_char), target :: name

        call translate_poisson_options(options, c, name)
        call conclude(c_plan_poisson(layout%handle, type, c, plan%handle), status)
        call describe_arrays(plan, NEAR_END, layout, type)
        call describe_arrays(plan, FAR_END, layout, type)
    end subroutine

    subroutine penna_poisson_set_lambda(plan, lambda, status)
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in) :: lambda
        integer(c_int), intent(out), optional :: status

        call conclude(c_poisson_set_lambda(plan%handle, lambda), status)
    end subroutine

    subroutine penna_poisson_mean(plan, mean, status)
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(out) :: mean
        integer(c_int), intent(out), optional :: status

        mean = 0
        call conclude(c_poisson_mean(plan%handle, mean), status)
    end subroutine
end module
