! Arrays that the host may not touch: from cudaMalloc, and from the heap of a CUDA context. If the module or the
! compiler read or copied one, the test would crash.
module device_test
    use, intrinsic :: iso_c_binding
    use checks
    use memory
    implicit none
    private
    public :: test_device

    integer, parameter :: dims(3) = [12, 10, 8]
    integer(PENNA_STREAM_KIND) :: stream

contains

    subroutine test_device(space)
        integer, intent(in) :: space
        type(penna_context) :: context
        integer :: status, needed

        call penna_context_create(MPI_COMM_WORLD, context, penna_context_options(memory=space), status)
        if (status /= PENNA_OK) then
            call get_environment_variable("TEST_NEEDS_GPU", length=needed)
            if (space == PENNA_MEMORY_HOST .or. needed > 0) then
                call check(.false., penna_error_message())
            else if (me == 0) then
                print "(2a)", "All skipped: ", penna_error_message()
            end if
            return
        end if
        on_gpu = space == PENNA_MEMORY_CUDA
        stream = new_stream()
        call test_exchanges(context)
        call test_reduction(context)
        if (on_gpu) call test_fft(context) ! the host's have a suite of their own, and may lack a library
        call penna_context_destroy(context)
    end subroutine

    subroutine put(address, values)
        type(c_ptr), intent(in) :: address
        real(real64), intent(in), target, contiguous :: values(:, :, :)

        call copy_memory(address, c_loc(values), 8 * size(values, kind=c_size_t))
    end subroutine

    logical function holds(address, values)
        type(c_ptr), intent(in) :: address
        real(real64), intent(in) :: values(:, :, :)
        real(real64), allocatable, target :: found(:, :, :)

        allocate (found, mold=values)
        call copy_memory(c_loc(found), address, 8 * size(values, kind=c_size_t))
        holds = all(abs(found - values) < 1e-6_real64)
    end function

    subroutine test_exchanges(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: x, z
        type(penna_layout_info) :: info
        type(penna_plan) :: x_to_z, z_to_x, halo
        type(penna_plan_info) :: plan
        real(real64), pointer :: own(:, :, :), heap(:, :, :)
        type(c_ptr) :: address
        integer :: status

        call make_pencils(context, dims, PENNA_X, x)
        call make_pencils(context, dims, PENNA_Z, z, penna_layout_options([3, 1, 2], halo_low=1, halo_high=2))
        call penna_plan_transpose(x, z, PENNA_F64, x_to_z)
        call penna_plan_transpose(z, x, PENNA_F64, z_to_x)
        call penna_plan_halo(z, PENNA_F64, halo, penna_halo_options(periodic=.true.))
        call penna_layout_query(x, info)
        address = new_memory(8 * info%count)
        call c_f_pointer(address, own, info%shape)
        call penna_alloc(context, z, heap)

        call put(address, numbered(x))
        call put(c_loc(heap), 0 * numbered(z) + poison)
        call penna_transpose(x_to_z, own, heap, stream)
        call check(holds(c_loc(heap), numbered(z)), "a transpose from the solver's own array to the heap")
        call penna_halo_start(halo, heap, stream)
        call penna_halo_finish(halo, stream)
        call check(holds(c_loc(heap), numbered(z, [.true., .true., .true.])), "a halo update on the heap")

        call put(address, 0 * numbered(x))
        call penna_transpose(z_to_x, [penna_field(heap)], [penna_field(address, PENNA_F64, info%count)], stream)
        call check(holds(address, numbered(x)), "a transpose to an address")

        call put(address, 0 * numbered(x))
        call penna_register(context, penna_field(own))
        call penna_transpose(z_to_x, heap, own, stream)
        call check(holds(address, numbered(x)), "a transpose to a registered array")
        call penna_plan_query(z_to_x, plan)
        if (on_gpu) call check(plan%route == PENNA_ROUTE_DIRECT, "peers store straight into a registered array")
        call penna_unregister(context, penna_field(own))

        call penna_transpose(x_to_z, own(::2, :, :), heap, stream, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "in is not contiguous")
        call penna_context_synchronize(context, stream, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "in is not contiguous")
        call penna_free(context, heap)
        call free_memory(address)
    end subroutine

    subroutine test_reduction(context)
        type(penna_context), intent(in) :: context
        real(real64), pointer :: values(:)

        call penna_alloc(context, 2, values)
        call put(c_loc(values), reshape([real(real64) :: 1, me], [2, 1, 1]))
        call penna_allreduce(context, values, PENNA_SUM, stream)
        call check(holds(c_loc(values), reshape([real(real64) :: 2, ranks - 1] * ranks / 2, [2, 1, 1])), "a sum")
    end subroutine

    subroutine test_fft(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: x, spectrum
        type(penna_layout_info) :: info
        type(penna_plan) :: fft
        real(real64), pointer :: u(:, :, :)
        complex(real64), pointer :: u_hat(:, :, :)
        real(real64) :: mean

        call make_pencils(context, dims, PENNA_X, x)
        call penna_plan_fft(x, PENNA_F64, fft, penna_fft_options(scaling=PENNA_SCALE_FORWARD))
        call penna_fft_layout(fft, spectrum)
        call penna_layout_query(spectrum, info)
        call penna_alloc(context, x, u)
        call penna_alloc(context, spectrum, u_hat)

        call put(c_loc(u), numbered(x))
        call penna_fft_forward(fft, u, u_hat, stream)
        mean = real(sum((dims + 1) * [1, 100, 10000]), real64) / 2
        if (all(info%start == 1)) call check(holds(c_loc(u_hat), reshape([mean], [1, 1, 1])), "the mean")
        call put(c_loc(u), 0 * numbered(x))
        call penna_fft_backward(fft, u_hat, u, stream)
        call check(holds(c_loc(u), numbered(x)), "an FFT there and back")
    end subroutine
end module
