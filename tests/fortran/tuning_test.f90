! The tuner: that each option reaches it, and that what it chooses moves real data. No time is compared.
module tuning_test
    use checks
    implicit none
    private
    public :: test_tuning

    type(penna_candidate) :: heard(200)
    integer :: reports

contains

    subroutine test_tuning(context)
        type(penna_context), intent(in) :: context

        call test_workload(context)
        call test_limits_and_cache(context)
        call test_one_plan(context)
        call test_recipe(context)
        call test_mistakes(context)
    end subroutine

    subroutine note(candidate)
        type(penna_candidate), intent(in) :: candidate

        reports = reports + 1
        heard(reports) = candidate
    end subroutine

    subroutine test_workload(context)
        type(penna_context), intent(in) :: context
        type(penna_grid_options) :: shape
        type(penna_operation) :: operations(2)
        type(penna_choice) :: choice
        type(penna_grid) :: grid
        type(penna_layout) :: x, z
        type(penna_plan) :: x_to_z, halo
        real(real64), pointer :: u(:, :, :)

        shape%dims = [16, 12, 8]
        operations(1) = penna_operation(PENNA_OPERATION_TRANSPOSE, PENNA_F64, PENNA_X, PENNA_Z, weight=2, &
                                        to_layout=penna_layout_options([3, 1, 2], halo_low=1, halo_high=1), &
                                        backends="pgas,mpi-alltoall")
        operations(2) = penna_operation(PENNA_OPERATION_HALO, PENNA_F64, PENNA_Z, &
                                        halo=penna_halo_options("mpi-p2p", periodic=.true.))
        operations(2)%from_layout = operations(1)%to_layout
        reports = 0
        call penna_tune(context, shape, operations, choice, penna_tune_options(trials=2, exhaustive=.true.), note)

        call check(product(choice%ranks) == ranks .and. .not. choice%cached .and. choice%seconds > 0, "the choice")
        call check(all(choice%operation_seconds(:2) > 0) .and. choice%operation_seconds(3) <= 0, "each one's time")
        call check(any(choice%backends(1) == ["pgas        ", "mpi-alltoall"]), "a backend from the operation's list")
        call check(choice%backends(2) == "mpi-p2p" .and. choice%backends(3) == "", "the backend that was named")
        associate (all_heard => heard(:reports))
            call check(all(all_heard%operation == 1 .or. all_heard%operation == 2), "operations count from 1")
            call check(all(all_heard%backend == "mpi-p2p" .eqv. all_heard%operation == 2), "the candidates' backends")
            call check(any(all_heard%ranks(1) == 1) .and. any(all_heard%ranks(1) == ranks), "the candidates' grids")
            call check(any(all_heard%outcome == PENNA_CANDIDATE_TIMED .and. all_heard%trials == 2 &
                           .and. all_heard%seconds > 0), "the candidates' trials")
        end associate

        shape%ranks = choice%ranks
        shape%rank_order = choice%rank_order
        call penna_grid_create(context, shape, grid)
        call penna_layout_pencil(grid, PENNA_X, x)
        call penna_layout_pencil(grid, PENNA_Z, z, operations(1)%to_layout)
        call penna_plan_transpose(x, z, PENNA_F64, x_to_z, penna_plan_options(choice%backends(1)))
        call penna_plan_halo(z, PENNA_F64, halo, operations(2)%halo)
        call penna_alloc(context, z, u)
        call penna_transpose(x_to_z, numbered(x), u)
        call penna_halo(halo, u)
        call check(all(same(u, numbered(z, [.true., .true., .true.]))), "the chosen plans")
        call penna_context_print_profile(context)
    end subroutine

    subroutine test_limits_and_cache(context)
        type(penna_context), intent(in) :: context
        character(*), parameter :: file = "fortran-tuning.cache"
        type(penna_operation) :: operations(1)
        type(penna_tune_options) :: options
        type(penna_choice) :: first, second

        operations(1) = penna_operation(type=PENNA_C64, from=PENNA_Y, to=PENNA_Z, arrays=PENNA_ARRAYS_PLAIN, &
                                        transpose=penna_plan_options(fields=2, in_place=.true.))
        options = penna_tune_options(rows=[2, 2], keep_rank_order=.true., trials=1, backends="mpi-p2p", cache=file)
        call forget()
        call penna_tune(context, penna_grid_options([8, 8, 8], rank_order=PENNA_COLUMN_MAJOR), operations, first, &
                        options)
        call penna_tune(context, penna_grid_options([8, 8, 8], rank_order=PENNA_COLUMN_MAJOR), operations, second, &
                        options)
        call check(first%ranks(1) == 2 .and. first%rank_order == PENNA_COLUMN_MAJOR, "the limits on the grid")
        call check(first%backends(1) == "mpi-p2p", "the list of backends")
        call check(second%cached .and. .not. first%cached .and. all(second%ranks == first%ranks), "the cache")
        call forget()
    contains
        subroutine forget()
            integer :: unit

            if (me /= 0) return
            open (newunit=unit, file=file)
            close (unit, status="delete")
        end subroutine
    end subroutine

    subroutine test_one_plan(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: x, y
        type(penna_plan) :: plan
        type(penna_plan_info) :: info
        type(penna_choice) :: choice
        real(real64), pointer :: u(:, :, :)

        call make_pencils(context, [9, 8, 7], PENNA_X, x)
        call make_pencils(context, [9, 8, 7], PENNA_Y, y)
        call penna_plan_transpose(x, y, PENNA_F64, plan)
        call penna_plan_tune(plan, PENNA_ARRAYS_PLAIN)
        reports = 0
        call penna_plan_tune(plan, PENNA_ARRAYS_HEAP, choice, penna_tune_options(backends="mpi-pipelined"), note)
        call penna_plan_query(plan, info)
        call check(info%backend == "mpi-pipelined" .and. choice%backends(1) == info%backend, "the plan's new backend")
        call check(reports > 0 .and. all(heard(:reports)%operation == 1), "the plan's candidates")
        call penna_alloc(context, y, u)
        call penna_transpose(plan, numbered(x), u)
        call check(all(same(u, numbered(y))), "the tuned plan")
    end subroutine

    subroutine test_recipe(context)
        type(penna_context), intent(in) :: context
        type(penna_operation) :: operations(1)
        type(penna_choice) :: choice
        integer :: status

        operations(1) = penna_operation(PENNA_OPERATION_FFT, PENNA_F32, fft=penna_fft_options(recipe=5))
        reports = 0
        call penna_tune(context, penna_grid_options([8, 8, 8]), operations, choice, &
                        penna_tune_options(trials=1, backends="pgas", cache="off"), note, status)
        call check(choice%recipes(1) == 5 .and. choice%recipes(2) == 0, "the chosen recipe")
        call check(reports > 0 .and. all(heard(:reports)%recipe == 5), "the candidates' recipe")
    end subroutine

    subroutine test_mistakes(context)
        type(penna_context), intent(in) :: context
        type(penna_operation) :: operations(PENNA_MAX_OPERATIONS + 1)
        type(penna_choice) :: choice
        integer :: status

        operations%type = PENNA_F32
        call penna_tune(context, penna_grid_options([8, 8, 8]), operations, choice, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "count is 33, and must be from 1 to 32")
        if (me == ranks - 1) operations(2)%to = 0
        call penna_tune(context, penna_grid_options([8, 8, 8]), operations(:2), choice, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "to must be PENNA_X, PENNA_Y or PENNA_Z, which are 1, 2 and 3")
        call check(index(penna_error_message(), "operations(2)") > 0, "the message names the operation")

        operations(1) = penna_operation(PENNA_OPERATION_FFT, PENNA_F32, fft=penna_fft_options(scaling=9))
        call penna_tune(context, penna_grid_options([8, 8, 8]), operations(:1), choice, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "scaling is 9, and must be from 0 to 3")
    end subroutine
end module
