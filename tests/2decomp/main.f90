! run.sh says what its arguments are. `all` takes every process grid of up to the job's ranks.
program main
    use arrays_test
    use fft_test
    use geometry_test
    use io_test
    implicit none
    character(4096) :: what, detail
    integer :: me, most, ranks, rows, error

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, me, error)
    call MPI_Comm_size(MPI_COMM_WORLD, most, error)
    call get_command_argument(1, what)
    call get_command_argument(2, detail)
    decomp_log = D2D_LOG_QUIET
    if (what == "geometry") then
        call test_geometry(trim(detail), me)
    else if (what == "all") then
        do ranks = 1, most
            do rows = 1, ranks
                if (mod(ranks, rows) == 0) call test_grid([rows, ranks / rows])
            end do
        end do
    else
        call make_mistake()
    end if
    call MPI_Allreduce(MPI_IN_PLACE, failures, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
    if (me == 0) print "(i0, a, i0, a)", passes, " checks on rank 0, and ", failures, " failures on all"
    call MPI_Finalize(error)

contains

    subroutine test_grid(wanted)
        integer, intent(in) :: wanted(2)
        integer :: grid(2), comm, turn
        logical :: periodic(3)

        call MPI_Comm_split(MPI_COMM_WORLD, merge(0, MPI_UNDEFINED, me < product(wanted)), me, comm, error)
        if (comm == MPI_COMM_NULL) return
        do turn = 1, 2
            grid = wanted
            periodic = [.true., turn == 1, turn == 1 .or. wanted(1) == 2]
            call decomp_2d_init(8, 7, 11, grid(1), grid(2), periodic, comm)
            call test_process_grid(grid, periodic, detail == "first")
            call test_halos(grid, periodic)
            if (turn == 1) then
                call test_transposes()
                call test_coarse_meshes()
                call test_ffts()
                call test_files()
            end if
            call decomp_2d_finalize()
        end do
        call MPI_Comm_free(comm, error)
    end subroutine

    subroutine make_mistake()
        real(mytype), allocatable :: x(:, :, :), y(:, :, :)
        integer :: grid(2)

        grid = merge(2, 0, what == "grid")
        if (what /= "early") call decomp_2d_init(8, 7, 11, grid(1), grid(2))
        call alloc_x(x)
        call alloc_y(y)
        x = 0
        if (what == "small") call transpose_x_to_y(x, y(:, 2:, :))
        if (what == "missing") call decomp_2d_read_one(1, x, "none", "u.bin", io)
        if (what == "abort") call decomp_2d_abort("solver.f90", 12, 7, "it blew up")
    end subroutine
end program
