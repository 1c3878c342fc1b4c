! A file that one layout writes and another reads, in the folder that the test runs in.
module file_test
    use checks
    implicit none
    private
    public :: test_files

    integer, parameter :: dims(3) = [7, 6, 5]
    character(32), parameter :: path = "fortran test.h5"

contains

    subroutine test_files(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: x, z
        type(penna_file) :: file
        real(real64), allocatable :: u(:, :, :)
        integer :: status, unit

        call make_pencils(context, dims, PENNA_X, x, penna_layout_options(halo_low=1, halo_high=2))
        call make_pencils(context, dims, PENNA_Z, z, penna_layout_options(order=[3, 1, 2]))
        call penna_file_create(context, path, file, penna_file_options(no_xdmf=.true.), status)
        if (status == PENNA_UNSUPPORTED) then
            if (me == 0) print "(2a)", "All skipped: ", penna_error_message()
            return
        end if
        allocate (u, source=numbered(x))
        call penna_file_write(file, "flow/u  ", x, u)
        call penna_file_write(file, "single", x, cmplx(u, -u, real32))
        call penna_file_write(file, "whole", x, int(u))
        call penna_file_write_attribute(file, "time", 2.5_real64)
        call penna_file_write_attribute(file, "flow/u/step", 40)
        call penna_file_close(file)

        call penna_file_create(context, path, file)
        call penna_file_write(file, "u", x, u(::merge(2, 1, me == ranks - 1), :, :), status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, on_last_rank("array is not contiguous"))
        call penna_file_write_attribute(file, "words", "text", status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "value is not an integer, real or complex number of 32 or 64 bits")
        call penna_file_close(file, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "was not written: "//on_last_rank("array is not contiguous"))
        call penna_file_create(context, path, file)
        call penna_file_discard(file)

        call test_reading(context, z)
        if (me /= 0) return
        open (newunit=unit, file=path, status="old")
        close (unit, status="delete")
    end subroutine

    subroutine test_reading(context, z)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: z
        type(penna_file) :: file
        type(penna_dataset_info) :: info
        real(real64), pointer :: u(:, :, :)
        complex(real64), pointer :: wide(:, :, :)
        integer(int64), pointer :: whole(:, :, :)
        real(real32) :: time
        integer(int64) :: step
        integer :: status

        call penna_alloc(context, z, u)
        call penna_alloc(context, z, wide)
        call penna_alloc(context, z, whole)
        call penna_file_open(context, path, file)
        call penna_file_inspect(file, "single", info)
        call check(all(info%dims == dims) .and. info%type == PENNA_C64, "a dataset's size and type")
        call penna_file_read(file, "flow/u", z, u)
        call penna_file_read(file, "single", z, wide)
        call penna_file_read(file, "whole", z, whole)
        call check(all(same(u, numbered(z))), "reals")
        call check(all(same(real(wide), u) .and. same(aimag(wide), -u)), "complex numbers, widened")
        call check(all(whole == int(u)), "integers, widened")
        call penna_file_read_attribute(file, "time", time)
        call penna_file_read_attribute(file, "flow/u/step", step)
        call check(same(real(time, real64), 2.5_real64) .and. step == 40, "attributes")
        call penna_file_read(file, "flow/u", z, u(:, :, 2:), status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "array is smaller than its layout")
        call penna_file_close(file)
    end subroutine
end module
