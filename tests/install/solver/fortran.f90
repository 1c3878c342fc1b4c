! Fills a halo from the other rank.
program solver
    use mpi_f08
    use penna
    implicit none
    type(penna_context) :: context
    type(penna_grid) :: grid
    type(penna_layout) :: layout
    type(penna_plan) :: halo
    real, pointer :: u(:, :, :)
    integer :: rank

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call penna_context_create(MPI_COMM_WORLD, context)
    call penna_grid_create(context, penna_grid_options([8, 6, 4], [1, 2]), grid)
    call penna_layout_pencil(grid, PENNA_X, layout, penna_layout_options(halo_low=[0, 0, 1]))
    call penna_plan_halo(layout, PENNA_F32, halo, penna_halo_options(periodic=.true.))
    call penna_alloc(context, layout, u)
    u = rank
    call penna_halo(halo, u)
    print "(a)", merge("right", "wrong", all(nint(u(:, :, 0)) == 1 - rank))
    call penna_context_destroy(context)
    call MPI_Finalize()
end program
