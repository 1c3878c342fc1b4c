! The OpenACC and OpenMP directives of the manual. Here the device is the host, so this shows only that an array
! gets through them to the library.
program directives_test
    use, intrinsic :: iso_fortran_env, only: real64
    use mpi
    use openacc, only: acc_handle_kind
    use penna
    implicit none
    type(penna_context) :: context
    type(penna_grid) :: grid
    type(penna_layout) :: layout
    type(penna_plan) :: halo
    real(real64) :: u(4, 3, 2)
    integer(acc_handle_kind) :: queue = 1
    integer :: me, ranks, error

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, me, error)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    call penna_context_create(MPI_COMM_WORLD, context)
    call penna_grid_create(context, penna_grid_options([4, 3, ranks], [1, ranks]), grid)
    call penna_layout_pencil(grid, PENNA_X, layout, penna_layout_options(halo_high=[0, 0, 1]))
    call penna_plan_halo(layout, PENNA_F64, halo, penna_halo_options(periodic=.true.))

    u = me
    !$acc data copy(u)
    !$acc host_data use_device(u)
    call penna_halo(halo, u, penna_acc_stream(queue))
    call penna_halo(halo, u, queue)
    !$acc end host_data
    !$acc end data
    if (any(nint(u(:, :, 2)) /= mod(me + 1, ranks))) error stop "the halo is wrong under OpenACC"

    u = me
    !$omp target data map(tofrom: u)
    !$omp target data use_device_addr(u)
    call penna_halo(halo, u)
    !$omp end target data
    !$omp end target data
    if (any(nint(u(:, :, 2)) /= mod(me + 1, ranks))) error stop "the halo is wrong under OpenMP"

    call penna_context_destroy(context)
    call MPI_Finalize(error)
end program
