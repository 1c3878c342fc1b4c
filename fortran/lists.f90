! Index-list plans. penna.h states the contract of each call.
module penna_lists
    use penna_c_calls
    use penna_constants
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_plan_scatter, penna_scatter_set_lists

    !> Arrays that are not allocated have no entries.
    type, public :: penna_list
        integer(c_int32_t), allocatable :: ranks(:)
        integer(c_int64_t), allocatable :: indices(:) !< from 1
        real(c_double), allocatable :: shifts(:, :) !< (3, entries), if there are any
        logical :: needs = .false.
    end type

    type, public :: penna_scatter_options
        character(PENNA_NAME_LENGTH) :: backend = ""
        integer(c_int) :: fields = 1
        integer(c_int) :: components = 1
    end type

    interface penna_scatter_set_lists
        module procedure set_lists_32, set_lists_64
    end interface

contains

    subroutine penna_plan_scatter(context, type, plan, options, status)
        type(penna_context), intent(in) :: context
        integer(c_int), intent(in) :: type
        type(penna_plan), intent(out) :: plan
        type(penna_scatter_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_scatter_options) :: c
        character(PENNA_NAME_LENGTH + 1, c_char), target :: name

        c%size = c_sizeof(c)
        if (present(options)) then
            c%backend = c_string(options%backend, name)
            c%fields = options%fields
            c%components = options%components
        end if
        call conclude(c_plan_scatter(context%handle, type, c, plan%handle), status)
        call describe_cells(plan, type, c%components)
    end subroutine

    !> Or -1, if its arrays disagree.
    pure integer(c_int64_t) function entries_of(list) result(count)
        type(penna_list), intent(in) :: list
        integer(c_int64_t) :: indices

        count = 0
        indices = 0
        if (allocated(list%ranks)) count = size(list%ranks, kind=c_int64_t)
        if (allocated(list%indices)) indices = size(list%indices, kind=c_int64_t)
        if (allocated(list%shifts)) then
            if (any(shape(list%shifts, c_int64_t) /= [3_c_int64_t, count])) count = -1
        end if
        if (indices /= count) count = -1
    end function

    subroutine set_lists_64(plan, owned, lists, ghosts, status)
        type(penna_plan), intent(inout) :: plan
        integer(c_int64_t), intent(in) :: owned
        type(penna_list), intent(in), target :: lists(:)
        integer(c_int64_t), intent(inout), optional :: ghosts(size(lists))
        integer(c_int), intent(out), optional :: status
        type(penna_list), target :: from_zero(size(lists))
        type(c_list) :: c(size(lists))
        integer(c_int64_t) :: counts(size(lists))
        integer(c_int) :: pulses, outcome
        integer :: i

        pulses = size(lists)
        do i = 1, size(lists)
            c(i) = c_list(size=c_sizeof(c(i)), count=entries_of(lists(i)), needs=c_flag(lists(i)%needs))
            if (c(i)%count < 0) pulses = refusal("lists", UNLIKE_RANKS, i)
            if (c(i)%count <= 0) cycle
            from_zero(i)%indices = max(lists(i)%indices, 0_c_int64_t) - 1
            c(i)%indices = c_loc(from_zero(i)%indices)
            c(i)%ranks = c_loc(lists(i)%ranks)
            if (allocated(lists(i)%shifts)) c(i)%shifts = c_loc(lists(i)%shifts)
        end do
        counts = 0
        outcome = c_scatter_set_lists(plan%handle, owned, pulses, c, counts)
        if (outcome == PENNA_OK) call describe_length(plan, owned + sum(counts))
        if (present(ghosts) .and. outcome == PENNA_OK) ghosts = counts
        call conclude(outcome, status)
    end subroutine

    subroutine set_lists_32(plan, owned, lists, ghosts, status)
        type(penna_plan), intent(inout) :: plan
        integer(c_int32_t), intent(in) :: owned
        type(penna_list), intent(in) :: lists(:)
        integer(c_int32_t), intent(inout), optional :: ghosts(size(lists))
        integer(c_int), intent(out), optional :: status
        integer(c_int64_t) :: counts(size(lists))

        counts = -1
        call set_lists_64(plan, int(owned, c_int64_t), lists, counts, status)
        if (present(ghosts) .and. all(counts >= 0)) ghosts = int(counts, c_int32_t)
    end subroutine
end module
