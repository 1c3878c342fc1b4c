! Products and convolutions of waves, whose results are known. The host never touches an array of the context's, so
! the same suite runs on a GPU.
module product_test
    use, intrinsic :: iso_c_binding
    use checks
    use memory
    implicit none
    private
    public :: test_products

    integer, parameter :: dims(3) = [12, 10, 8]
    real(real64), parameter :: pi = acos(-1.0_real64)

    type(penna_context) :: context
    type(penna_layout) :: x, spectrum
    type(penna_plan) :: fft
    real(real64), pointer :: u(:, :, :), results(:)
    complex(real64), pointer :: a_hat(:, :, :), b_hat(:, :, :), c_hat(:, :, :), d_hat(:, :, :)
    real(real64), allocatable :: a(:, :, :), b(:, :, :) ! sin(x + 2y) and cos(z)

contains

    subroutine test_products(space)
        integer, intent(in) :: space
        integer :: status, needed

        call penna_context_create(MPI_COMM_WORLD, context, penna_context_options(memory=space), status)
        if (status == PENNA_OK) then
            call make_pencils(context, dims, PENNA_X, x)
            call penna_plan_fft(x, PENNA_F64, fft, penna_fft_options(scaling=PENNA_SCALE_FORWARD), status)
            if (status /= PENNA_OK) call penna_context_destroy(context)
        end if
        if (status /= PENNA_OK) then
            call get_environment_variable("TEST_NEEDS_GPU", length=needed)
            if (merge(needed > 0, status /= PENNA_UNSUPPORTED, space == PENNA_MEMORY_CUDA)) then
                call check(.false., penna_error_message())
            else if (me == 0) then
                print "(2a)", "All skipped: ", penna_error_message()
            end if
            return
        end if
        on_gpu = space == PENNA_MEMORY_CUDA
        call prepare()
        call test_source()
        call test_procedure()
        call test_ready_made()
        call test_factor()
        call test_energy()
        call test_mistake_in_source()
        call test_misuse()
        call test_halving()
        call test_open_axis()
        call test_input_ranks()
        call penna_context_destroy(context)
    end subroutine

    !> The phase of that mode on this rank's cells.
    function phase(mode)
        integer, intent(in) :: mode(3)
        real(real64), allocatable :: phase(:, :, :)
        type(penna_layout_info) :: info
        integer(int64) :: i, j, k

        call penna_layout_query(x, info)
        allocate (phase(info%extent(1), info%extent(2), info%extent(3)))
        do concurrent(i=1:info%extent(1), j=1:info%extent(2), k=1:info%extent(3))
            phase(i, j, k) = 2 * pi * sum(real(mode * (info%start + [i, j, k] - 2), real64) / dims)
        end do
    end function

    subroutine put(array, values)
        real(real64), intent(inout), target :: array(:, :, :)
        real(real64), intent(in), target, contiguous :: values(:, :, :)

        call copy_memory(c_loc(array), c_loc(values), 8 * size(values, kind=c_size_t))
    end subroutine

    logical function holds(array, values)
        real(real64), intent(in), target :: array(..)
        real(real64), intent(in) :: values(:)
        real(real64), allocatable, target :: found(:)

        allocate (found, mold=values)
        call copy_memory(c_loc(found), c_loc(array), 8 * size(values, kind=c_size_t))
        holds = all(abs(found - values) < 1e-9_real64)
    end function

    logical function is_spectrum_of(array, values)
        complex(real64), intent(in), target :: array(:, :, :)
        real(real64), intent(in) :: values(:, :, :)

        call penna_fft_backward(fft, array, u)
        is_spectrum_of = holds(u, [values])
    end function

    subroutine prepare()
        call penna_fft_layout(fft, spectrum)
        call penna_alloc(context, x, u)
        call penna_alloc(context, 3, results)
        call penna_alloc(context, spectrum, a_hat)
        call penna_alloc(context, spectrum, b_hat)
        call penna_alloc(context, spectrum, c_hat)
        call penna_alloc(context, spectrum, d_hat)
        a = sin(phase([1, 2, 0]))
        b = cos(phase([0, 0, 1]))
        call put(u, a)
        call penna_fft_forward(fft, u, a_hat)
        call put(u, b)
        call penna_fft_forward(fft, u, b_hat)
    end subroutine

    !> Runs an operation that does as the source in test_source() does.
    subroutine run_blend(operation, what)
        type(penna_pointwise), intent(in) :: operation
        character(*), intent(in) :: what
        type(penna_plan) :: plan
        real(real64), pointer :: own(:, :, :)

        call penna_alloc(context, x, own)
        call put(own, numbered(x) / 1000)
        call penna_plan_product(x, PENNA_F64, operation, plan, penna_fft_options(scaling=PENNA_SCALE_FORWARD))
        call penna_product(plan, [penna_field(a_hat), penna_field(b_hat)], [penna_field(c_hat), penna_field(d_hat)], &
                           penna_pointwise_arguments(parameters=[0.0_real64, 3.0_real64], arrays=[penna_field(own)], &
                                                     maxima=results(:2), sums=results(3)))
        call check(is_spectrum_of(c_hat, 3 * a * b), what//": the first output")
        call check(is_spectrum_of(d_hat, a + numbered(x) / 1000), what//": the solver's own array")
        call check(holds(results, [real(real64) :: 1, dims(2) - 1, product(dims) / 2]), what//": maxima and a sum")
        call penna_plan_destroy(plan)
    end subroutine

    subroutine test_source()
        type(penna_plan) :: plan
        character(80) :: padded
        integer(PENNA_STREAM_KIND) :: stream

        call run_blend(penna_pointwise("const double *own = point->arrays[0]; // to the line's end"//new_line("a")// &
                                       "out[0] = point->parameters[1] * in[0] * in[1];"// &
                                       "out[1] = in[0] + own[point->cell];"// &
                                       "point->maxima[0] = fabs(in[1]);"// &
                                       "point->maxima[1] = point->index[1];"// &
                                       "point->sums[0] = in[0] * in[0];", &
                                       inputs=2, outputs=2, maxima=2, sums=1), "source")

        padded = "out[0] = in[0] * in[1];"
        stream = new_stream()
        call penna_plan_product(x, PENNA_F64, penna_pointwise(padded, inputs=2), plan, &
                                penna_fft_options(scaling=PENNA_SCALE_FORWARD))
        call penna_product(plan, [penna_field(a_hat), penna_field(b_hat)], c_hat, stream=stream)
        call check(is_spectrum_of(c_hat, a * b), "a list to one array, on a stream")
        call penna_product(plan, [penna_field(c_hat), penna_field(b_hat)], c_hat, stream=1_int32)
        call check(is_spectrum_of(c_hat, a * b * b), "in place, on a queue")
    end subroutine

    recursive subroutine blend(point, in, out) bind(C)
        type(penna_point), intent(in) :: point
        real(c_double), intent(in) :: in(2)
        real(c_double), intent(inout) :: out(2)
        real(c_double), pointer :: parameters(:), own(:), maxima(:), sums(:)
        type(c_ptr), pointer :: arrays(:)

        call c_f_pointer(point%parameters, parameters, [2])
        call c_f_pointer(point%arrays, arrays, [1])
        call c_f_pointer(arrays(1), own, [point%cell + 1])
        call c_f_pointer(point%maxima, maxima, [2])
        call c_f_pointer(point%sums, sums, [1])
        out = [parameters(2) * in(1) * in(2), in(1) + own(point%cell + 1)]
        maxima = [abs(in(2)), real(point%index(PENNA_Y), c_double)]
        sums = in(1)**2
    end subroutine

    recursive subroutine along_y_and_z(point, in, out) bind(C)
        type(penna_point), intent(in) :: point
        complex(c_double_complex), intent(in) :: in(1)
        complex(c_double_complex), intent(inout) :: out(2)

        out = cmplx(0, point%k([PENNA_Y, PENNA_Z]), c_double) * in(1)
    end subroutine

    subroutine test_procedure()
        type(penna_plan) :: plan
        real(real64), pointer :: slopes(:, :, :, :)
        integer :: status

        call penna_plan_convolution(x, PENNA_F64, penna_pointwise(function=c_funloc(along_y_and_z), outputs=2), plan, &
                                    status=status)
        if (on_gpu) then
            call check_failure(status, PENNA_INVALID_ARGUMENT, "the operation has no source, which a GPU needs")
            return
        end if
        call penna_alloc(context, x, 2, slopes)
        call put(u, a + b)
        call penna_convolve(plan, u, [penna_field(slopes(:, :, :, 1)), penna_field(slopes(:, :, :, 2))])
        call check(holds(slopes, [2 * cos(phase([1, 2, 0])), -sin(phase([0, 0, 1]))]), "a procedure on the spectrum")
        call run_blend(penna_pointwise(function=c_funloc(blend), inputs=2, outputs=2, maxima=2, sums=1), "procedure")
    end subroutine

    subroutine test_ready_made()
        type(penna_plan) :: plan
        real(real64), pointer :: v(:, :, :)

        call penna_plan_convolution(x, PENNA_F64, &
                                    penna_pointwise(ready_made=PENNA_DERIVATIVE, orders=[0, 1, 0], lengths=pi), plan)
        call put(u, a)
        call penna_convolve(plan, u, u)
        call check(holds(u, [4 * cos(phase([1, 2, 0]))]), "a derivative")

        call penna_plan_convolution(x, PENNA_F64, penna_pointwise(ready_made=PENNA_INVERSE_LAPLACIAN), plan, &
                                    penna_fft_options(fields=2))
        call penna_alloc(context, x, v)
        call put(u, a)
        call put(v, b)
        call penna_convolve(plan, [penna_field(u), penna_field(v)], [penna_field(u), penna_field(v)])
        call check(holds(u, [-a / 5]), "the inverse Laplacian of the first field")
        call check(holds(v, [-b]), "and of the second")
    end subroutine

    subroutine test_factor()
        type(penna_plan) :: plan
        real(real64), pointer :: gain(:, :, :)

        call penna_alloc(context, spectrum, gain)
        call put(gain, 0 * numbered(spectrum) + 7)
        call penna_plan_convolution(x, PENNA_F64, penna_pointwise(ready_made=PENNA_MULTIPLY_REAL), plan)
        call put(u, a)
        call penna_convolve(plan, u, u, penna_pointwise_arguments(arrays=[penna_field(gain)]))
        call check(holds(u, [7 * a]), "a real factor")

        call penna_plan_convolution(x, PENNA_F64, penna_pointwise(ready_made=PENNA_MULTIPLY), plan)
        call put(u, a + b)
        call penna_convolve(plan, u, u, penna_pointwise_arguments(arrays=[penna_field(b_hat)]))
        call check(holds(u, [b / 2]), "a complex factor")
    end subroutine

    subroutine test_energy()
        type(penna_plan) :: plan

        call penna_plan_convolution(x, PENNA_F64, penna_pointwise( &
                                    "point->sums[0] = point->weight * (in[0].re * in[0].re + in[0].im * in[0].im);", &
                                    type=PENNA_C128, sums=1), plan, penna_fft_options(scaling=PENNA_SCALE_FORWARD))
        call put(u, a + b)
        call penna_convolve(plan, u, u, penna_pointwise_arguments(sums=results))
        call check(holds(results, [1.0_real64]), "the mean square, from the spectrum")
    end subroutine

    subroutine test_mistake_in_source()
        type(penna_plan) :: plan
        integer :: status

        call penna_plan_product(x, PENNA_F64, penna_pointwise("out[0] = oops;"), plan, status=status)
        call check(status == PENNA_INVALID_ARGUMENT .and. .not. c_associated(plan%handle), "a mistake in the source")
        call check(index(penna_error_message(), "oops") > 0, "the compiler names it: "//penna_error_message())
        call check(index(penna_error_message(), "out(1)") == 0, "C's subscripts stay: "//penna_error_message())
        call penna_plan_product(x, PENNA_F64, penna_pointwise(" "), plan, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "the operation has no source, function or ready_made")
        call penna_plan_convolution(x, PENNA_F64, penna_pointwise(ready_made=PENNA_DERIVATIVE, orders=[0, -1, 0]), &
                                    plan, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "orders(2) is -1, and must be from 0 to 64")
    end subroutine

    !> The last rank alone makes each mistake, and all must hear of it.
    subroutine test_misuse()
        type(penna_plan) :: plan
        type(penna_pointwise_arguments) :: right, wrong
        type(penna_field) :: in(2), out(1)
        complex(real64), pointer :: short(:)
        real(real32), pointer :: single(:)
        integer :: i, status

        call penna_alloc(context, 1, short)
        call penna_alloc(context, 2, single)
        call penna_plan_product(x, PENNA_F64, penna_pointwise("out[0] = in[1];", inputs=2, maxima=2, sums=1), plan)
        in = [penna_field(a_hat), penna_field(b_hat)]
        out = penna_field(c_hat)
        right = penna_pointwise_arguments(maxima=results(:2), sums=results(3:))

        call refused(in(:1), out, right, "in does not have as many arrays as the plan was made for")
        call refused(in, [out, out], right, "out does not have as many arrays as the plan was made for")
        call refused([in(1), penna_field(u)], out, right, "in(2) is not of the plan's type")
        call refused(in, [penna_field(short)], right, "out is smaller than its layout")
        call refused([penna_field(a_hat(::2, :, :)), in(2)], out, right, "in(1) is not contiguous")
        wrong = penna_pointwise_arguments(parameters=[(real(i, real64), i=0, PENNA_MAX_PARAMETERS)])
        call refused(in, out, wrong, "parameters has more than PENNA_MAX_PARAMETERS entries")
        wrong = penna_pointwise_arguments(arrays=[(penna_field(u), i=0, PENNA_MAX_PARAMETERS)])
        call refused(in, out, wrong, "arrays has more than PENNA_MAX_PARAMETERS entries")
        wrong = right
        wrong%arrays(2:3) = [penna_field(single), penna_field(u(::2, :, :))]
        call refused(in, out, wrong, "arrays(3) is not contiguous")
        wrong = right
        wrong%maxima = penna_field(results(1))
        call refused(in, out, wrong, "maxima must have a real64 for each that the operation feeds")
        wrong%maxima = penna_field(single)
        call refused(in, out, wrong, "maxima must have a real64 for each that the operation feeds")
        wrong = penna_pointwise_arguments(maxima=results(::2), sums=results(2))
        call refused(in, out, wrong, "maxima is not contiguous")
        call refused(in, out, penna_pointwise_arguments(maxima=results(:2)), &
                     "sums must have a real64 for each that the operation feeds")
        call penna_product(plan, in, out, right)
        call penna_context_synchronize(context)

        call penna_plan_convolution(x, PENNA_F64, penna_pointwise(ready_made=PENNA_MULTIPLY), plan)
        call penna_convolve(plan, u, u, status=status, arguments=penna_pointwise_arguments( &
                            arrays=[merge(penna_field(u), penna_field(a_hat), me == ranks - 1)]))
        call all_heard("penna_convolve: arrays is not of the plan's type")
        call penna_convolve(plan, u, u, status=status, arguments=penna_pointwise_arguments( &
                            arrays=[merge(penna_field(short), penna_field(a_hat), me == ranks - 1)]))
        call all_heard("penna_convolve: arrays is smaller than its layout")
    contains
        subroutine refused(inputs, outputs, arguments, words)
            type(penna_field), intent(in) :: inputs(:), outputs(:)
            type(penna_pointwise_arguments), intent(in) :: arguments
            character(*), intent(in) :: words

            if (me == ranks - 1) call penna_product(plan, inputs, outputs, arguments, status=status)
            if (me /= ranks - 1) call penna_product(plan, in, out, right, status=status)
            call all_heard("penna_product: "//words)
        end subroutine

        subroutine all_heard(words)
            character(*), intent(in) :: words

            if (me == ranks - 1) call check_failure(status, PENNA_INVALID_ARGUMENT, words)
            call penna_context_synchronize(context, status=status)
            call check_failure(status, PENNA_INVALID_ARGUMENT, words)
        end subroutine
    end subroutine

    subroutine test_halving()
        type(penna_plan) :: plan
        type(penna_layout) :: halved
        type(penna_layout_info) :: info
        complex(real64), pointer :: u_hat(:, :, :)
        integer(int64), allocatable :: kz(:)
        real(real64), allocatable :: weights(:)
        integer :: status

        call check(all([PENNA_HALVE_X, PENNA_HALVE_Y, PENNA_HALVE_Z] == [PENNA_X, PENNA_Y, PENNA_Z]), "halve's axes")
        call penna_plan_fft(x, PENNA_F64, plan, penna_fft_options(scaling=PENNA_SCALE_FORWARD, halve=PENNA_HALVE_Z))
        call penna_fft_layout(plan, halved)
        call penna_layout_query(halved, info)
        call check(all(info%dims == [12, 10, 5]), "a spectrum that is halved along z")
        call penna_alloc(context, halved, u_hat)
        call put(u, a + b)
        call penna_fft_forward(plan, u, u_hat)
        call put(u, 0 * a)
        call penna_fft_backward(plan, u_hat, u)
        call check(holds(u, [a + b]), "and the way back from it")

        call penna_fft_wavenumbers(plan, PENNA_Z, kz)
        call penna_fft_weights(plan, PENNA_Z, weights)
        call check(size(weights) == info%extent(PENNA_Z), "a weight for each mode")
        call check(all(nint(weights) == merge(1, 2, kz == 0 .or. kz == 4)), "the weights of the halved axis")
        call penna_fft_weights(plan, PENNA_X, weights)
        call check(size(weights) == info%extent(PENNA_X) .and. all(nint(weights) == 1), "those of another")
        call penna_fft_weights(plan, 0, weights, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "which are 1, 2 and 3")
    end subroutine

    subroutine test_open_axis()
        type(penna_plan) :: plan
        type(penna_layout) :: doubled
        type(penna_layout_info) :: info

        call penna_plan_fft(x, PENNA_C128, plan, penna_fft_options(open=[.false., .true., .false.]))
        call penna_fft_layout(plan, doubled)
        call penna_layout_query(doubled, info)
        call check(all(info%dims == dims * [1, 2, 1]), "an open axis has twice the modes")
    end subroutine

    !> The options by position, as far as `recipe`, and then by name.
    subroutine test_input_ranks()
        type(penna_plan) :: plan
        type(penna_layout) :: on_first, placed
        type(penna_layout_info) :: info

        call penna_layout_brick(context, dims, [1, 1, 1], merge(dims, 0, me == 0), on_first)
        call penna_plan_fft(on_first, PENNA_C128, plan, &
                            penna_fft_options("", 1, .false., PENNA_FFT_FOURIER, PENNA_SCALE_NONE, penna_layout(), &
                                              0, 0, on_input_ranks=.true.))
        call penna_fft_layout(plan, placed)
        call penna_layout_query(placed, info)
        call check(info%count == merge(product(dims), 0, me == 0), "the spectrum stays on the input's ranks")
    end subroutine
end module
