! Grids. penna.h states the contract of each call.
module penna_grids
    use penna_c_calls
    use penna_constants
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_grid_create, penna_grid_destroy, penna_grid_query, penna_grid_communicators
    public :: penna_grid_neighbour
    public :: translate_grid_options

    type, public :: penna_grid_options
        integer(c_int64_t) :: dims(3) = 0
        integer(c_int) :: ranks(2) = 0
        integer(c_int) :: rank_order = PENNA_ROW_MAJOR
        integer(c_int64_t), allocatable :: x_over_rows(:), y_over_rows(:), y_over_columns(:), z_over_columns(:)
    end type

    type, public :: penna_grid_info
        integer(c_int64_t) :: dims(3) = 0
        integer(c_int) :: ranks(2) = 0
        integer(c_int) :: position(2) = 0 !< from 0, as ranks are
        integer(c_int) :: rank_order = 0
    end type

    interface penna_grid_communicators
        module procedure communicators_as_integers, communicators_as_types
    end interface

contains

    !> The result points into the options.
    subroutine translate_grid_options(options, c)
        type(penna_grid_options), intent(in), target :: options
        type(c_grid_options), intent(out) :: c

        c = c_grid_options(size=c_sizeof(c), dims=options%dims, ranks=options%ranks, rank_order=options%rank_order)
        call point_at(options%x_over_rows, "x_over_rows", c%ranks(1), c%x_over_rows, c%reserved)
        call point_at(options%y_over_rows, "y_over_rows", c%ranks(1), c%y_over_rows, c%reserved)
        call point_at(options%y_over_columns, "y_over_columns", c%ranks(2), c%y_over_columns, c%reserved)
        call point_at(options%z_over_columns, "z_over_columns", c%ranks(2), c%z_over_columns, c%reserved)
    end subroutine

    subroutine point_at(split, name, parts, address, code)
        integer(c_int64_t), allocatable, intent(in), target :: split(:)
        character(*), intent(in) :: name
        integer(c_int), intent(in) :: parts
        type(c_ptr), intent(inout) :: address
        integer(c_int), intent(inout) :: code

        if (.not. allocated(split)) return
        if (size(split) == parts .and. parts > 0) then
            address = c_loc(split)
        else
            code = refusal(name, WRONG_LENGTH)
        end if
    end subroutine

    subroutine penna_grid_create(context, options, grid, status)
        type(penna_context), intent(in) :: context
        type(penna_grid_options), intent(in), target :: options
        type(penna_grid), intent(out) :: grid
        integer(c_int), intent(out), optional :: status
        type(c_grid_options) :: c

        call translate_grid_options(options, c)
        call conclude(c_grid_create(context%handle, c, grid%handle), status)
    end subroutine

    subroutine penna_grid_destroy(grid, status)
        type(penna_grid), intent(inout) :: grid
        integer(c_int), intent(out), optional :: status
        integer(c_int) :: outcome

        outcome = c_grid_destroy(grid%handle)
        if (released(outcome)) grid = penna_grid()
        call conclude(outcome, status)
    end subroutine

    subroutine penna_grid_query(grid, info, status)
        type(penna_grid), intent(in) :: grid
        type(penna_grid_info), intent(out) :: info
        integer(c_int), intent(out), optional :: status
        type(c_grid_info) :: c

        c%size = c_sizeof(c)
        call conclude(c_grid_query(grid%handle, c), status)
        info = penna_grid_info(c%dims, c%ranks, c%position, c%rank_order)
    end subroutine

    subroutine communicators_as_integers(grid, row, column, status)
        type(penna_grid), intent(in) :: grid
        integer(c_int), intent(out) :: row, column
        integer(c_int), intent(out), optional :: status

        call conclude(c_grid_communicators(grid%handle, row, column), status)
    end subroutine

    subroutine communicators_as_types(grid, row, column, status)
        type(penna_grid), intent(in) :: grid
        type(MPI_Comm), intent(out) :: row, column
        integer(c_int), intent(out), optional :: status

        call communicators_as_integers(grid, row%MPI_VAL, column%MPI_VAL, status)
    end subroutine

    subroutine penna_grid_neighbour(grid, pencil, axis, steps, periodic, rank, status)
        type(penna_grid), intent(in) :: grid
        integer(c_int), intent(in) :: pencil, axis, steps
        logical, intent(in) :: periodic
        integer(c_int), intent(out) :: rank
        integer(c_int), intent(out), optional :: status

        rank = -1
        call conclude(c_grid_neighbour(grid%handle, c_axis(pencil, "pencil"), c_axis(axis, "axis"), steps, &
                                       c_flag(periodic), rank), status)
    end subroutine
end module
