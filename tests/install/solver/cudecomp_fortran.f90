! Fills a halo from the other rank, through cuDecomp's interface, on the host.
program solver
    use cudecomp
    use mpi
    implicit none
    type(cudecompHandle) :: handle
    type(cudecompGridDesc) :: grid
    type(cudecompGridDescConfig) :: config
    real(real64) :: u(8, 6, 0:3), work(1024)
    integer :: rank, error, results(6)

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    results(1) = cudecompInit(handle, MPI_COMM_WORLD)
    results(2) = cudecompGridDescConfigSetDefaults(config)
    config%gdims = [8, 6, 4]
    config%pdims = [1, 2]
    results(3) = cudecompGridDescCreate(handle, grid, config)
    u = rank
    results(4) = cudecompUpdateHalosX(handle, grid, u, work, CUDECOMP_DOUBLE, [0, 0, 1], [.true., .true., .true.], 3)
    results(5) = cudecompGridDescDestroy(handle, grid)
    results(6) = cudecompFinalize(handle)
    print "(a)", merge("right", "wrong", all(results == CUDECOMP_RESULT_SUCCESS) .and. all(nint(u(:, :, 0)) == 1 - rank))
    call MPI_Finalize(error)
end program
