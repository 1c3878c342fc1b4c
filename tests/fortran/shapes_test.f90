! Arrays of other shapes than their layouts, and OpenACC's queues, through both modules. shapes.sh runs it on one
! rank, and reads what it says.
program shapes_test
    use cudecomp
    use mpi_f08
    use penna
    implicit none
    type(penna_context) :: context
    type(penna_plan) :: turn, wrap, plane
    type(cudecompHandle) :: handle
    type(cudecompGridDesc) :: descriptor
    real(real64), target :: x(8, 4, 6), y(4, 6, 8), ghosts(0:9, 0:5, 0:7), thick(-1:10, -1:6, -1:8), work(1)
    real(real64) :: sheet(8, 4)
    character(16) :: mistake
    integer(c_int32_t) :: queue = 1
    integer :: status

    call get_command_argument(1, mistake)
    call MPI_Init()
    call set_up()
    x = 1
    ghosts = 1
    thick = 1
    call make_no_mistake()
    call make_the_mistake()
    call make_the_mistake()
    print "(a, i0)", "status ", status
    if (status /= 0) print "(a)", penna_error_message()
    status = cudecompFinalize(handle)
    call penna_context_destroy(context)
    call MPI_Finalize()

contains

    subroutine set_up()
        type(penna_grid) :: grid
        type(penna_layout) :: along_x, along_y, haloed
        type(cudecompGridDescConfig) :: config

        call penna_context_create(MPI_COMM_WORLD, context)
        call penna_grid_create(context, penna_grid_options(dims=[8, 4, 6]), grid)
        call penna_layout_pencil(grid, PENNA_X, along_x)
        call penna_layout_pencil(grid, PENNA_Y, along_y, penna_layout_options(order=[PENNA_Y, PENNA_Z, PENNA_X]))
        call penna_layout_pencil(grid, PENNA_X, haloed, penna_layout_options(halo_low=1, halo_high=1))
        call penna_plan_transpose(along_x, along_y, PENNA_F64, turn, penna_plan_options(in_place=.true.))
        call penna_plan_halo(haloed, PENNA_F64, wrap, penna_halo_options(periodic=.true.))
        call penna_grid_create(context, penna_grid_options(dims=[8, 4, 1]), grid)
        call penna_layout_pencil(grid, PENNA_X, along_x)
        call penna_plan_transpose(along_x, along_x, PENNA_F64, plane)

        call ok(cudecompInit(handle, MPI_COMM_WORLD))
        call ok(cudecompGridDescConfigSetDefaults(config))
        config%gdims = [8, 4, 6]
        config%pdims = 1
        config%transpose_axis_contiguous = .true.
        call ok(cudecompGridDescCreate(handle, descriptor, config))
    end subroutine

    subroutine ok(res)
        integer, intent(in) :: res

        if (res /= CUDECOMP_RESULT_SUCCESS) error stop "a call failed"
    end subroutine

    subroutine make_no_mistake()
        real(real64) :: flat(200), rows(8, 24), fields(8, 4, 6, 2)
        real(real32) :: parts(2, 8, 4, 6)

        flat = 0
        rows = 0
        fields = 0
        parts = 0
        call penna_transpose(turn, x, y, queue)
        call penna_transpose(turn, x, x, stream=queue, status=status)
        call penna_transpose(turn, rows, flat)
        call penna_transpose_start(turn, fields, y, queue)
        call penna_transpose_finish(turn, queue)
        call penna_halo(wrap, [penna_field(ghosts)], queue)
        call penna_allreduce(context, work, PENNA_MAX, queue)
        call penna_context_synchronize(context, queue)
        call with_assumed_size(x)
        call with_optional_queue()
        call with_optional_queue(queue)
        call ok(cudecompTransposeXToY(handle, descriptor, x, y, work, CUDECOMP_DOUBLE, stream=queue))
        call ok(cudecompTransposeYToX(handle, descriptor, x, x, work, CUDECOMP_DOUBLE))
        call ok(cudecompTransposeXToY(handle, descriptor, parts, flat, work, CUDECOMP_FLOAT_COMPLEX))
        call ok(cudecompUpdateHalosX(handle, descriptor, ghosts, work, CUDECOMP_DOUBLE, [1, 1, 1], dim=1, stream=queue))
    end subroutine

    subroutine with_assumed_size(array)
        real(real64) :: array(8, 4, *)

        call penna_transpose(turn, array, y)
        call ok(cudecompTransposeXToY(handle, descriptor, array, y, work, CUDECOMP_DOUBLE))
    end subroutine

    !> An element of an array stands for those that follow it, as in any procedure that is not generic.
    subroutine with_optional_queue(given)
        integer(c_int32_t), intent(in), optional :: given
        integer :: halos(3, 2)

        halos = 0
        call penna_transpose(turn, x, y, penna_acc_stream(given))
        call penna_context_synchronize(context, given)
        call ok(cudecompTransposeXToY(handle, descriptor, x, y, work, CUDECOMP_DOUBLE, halos(1, 1), halos(1, 2), &
                                      stream=given))
    end subroutine

    subroutine make_the_mistake()
        select case (mistake)
        case ("ghosts")
            call penna_transpose(turn, ghosts, y, status=status)
        case ("swapped")
            call penna_transpose(turn, y, x, status=status)
        case ("thick")
            call penna_halo(wrap, thick, status=status)
        case ("planes")
            call penna_transpose(plane, x, sheet, status=status)
        case ("cudecomp-dtype")
            status = cudecompTransposeXToY(handle, descriptor, x, y, work, 7)
        case ("cudecomp-ghosts")
            status = cudecompTransposeYToX(handle, descriptor, y, ghosts, work, CUDECOMP_DOUBLE)
        case ("cudecomp-thick")
            status = cudecompUpdateHalosX(handle, descriptor, thick, work, CUDECOMP_DOUBLE, [1, 1, 1], dim=1)
        end select
    end subroutine
end program
