! Files, which Fortran's own stream input must find to be the global arrays.
module io_test
    use checks
    use decomp_2d_io
    implicit none

    character(*), parameter :: io = "solver-io"
    integer, parameter :: one(3) = 1

contains

    subroutine check_file(path, expected)
        character(*), intent(in) :: path
        real(mytype), intent(in) :: expected(:)
        real(mytype) :: found(size(expected))
        integer :: unit, bytes, error

        call MPI_Barrier(decomp_2d_comm, error)
        open (newunit=unit, file=path, access="stream", status="old", action="read")
        inquire (unit, size=bytes)
        found = -1
        if (bytes == mytype_bytes * size(expected)) read (unit) found
        close (unit)
        call check(all(found == expected), path)
        call MPI_Barrier(decomp_2d_comm, error)
    end subroutine

    subroutine test_restart(n)
        integer, intent(in) :: n(3)
        real(mytype), allocatable :: y(:, :, :), inflow(:, :, :)
        complex(mytype), allocatable :: z(:, :, :)
        type(decomp_info) :: small

        call decomp_info_init(3, 2, 4, small)
        call decomp_2d_init_io(io)
        call decomp_2d_register_variable(io, "u", 1, 0, 0, mytype, small, opt_nplanes=1)
        call decomp_2d_open_io(io, "checkpoint  ", decomp_2d_write_mode)
        call decomp_2d_start_io(io, "checkpoint")
        call decomp_2d_write_one(1, cells(xstart, xend), "checkpoint", "u", 0, io, reduce_prec=.false.)
        call decomp_2d_write_one(2, cmplx(cells(small%yst, small%yen), cells(small%yst, small%yen), mytype), &
                                 "checkpoint", "p", 0, io, opt_decomp=small, opt_deferred_writes=.false.)
        call decomp_2d_write_outflow("checkpoint", "v", 2, cells(xstart, [2, xend(2:)]), io)
        call decomp_2d_end_io(io, "checkpoint")
        call decomp_2d_close_io(io, "checkpoint")
        associate (rest => [spread([cells(one, [3, 2, 4])], 1, 2), cells(one, [2, n(2:)])])
            call check_file(gen_iodir_name("checkpoint", io), [cells(one, n), rest])

            call decomp_2d_open_io(io, "checkpoint", decomp_2d_append_mode)
            call decomp_2d_write_one(3, -cells(zstart, zend), "checkpoint", "u", 0, io)
            call decomp_2d_close_io(io, "checkpoint")
            call check_file("checkpoint", [-cells(one, n), rest])
        end associate

        call alloc_y(y)
        call alloc_z(z, small)
        allocate (inflow(2, xsize(2), xsize(3)))
        call decomp_2d_open_io(io, "checkpoint", decomp_2d_read_mode)
        call decomp_2d_read_one(2, y, "checkpoint", "u", io)
        call decomp_2d_read_one(3, z, "checkpoint", "p", io, small, .false.)
        call decomp_2d_read_inflow("checkpoint", "v", 2, inflow, io)
        call decomp_2d_close_io(io, "checkpoint")
        call check(same(-y, cells(ystart, yend)) .and. same(aimag(z), cells(small%zst, small%zen)) .and. &
                   same(inflow, cells(xstart, [2, xend(2:)])), "what is read of a restart")
    end subroutine

    subroutine test_snapshots(n)
        integer, intent(in) :: n(3)
        real(mytype), allocatable :: x(:, :, :), coarse(:, :, :)
        integer :: axis

        call alloc_x(x)
        call decomp_2d_write_one(3, cells(zstart, zend), "data/new", "./u.bin", 0, io)
        call decomp_2d_read_one(1, x, "data/new/u.bin")
        call decomp_2d_write_one(1, x, "alone.bin")
        call check_file("alone.bin", [cells(one, n)])

        call init_coarser_mesh_statV(2, 3, 4, .true.)
        allocate (coarse(xszV(1), xszV(2), xszV(3)))
        call fine_to_coarseV(1, x, coarse)
        call decomp_2d_write_one(1, coarse, "data", "coarse.bin", 2, io)
        call check_file("data/coarse.bin", [cells(one, n, [2, 3, 4])])

        do axis = 1, 3
            call decomp_2d_write_plane(2, cells(ystart, yend), axis, 5, "data", "plane.bin", io)
            call check_file("data/plane.bin", [cells(merge(5, 1, [1, 2, 3] == axis), merge(5, n, [1, 2, 3] == axis))])
            call decomp_2d_write_plane(1, x, axis, -1, "data", "mean.bin", io)
            call check_file("data/mean.bin", [sum(cells(one, n), axis) / real(n(axis), mytype)])
        end do
    end subroutine

    subroutine test_own_file(n)
        integer, intent(in) :: n(3)
        real(mytype), allocatable :: z(:, :, :)
        real(mytype) :: times(2)
        integer(MPI_OFFSET_KIND) :: disp
        integer :: fh, error

        call alloc_z(z)
        call MPI_File_open(decomp_2d_comm, "own.bin", MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, &
                           MPI_INFO_NULL, fh, error)
        disp = 0
        call decomp_2d_write_scalar(fh, disp, 2, real([nrank + 1, 2], mytype))
        call decomp_2d_write_var(fh, disp, 1, cells(xstart, xend))
        call MPI_File_sync(fh, error)
        call check_file("own.bin", [real([1, 2], mytype), cells(one, n)])
        disp = 0
        call decomp_2d_read_scalar(fh, disp, 2, times)
        call decomp_2d_read_var(fh, disp, 3, z)
        call MPI_File_close(fh, error)
        call check(all(times == [1, 2]) .and. same(z, cells(zstart, zend)) .and. disp == mytype_bytes * (2 + product(n)), &
                   "what is read of a program's own file")
    end subroutine

    subroutine test_files()
        call decomp_2d_io_init()
        call test_restart([nx_global, ny_global, nz_global])
        call test_snapshots([nx_global, ny_global, nz_global])
        call test_own_file([nx_global, ny_global, nz_global])
        call decomp_2d_io_finalise()
    end subroutine
end module
