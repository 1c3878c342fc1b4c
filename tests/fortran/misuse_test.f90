! Mistakes, made by the last rank alone. Every rank must hear of them, in Fortran's terms, and none may hang.
module misuse_test
    use, intrinsic :: iso_c_binding
    use checks
    implicit none
    private
    public :: test_misuse, test_stop

    integer, parameter :: dims(3) = [8, 8, 8]
    character(*), parameter :: no_axis = " must be PENNA_X, PENNA_Y or PENNA_Z, which are 1, 2 and 3"
    logical :: last

contains

    subroutine test_misuse(context)
        type(penna_context), intent(in) :: context
        type(penna_context) :: checking

        last = me == ranks - 1
        call test_set_up(context)
        call test_memory(context)
        call test_queries(context)
        call test_execution(context, .false.)
        call penna_context_create(MPI_COMM_WORLD, checking, penna_context_options(check_calls=.true.))
        call test_execution(checking, .true.)
        call penna_context_destroy(checking)
    end subroutine

    subroutine all_heard(status, words)
        integer, intent(in) :: status
        character(*), intent(in) :: words

        if (ranks == 1) then
            call check_failure(status, PENNA_INVALID_ARGUMENT, words)
        else
            call check_failure(status, PENNA_INVALID_ARGUMENT, on_last_rank(words))
        end if
    end subroutine

    subroutine test_set_up(context)
        type(penna_context), intent(in) :: context
        type(penna_grid_options) :: options
        type(penna_grid) :: grid
        type(penna_layout) :: layout
        type(penna_plan) :: plan
        integer :: i, status

        call penna_grid_create(context, penna_grid_options([8, 8, merge(0, 8, last)]), grid, status)
        call all_heard(status, "dims(3) is 0, and must be from 1 to 1099511627776")
        call check(.not. c_associated(grid%handle), "a failed call makes nothing")
        options = penna_grid_options(dims, [ranks, 1])
        options%y_over_rows = [8, (0, i=2, merge(ranks + 1, ranks, last))]
        call penna_grid_create(context, options, grid, status)
        call all_heard(status, "y_over_rows must have one entry for each row or column in ranks")

        call penna_grid_create(context, penna_grid_options(dims), grid)
        call penna_layout_pencil(grid, merge(0, PENNA_X, last), layout, status=status)
        call all_heard(status, "axis"//no_axis)
        call penna_layout_pencil(grid, PENNA_X, layout, penna_layout_options(merge(1, [1, 2, 3], last)), status)
        call all_heard(status, "order must name each of the axes 1, 2 and 3 once")
        call penna_layout_brick(context, [ranks, 1, 1], [me + 1, merge(0, 1, last), 1], [1, 1, 1], layout, &
                                status=status)
        call all_heard(status, "the brick is not within 1 to dims")
        call penna_layout_brick(context, [ranks, 1, 1], [me + 1, 1, 1], [merge(2, 1, last), 1, 1], layout, &
                                status=status)
        call all_heard(status, "the brick is not within 1 to dims")

        call penna_layout_pencil(grid, PENNA_X, layout)
        call penna_plan_transpose(layout, layout, PENNA_F64, plan, penna_plan_options(backend="pigeon"), status)
        call check(status == PENNA_INVALID_ARGUMENT, "a backend that there is not")
        call check(index(penna_error_message(), "pigeon") > 0, "its name is in the message")
        if (ranks == 1) return
        call penna_plan_halo(layout, merge(PENNA_F32, PENNA_F64, last), plan, status=status)
        call check(status == PENNA_MISMATCH, "ranks that disagree")
    end subroutine

    subroutine test_memory(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: layout, none
        type(penna_plan) :: plan
        real(real64), pointer :: u(:, :, :), many(:, :, :, :), flat(:), part(:)
        integer :: status

        call make_pencils(context, dims, PENNA_X, layout)
        call penna_alloc(context, merge(none, layout, last), u, status=status)
        call all_heard(status, "layout has not been made")
        call penna_alloc(context, merge(huge(0_int64), 1_int64, last), flat, status)
        call check(status == PENNA_NO_MEMORY .and. .not. associated(flat), "a count whose bytes overflow")
        call penna_alloc(context, layout, huge(0), many, status=status)
        call check(status == PENNA_NO_MEMORY .and. .not. associated(many), "too many fields")

        call penna_alloc(context, 10000, flat)
        call penna_register(context, penna_field(flat(::merge(2, 1, last))), status)
        call all_heard(status, "array is not contiguous")
        call penna_unregister(context, penna_field(flat(::2)), status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "array is not contiguous")
        call penna_plan_transpose(layout, layout, PENNA_F64, plan, penna_plan_options(borrow_workspace=.true.))
        call penna_plan_set_workspace(plan, penna_field(flat(::merge(2, 1, last))), status)
        call all_heard(status, "workspace is not contiguous")

        part => flat(merge(2, 1, last):)
        call penna_free(context, part, status)
        call check(status == PENNA_INVALID_ARGUMENT .and. associated(part), "a part of an array is not freed")
        call penna_free(context, flat)
    end subroutine

    subroutine test_queries(context)
        type(penna_context), intent(in) :: context
        type(penna_feature) :: feature
        type(penna_grid) :: grid
        type(penna_layout) :: layout
        type(penna_plan) :: plan
        type(penna_plan_info) :: info
        integer :: rank, status

        call penna_context_feature(context, 0, feature, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "index must be at least 1")
        call penna_grid_create(context, penna_grid_options(dims), grid)
        call penna_grid_neighbour(grid, 4, PENNA_X, 1, .true., rank, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "pencil"//no_axis)
        call penna_layout_pencil(grid, PENNA_Z, layout)
        call penna_layout_owner(layout, [1, 0, 1], rank, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "cell is not within 1 to dims")
        call penna_layout_owner(layout, [1, 1, 9], rank, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "cell is not within 1 to dims")
        call penna_plan_query(plan, info, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "plan is NULL")
    end subroutine

    subroutine test_execution(context, at_once)
        type(penna_context), intent(in) :: context
        logical, intent(in) :: at_once
        type :: cell
            real(real64) :: u, v
        end type
        type :: odd_cell ! whose size is no multiple of its first component's
            complex(real64) :: u
            real(real64) :: v
        end type
        type(penna_layout) :: x, y
        type(penna_plan) :: plan, halo, complex_halo
        real(real64), target :: u(2000), v(2000), w(2000)
        real(real32), target :: single(2000)
        type(cell), target :: cells(2000)
        type(odd_cell), target :: odd_cells(2000)
        type(penna_field) :: fields(PENNA_MAX_FIELDS + 1)
        real(real64), allocatable :: given(:), wanted(:)
        integer :: step, status

        call make_pencils(context, dims, PENNA_X, x, penna_layout_options(halo_low=1))
        call make_pencils(context, dims, PENNA_Y, y)
        call penna_plan_transpose(x, y, PENNA_F64, plan, penna_plan_options(fields=2))
        call penna_plan_halo(x, PENNA_F64, halo, penna_halo_options(periodic=.true.))
        call penna_plan_halo(x, PENNA_C128, complex_halo, penna_halo_options(periodic=.true.))
        allocate (given, source=pack(numbered(x), .true.))
        allocate (wanted, source=pack(numbered(y), .true.))
        u = reshape(given, shape(u), pad=[poison])
        v = poison
        w = poison
        single = 0
        cells = cell(0, 0)
        odd_cells = odd_cell(0, 0)
        step = merge(2, 1, last)

        call penna_transpose(plan, u(::step), v, status=status)
        call refused("penna_transpose", "in is not contiguous")
        if (last) call check(all(same(v, poison)), "the refusing rank's output is untouched")
        call penna_transpose(plan, u, v(:size(wanted) + 1 - step), status=status)
        call refused("penna_transpose", "out is smaller than its layout")
        call penna_transpose(plan, [penna_field(u), penna_field(u)], [penna_field(v), penna_field(w(::step))], &
                             status=status)
        call refused("penna_transpose", "out(2) is not contiguous")
        call penna_transpose(plan, [penna_field(u)], [merge(penna_field(single), penna_field(v), last)], status=status)
        call refused("penna_transpose", "out is not of the plan's type")
        fields = penna_field(v)
        call penna_transpose(plan, [penna_field(u)], fields(:step), status=status)
        call refused("penna_transpose", "out does not have as many fields as in")
        call penna_halo(halo, fields(:merge(size(fields), 1, last)), status=status)
        call refused("penna_halo", "fields is 129, and the plan was made for 1 to 1")

        if (last) call penna_halo(halo, cells%v, status=status)
        if (.not. last) call penna_halo(halo, v, status=status)
        call refused("penna_halo", "array is not contiguous")
        call penna_halo(complex_halo, odd_cells%u, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "array is not contiguous")
        call penna_context_synchronize(context, status=status)
        call penna_halo_accumulate(halo, v(merge(2000, 1, last):merge(1, 2000, last):merge(-1, 1, last)), status=status)
        call refused("penna_halo_accumulate", "array is not contiguous")
        call penna_halo_start(halo, v(::step), status=status)
        if (status == PENNA_OK) call penna_halo_finish(halo, status=status)
        call refused("penna_halo_start", "array is not contiguous")
        call penna_allreduce(context, v(:4 * step:step), PENNA_SUM, status=status)
        call refused("penna_allreduce", "values is not contiguous")
        call penna_allreduce(context, penna_field(c_loc(v), PENNA_F64, merge(-1_int64, 1_int64, last)), PENNA_SUM, &
                             status=status)
        call refused("penna_allreduce", "values has an assumed size, or a count or type that gives it none")

        call penna_transpose(plan, u, v)
        call check(all(same(v(:size(wanted)), wanted)), "the context works afterwards")
    contains
        !> The rank at fault hears from the call; with check_calls all do, and else they do on synchronising.
        subroutine refused(name, words)
            character(*), intent(in) :: name, words

            if (at_once) then
                call all_heard(status, words)
                call penna_context_synchronize(context, status=status)
            else
                if (last) call check_failure(status, PENNA_INVALID_ARGUMENT, name//": "//words)
                call penna_context_synchronize(context, status=status)
                call all_heard(status, name//": "//words)
            end if
        end subroutine
    end subroutine

    !> For stop.sh. The other ranks go on to wait for the last.
    subroutine test_stop(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: layout
        type(penna_plan) :: halo
        real(real64) :: u(2000)
        integer :: status

        call make_pencils(context, dims, PENNA_X, layout, penna_layout_options(halo_low=1))
        call penna_plan_halo(layout, PENNA_F64, halo)
        u = 0
        if (me == ranks - 1) then
            print "(a)", "before the mistake"
            call penna_halo(halo, u(::2))
            print "(a)", "after the mistake"
        else
            call penna_halo(halo, u, status=status)
        end if
    end subroutine
end module
