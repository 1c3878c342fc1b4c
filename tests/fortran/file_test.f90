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
        call penna_file_write(file, "flow/u", x, u(::merge(2, 1, me == ranks - 1), :, :), status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, on_last_rank("array is not contiguous"))
        call penna_file_write_attribute(file, "truth", .true., status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "value is not an integer, real or complex number of 32 or 64 bits")
        call penna_file_close(file, status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, on_last_rank("array is not contiguous"))
        call penna_file_create(context, path, file)
        call penna_file_discard(file)

        call test_reading(context, z)
        call test_output(context, x, u)
        call test_raw(context, x, z, u)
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

    subroutine test_output(context, x, u)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: x
        real(real64), intent(in) :: u(:, :, :)
        character(*), parameter :: series = "fortran series.xdmf"
        type(penna_dataset_options), parameter :: part = penna_dataset_options(start=[1, 2, 3], count=[0, 0, 1], &
                                                                               step=[2, 1, 1], stored=PENNA_F32)
        type(penna_layout) :: plane
        type(penna_file) :: file
        type(penna_dataset_info) :: info
        real(real32), pointer :: written(:, :, :), taken(:, :, :)
        real(real64) :: heights(5)
        integer(int64) :: count
        integer :: ids(3), last(1), forces(4), status, unit
        character(12) :: text

        call make_pencils(context, [4, 5, 1], PENNA_X, plane)
        call penna_alloc(context, plane, written)
        call penna_alloc(context, plane, taken)
        ids = 10 * me + [1, 2, 3]
        call penna_file_create(context, path, file, penna_file_options(no_xdmf=.true., background=.true., series=series))
        call penna_file_write(file, "u", x, u)
        call penna_file_write_part(file, "plane", x, u, part)
        call penna_file_write_part(file, "none", x, u, penna_dataset_options(start=0), status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "start must be at least 1")
        call penna_file_write_rows(file, "ids", ids(:me))
        call penna_file_write_coordinates(file, PENNA_Z, real([0, 1, 4, 9, 16], real64))
        call penna_file_write_attribute(file, "solver", "channel  ")
        call penna_file_write_numbers(file, "forces", [1, 2, 4])
        call penna_file_close(file)

        call penna_file_open(context, path, file)
        call penna_file_read(file, "plane", plane, written)
        call penna_file_read_part(file, "u", plane, taken, &
                                  penna_dataset_options(part%start, part%count, part%step, convert=.true.))
        call check(all(same(real(written, real64), real(taken, real64))), "a part is the same, written or read")
        call penna_file_inspect(file, "ids", info)
        call check(info%axes == 1 .and. info%shape(1) == ranks * (ranks - 1) / 2, "the number of rows")
        call penna_file_read_rows(file, "ids", info%dims(1), last)
        call penna_file_read_rows(file, "ids", 1, ids(:2))
        call check(last(1) == 11 * (ranks - 1) .and. all(ids(:2) == [11, 21]), "rows")
        call penna_file_read_numbers(file, "coordinates/z", heights)
        call penna_file_read_numbers(file, "forces", forces, count)
        call penna_file_read_attribute(file, "solver", text)
        call check(nint(heights(4)) == 9 .and. count == 3 .and. forces(3) == 4 .and. text == "channel", "attributes")
        call penna_file_read_numbers(file, "forces", forces, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "it holds 3 numbers, and the call takes 4")
        call penna_file_close(file)
        if (me /= 0) return
        open (newunit=unit, file=series, status="old")
        close (unit, status="delete")
    end subroutine

    subroutine test_raw(context, x, z, u)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: x, z
        real(real64), intent(in) :: u(:, :, :)
        type(penna_file) :: file
        real(real64), pointer :: found(:, :, :)
        integer :: step, unit

        call penna_alloc(context, z, found)
        call penna_file_create(context, path, file, penna_file_options(no_xdmf=.true., raw=.true.))
        call penna_file_seek(file, 16)
        call penna_file_write(file, "u", x, u)
        call penna_file_write_attribute(file, "step", 40)
        call penna_file_close(file)
        open (newunit=unit, file=path, access="stream", status="old", action="read")
        read (unit, pos=17 + 8 * product(dims)) step
        close (unit)
        call penna_file_open(context, path, file, penna_file_options(raw=.true.))
        call penna_file_seek(file, 16_int64)
        call penna_file_read(file, "u", z, found)
        call penna_file_close(file)
        call check(step == 40 .and. all(same(found, numbered(z))), "a raw file")
    end subroutine
end module
