! Every rank runs the suites that are named on the command line.
program tests
    use checks
    use device_test
    use fft_test
    use file_test
    use halo_test
    use list_test
    use misuse_test
    use objects_test
    use product_test
    use solve_test
    use transpose_test
    use tuning_test
    implicit none
    type(penna_context) :: context
    character(32) :: suite
    integer :: i, early

    call penna_context_create(MPI_COMM_WORLD, context, status=early)
    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, me)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks)
    call check_failure(early, PENNA_INVALID_ARGUMENT, "MPI is not running")

    do i = 1, command_argument_count()
        call get_command_argument(i, suite)
        call penna_context_create(MPI_COMM_WORLD, context)
        select case (suite)
        case ("objects")
            call test_objects(context)
        case ("indices")
            call test_indices(context)
        case ("transposes")
            call test_transposes(context)
        case ("halos")
            call test_halos(context)
        case ("lists")
            call test_lists(context)
        case ("solves")
            call test_solves(context)
        case ("ffts")
            call test_ffts(context)
        case ("products")
            call test_products(PENNA_MEMORY_HOST)
        case ("device-products")
            call test_products(PENNA_MEMORY_CUDA)
        case ("files")
            call test_files(context)
        case ("tuning")
            call test_tuning(context)
        case ("misuse")
            call test_misuse(context)
        case ("stop")
            call test_stop(context)
        case ("pointers")
            call test_device(PENNA_MEMORY_HOST)
        case ("device")
            call test_device(PENNA_MEMORY_CUDA)
        case default
            call check(.false., trim(suite)//" is not a suite")
        end select
        call penna_context_destroy(context)
    end do

    call MPI_Allreduce(MPI_IN_PLACE, failed, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
    if (me == 0) print "(i0, ' checks on rank 0, and ', i0, ' failures on all')", checked, failed
    call MPI_Finalize()
    if (failed > 0) stop 1
end program
