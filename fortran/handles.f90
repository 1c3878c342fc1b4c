! The objects, as users hold them. `handle` is C's pointer, so that a program in both languages can share one.
module penna_handles
    use penna_c_calls
    use penna_constants
    use penna_refusals
    implicit none
    private
    public :: penna_type_size, released, layout_shape, describe_arrays, fault_against, shape_at
    public :: describe_cells, describe_length, describe_counts, counts_of, describe_doubles, doubles_of

    !> The same type as mpi_f08's, by Fortran's rule for BIND(C) types of one name and the same components.
    type, bind(C), public :: MPI_Comm
        integer(c_int) :: MPI_VAL
    end type

    type, bind(C), public :: penna_context
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, bind(C), public :: penna_grid
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, bind(C), public :: penna_layout
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, bind(C), public :: penna_domain
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, bind(C), public :: penna_file
        type(c_ptr) :: handle = c_null_ptr
    end type

    !> How many of each a call to a product or a convolution takes. They are 0 if they are not known.
    type, bind(C), public :: call_counts
        integer(c_int) :: inputs = 0, outputs = 0, maxima = 0, sums = 0
    end type

    !> C takes arrays on trust. Fortran knows their types and shapes, so a plan that it made notes what they must be.
    type, bind(C), public :: penna_plan
        type(c_ptr) :: handle = c_null_ptr
        integer(c_int), private :: types(3) = 0 ! of the cells on each side, or 0 if they are not known
        integer(c_int64_t), private :: shapes(4, 3) = 0 ! see layout_shape()
        type(call_counts), private :: counts = call_counts()
    end type

    !> The ends of a plan: the layouts that its input and its output have, when it runs forward.
    integer, parameter, public :: NEAR_END = 1, FAR_END = 2

    !> A third side, which a ready-made convolution may have: the array that it multiplies by.
    integer, parameter, public :: FACTOR = 3

    !> For both of the last two extents of a 1D array of cells, which may be longer.
    integer(c_int64_t), parameter, public :: ANY_LENGTH = -1

contains

    !> The bytes in a cell of that type, or 0 if there is no such type.
    integer(c_int64_t) function penna_type_size(type)
        integer(c_int), intent(in) :: type

        penna_type_size = c_type_size(type)
    end function

    !> Whether a handle is to be forgotten after a call to destroy it ended so. A refusal changes nothing.
    pure logical function released(outcome)
        integer(c_int), intent(in) :: outcome

        released = outcome /= PENNA_INVALID_ARGUMENT .and. outcome /= PENNA_MISMATCH
    end function

    !> The bytes in a cell, and then this rank's extents in memory order. They are all 0 if it has no array.
    function layout_shape(info, type)
        type(c_layout_info), intent(in) :: info
        integer(c_int), intent(in) :: type
        integer(c_int64_t) :: layout_shape(4)

        layout_shape = 0
        if (info%count > 0) layout_shape = [penna_type_size(type), info%shape(info%order + 1)]
    end function

    pure function shape_at(plan, side)
        type(penna_plan), intent(in) :: plan
        integer, intent(in) :: side
        integer(c_int64_t) :: shape_at(4)

        shape_at = plan%shapes(:, side)
    end function

    subroutine describe_arrays(plan, side, layout, type, components)
        type(penna_plan), intent(inout) :: plan
        integer, intent(in) :: side
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: type
        integer(c_int), intent(in), optional :: components
        type(c_layout_info) :: info

        if (.not. c_associated(plan%handle)) return
        info%size = c_sizeof(info)
        if (c_layout_query(layout%handle, PENNA_THIS_RANK, info) /= PENNA_OK) return
        plan%types(side) = type
        plan%shapes(:, side) = layout_shape(info, type)
        if (present(components)) plan%shapes(1, side) = plan%shapes(1, side) * max(1, components)
    end subroutine

    !> For a scatter, whose arrays have no cells yet.
    subroutine describe_cells(plan, type, components)
        type(penna_plan), intent(inout) :: plan
        integer(c_int), intent(in) :: type, components

        if (.not. c_associated(plan%handle)) return
        plan%types(NEAR_END) = type
        plan%shapes(:, NEAR_END) = [penna_type_size(type) * max(1, components), 0_c_int64_t, ANY_LENGTH, ANY_LENGTH]
    end subroutine

    pure subroutine describe_length(plan, cells)
        type(penna_plan), intent(inout) :: plan
        integer(c_int64_t), intent(in) :: cells

        plan%shapes(2:, NEAR_END) = [cells, ANY_LENGTH, ANY_LENGTH]
    end subroutine

    !> A plan that has one end notes at the other the extents of the doubles that its calls take or give.
    pure subroutine describe_doubles(plan, extents)
        type(penna_plan), intent(inout) :: plan
        integer(c_int64_t), intent(in) :: extents(3)

        plan%shapes(:, FAR_END) = [c_sizeof(0.0_c_double), extents]
    end subroutine

    !> They are 0 if they are not known.
    pure function doubles_of(plan) result(extents)
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t) :: extents(3)

        extents = plan%shapes(2:, FAR_END)
    end function

    pure subroutine describe_counts(plan, counts)
        type(penna_plan), intent(inout) :: plan
        type(call_counts), intent(in) :: counts

        plan%counts = counts
    end subroutine

    pure type(call_counts) function counts_of(plan)
        type(penna_plan), intent(in) :: plan

        counts_of = plan%counts
    end function

    !> What is wrong with such an array on that side of the plan. Negative bytes are not known. At an end, the
    !> type of either will do, since a real FFT in place has both in one array.
    pure integer(c_int) function fault_against(plan, side, type, bytes) result(fault)
        type(penna_plan), intent(in) :: plan
        integer, intent(in) :: side
        integer(c_int), intent(in) :: type
        integer(c_int64_t), intent(in) :: bytes

        fault = ACCEPTED
        if (bytes >= 0 .and. bytes < product(plan%shapes(:, side))) fault = TOO_SMALL
        if (plan%types(side) >= 0 .or. type == plan%types(side)) return
        if (side == FACTOR .or. all(type /= plan%types(NEAR_END:FAR_END))) fault = WRONG_TYPE
    end function
end module
