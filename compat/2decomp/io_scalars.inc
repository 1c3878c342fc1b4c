! The body of a module that writes rank 0's numbers of the type CELL to a program's own MPI file, and reads them on all.
    use decomp_2d_constants
    use decomp_2d_mpi
    use penna_2decomp_io_boxes
    implicit none
    private
    public :: decomp_2d_write_scalar, decomp_2d_read_scalar

    interface decomp_2d_write_scalar
        module procedure write_scalar
    end interface

    interface decomp_2d_read_scalar
        module procedure read_scalar
    end interface

contains

    subroutine write_scalar(fh, disp, n, var)
        integer, intent(in) :: fh, n
        integer(MPI_OFFSET_KIND), intent(inout) :: disp
        CELL, intent(in) :: var(n)
        integer :: status(MPI_STATUS_SIZE), error

        call view_file(fh, disp, MPI_CELL, MPI_CELL, int(n, MPI_OFFSET_KIND))
        if (nrank /= 0) return
        call MPI_File_write(fh, var, n, MPI_CELL, status, error)
        call check_transfer("decomp_2d_write_scalar", error, status, MPI_CELL, n)
    end subroutine

    subroutine read_scalar(fh, disp, n, var)
        integer, intent(in) :: fh, n
        integer(MPI_OFFSET_KIND), intent(inout) :: disp
        CELL, intent(inout) :: var(n)
        integer :: status(MPI_STATUS_SIZE), error

        call view_file(fh, disp, MPI_CELL, MPI_CELL, int(n, MPI_OFFSET_KIND))
        call MPI_File_read(fh, var, n, MPI_CELL, status, error)
        call check_transfer("decomp_2d_read_scalar", error, status, MPI_CELL, n)
    end subroutine
