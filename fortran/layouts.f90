! Layouts. penna.h states the contract of each call; here axes, cells and elements count from 1.
module penna_layouts
    use penna_c_calls
    use penna_constants
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_layout_pencil, penna_layout_brick, penna_layout_destroy, penna_layout_query
    public :: penna_layout_owner
    public :: translate_layout_options

    type, public :: penna_layout_options
        integer(c_int) :: order(3) = [PENNA_X, PENNA_Y, PENNA_Z] !< the axis of each of the array's dimensions
        integer(c_int64_t) :: halo_low(3) = 0, halo_high(3) = 0, padding(3) = 0
    end type

    type, public :: penna_layout_info
        integer(c_int64_t) :: dims(3) = 0, start(3) = 0, extent(3) = 0, shape(3) = 0, stride(3) = 0
        integer(c_int64_t) :: first = 0, count = 0
        integer(c_int64_t) :: halo_low(3) = 0, halo_high(3) = 0
        integer(c_int) :: order(3) = 0
        !> Bounds for the array, such that its interior starts at 1. These alone are in memory order.
        integer(c_int64_t) :: lower(3) = 1, upper(3) = 0
    end type

    interface penna_layout_brick
        module procedure brick_32, brick_64
    end interface

    interface penna_layout_owner
        module procedure owner_32, owner_64
    end interface

contains

    subroutine translate_layout_options(options, c)
        type(penna_layout_options), intent(in), optional :: options
        type(c_layout_options), intent(out) :: c
        integer :: axis

        c%size = c_sizeof(c)
        if (.not. present(options)) return
        c%halo_low = options%halo_low
        c%halo_high = options%halo_high
        c%padding = options%padding
        if (all([(any(options%order == axis), axis=PENNA_X, PENNA_Z)])) then
            c%order = options%order - 1
        else
            c%reserved = refusal("order", NO_ORDER)
        end if
    end subroutine

    subroutine penna_layout_pencil(grid, axis, layout, options, status)
        type(penna_grid), intent(in) :: grid
        integer(c_int), intent(in) :: axis
        type(penna_layout), intent(out) :: layout
        type(penna_layout_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_layout_options) :: c

        call translate_layout_options(options, c)
        call conclude(c_layout_pencil(grid%handle, c_axis(axis, "axis"), c, layout%handle), status)
    end subroutine

    subroutine brick_64(context, dims, start, extent, layout, options, status)
        type(penna_context), intent(in) :: context
        integer(c_int64_t), intent(in) :: dims(3), start(3), extent(3)
        type(penna_layout), intent(out) :: layout
        type(penna_layout_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_layout_options) :: c
        integer(c_int64_t) :: offset(3)

        call translate_layout_options(options, c)
        offset = max(start, 1_c_int64_t) - 1
        if (all(dims >= 1)) then ! or else that is the mistake to report
            if (any(start < 1 .or. extent > dims - offset)) c%reserved = refusal("the brick", OUTSIDE)
        end if
        call conclude(c_layout_brick(context%handle, dims, offset, extent, c, layout%handle), status)
    end subroutine

    subroutine brick_32(context, dims, start, extent, layout, options, status)
        type(penna_context), intent(in) :: context
        integer(c_int32_t), intent(in) :: dims(3), start(3), extent(3)
        type(penna_layout), intent(out) :: layout
        type(penna_layout_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call brick_64(context, int(dims, c_int64_t), int(start, c_int64_t), int(extent, c_int64_t), layout, &
                      options, status)
    end subroutine

    subroutine penna_layout_destroy(layout, status)
        type(penna_layout), intent(inout) :: layout
        integer(c_int), intent(out), optional :: status
        integer(c_int) :: outcome

        outcome = c_layout_destroy(layout%handle)
        if (released(outcome)) layout = penna_layout()
        call conclude(outcome, status)
    end subroutine

    !> Of this rank's array, unless another rank is named.
    subroutine penna_layout_query(layout, info, rank, status)
        type(penna_layout), intent(in) :: layout
        type(penna_layout_info), intent(out) :: info
        integer(c_int), intent(in), optional :: rank
        integer(c_int), intent(out), optional :: status
        type(c_layout_info) :: c
        integer(c_int) :: whose, outcome

        whose = PENNA_THIS_RANK
        if (present(rank)) whose = rank
        c%size = c_sizeof(c)
        outcome = c_layout_query(layout%handle, whose, c)
        call conclude(outcome, status)
        if (outcome /= PENNA_OK) return

        info = penna_layout_info(dims=c%dims, start=c%start + 1, extent=c%extent, shape=c%shape, stride=c%stride, &
                                 first=c%first + 1, count=c%count, halo_low=c%halo_low, halo_high=c%halo_high, &
                                 order=c%order + 1)
        where (c%extent(info%order) > 0) ! an empty axis has no halo either, so that the array has no elements
            info%lower = 1 - c%halo_low(info%order)
            info%upper = c%shape(info%order) - c%halo_low(info%order)
        end where
    end subroutine

    subroutine owner_64(layout, cell, rank, status)
        type(penna_layout), intent(in) :: layout
        integer(c_int64_t), intent(in) :: cell(3)
        integer(c_int), intent(out) :: rank
        integer(c_int), intent(out), optional :: status
        type(c_layout_info) :: c
        integer(c_int64_t) :: offset(3)
        integer(c_int) :: outcome

        rank = -1
        c%size = c_sizeof(c)
        outcome = c_layout_query(layout%handle, PENNA_THIS_RANK, c)
        offset = refusal("cell", OUTSIDE)
        if (all(cell >= 1 .and. cell <= c%dims)) offset = cell - 1
        if (outcome == PENNA_OK) outcome = c_layout_owner(layout%handle, offset, rank)
        call conclude(outcome, status)
    end subroutine

    subroutine owner_32(layout, cell, rank, status)
        type(penna_layout), intent(in) :: layout
        integer(c_int32_t), intent(in) :: cell(3)
        integer(c_int), intent(out) :: rank
        integer(c_int), intent(out), optional :: status

        call owner_64(layout, int(cell, c_int64_t), rank, status)
    end subroutine
end module
