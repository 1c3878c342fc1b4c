! The body of a module that writes and reads arrays of the type CELL, which MPI calls MPI_CELL. In a file, an array
! keeps its precision whatever `reduce_prec` is, since mytype_single is mytype.
    use decomp_2d_constants
    use decomp_2d_mpi
    use penna, only: penna_field
    use penna_2decomp_files
    use penna_2decomp_geometry
    use penna_2decomp_io_boxes
    implicit none
    private
    public :: decomp_2d_write_one, decomp_2d_read_one, decomp_2d_write_plane
    public :: decomp_2d_write_var, decomp_2d_read_var, decomp_2d_write_outflow, decomp_2d_read_inflow

    interface decomp_2d_write_one
        module procedure write_one, write_alone
    end interface

    interface decomp_2d_read_one
        module procedure read_one, read_alone
    end interface

    interface decomp_2d_write_plane
        module procedure write_plane
    end interface

    interface decomp_2d_write_var
        module procedure write_var
    end interface

    interface decomp_2d_read_var
        module procedure read_var
    end interface

    interface decomp_2d_write_outflow
        module procedure write_outflow
    end interface

    interface decomp_2d_read_inflow
        module procedure read_inflow
    end interface

contains

    subroutine write_one(ipencil, var, dirname, varname, icoarse, io_name, opt_decomp, reduce_prec, opt_deferred_writes)
        integer, intent(in) :: ipencil, icoarse
        CELL, contiguous, target, intent(in) :: var(:, :, :)
        character(*), intent(in) :: dirname, varname, io_name
        type(decomp_info), intent(in), optional :: opt_decomp
        logical, intent(in), optional :: reduce_prec, opt_deferred_writes
        type(decomp_info) :: decomp

        decomp = mesh_of(icoarse, opt_decomp)
        call transfer_box(.true., place_of(io_name, dirname, varname), dims_of(decomp), box_of(decomp, ipencil), &
                          penna_field(var), storage_size(var))
    end subroutine

    subroutine read_one(ipencil, var, dirname, varname, io_name, opt_decomp, reduce_prec)
        integer, intent(in) :: ipencil
        CELL, contiguous, target, intent(inout) :: var(:, :, :)
        character(*), intent(in) :: dirname, varname, io_name
        type(decomp_info), intent(in), optional :: opt_decomp
        logical, intent(in), optional :: reduce_prec
        type(decomp_info) :: decomp

        decomp = chosen(opt_decomp)
        call transfer_box(.false., place_of(io_name, dirname, varname), dims_of(decomp), box_of(decomp, ipencil), &
                          penna_field(var), storage_size(var))
    end subroutine

    subroutine write_alone(ipencil, var, filename, opt_decomp)
        integer, intent(in) :: ipencil
        CELL, contiguous, intent(in) :: var(:, :, :)
        character(*), intent(in) :: filename
        type(decomp_info), intent(in), optional :: opt_decomp

        call write_one(ipencil, var, "", filename, 0, "", opt_decomp)
    end subroutine

    subroutine read_alone(ipencil, var, filename, opt_decomp)
        integer, intent(in) :: ipencil
        CELL, contiguous, intent(inout) :: var(:, :, :)
        character(*), intent(in) :: filename
        type(decomp_info), intent(in), optional :: opt_decomp

        call read_one(ipencil, var, "", filename, "", opt_decomp)
    end subroutine

    subroutine write_plane(ipencil, var, iplane, n, dirname, varname, io_name, opt_decomp)
        integer, intent(in) :: ipencil, iplane, n
        CELL, intent(in) :: var(:, :, :)
        character(*), intent(in) :: dirname, varname, io_name
        type(decomp_info), intent(in), optional :: opt_decomp
        CELL, allocatable, target :: plane(:, :, :)
        type(box) :: own, part
        integer :: dims(3), low(3), high(3), extents(3), line, error

        dims = dims_of(chosen(opt_decomp))
        own = box_of(chosen(opt_decomp), ipencil)
        part = plane_of(own, shape(var), dims, iplane, n)
        extents = own%size
        extents(iplane) = 1
        if (n < 1) then
            plane = reshape(sum(var(:own%size(1), :own%size(2), :own%size(3)), iplane), extents)
            line = ranks_along(ipencil, iplane)
            call MPI_Allreduce(MPI_IN_PLACE, plane, size(plane), MPI_CELL, MPI_SUM, line, error)
            call MPI_Comm_free(line, error)
            plane = plane / real(dims(iplane), mytype)
        else
            low = 1
            low(iplane) = n - own%first(iplane) + 1
            high = low + part%size - 1
            plane = var(low(1):high(1), low(2):high(2), low(3):high(3))
        end if
        dims(iplane) = 1
        call transfer_box(.true., place_of(io_name, dirname, varname), dims, part, penna_field(plane), storage_size(var))
    end subroutine

    subroutine write_outflow(dirname, varname, ntimesteps, var, io_name, opt_decomp)
        character(*), intent(in) :: dirname, varname, io_name
        integer, intent(in) :: ntimesteps
        CELL, contiguous, intent(in) :: var(:, :, :)
        type(decomp_info), intent(in), optional :: opt_decomp

        call write_one(1, var, dirname, varname, 0, io_name, stack_of(ntimesteps, opt_decomp))
    end subroutine

    subroutine read_inflow(dirname, varname, ntimesteps, var, io_name, opt_decomp)
        character(*), intent(in) :: dirname, varname, io_name
        integer, intent(in) :: ntimesteps
        CELL, contiguous, intent(inout) :: var(:, :, :)
        type(decomp_info), intent(in), optional :: opt_decomp

        call read_one(1, var, dirname, varname, io_name, stack_of(ntimesteps, opt_decomp))
    end subroutine

    subroutine write_var(fh, disp, ipencil, var, opt_decomp)
        integer, intent(in) :: fh, ipencil
        integer(MPI_OFFSET_KIND), intent(inout) :: disp
        CELL, contiguous, intent(in) :: var(:, :, :)
        type(decomp_info), intent(in), optional :: opt_decomp
        integer :: cells, status(MPI_STATUS_SIZE), error

        cells = view_pencil(fh, disp, MPI_CELL, chosen(opt_decomp), ipencil, size(var))
        call MPI_File_write_all(fh, var, cells, MPI_CELL, status, error)
        call check_transfer("decomp_2d_write_var", error, status, MPI_CELL, cells)
    end subroutine

    subroutine read_var(fh, disp, ipencil, var, opt_decomp)
        integer, intent(in) :: fh, ipencil
        integer(MPI_OFFSET_KIND), intent(inout) :: disp
        CELL, contiguous, intent(inout) :: var(:, :, :)
        type(decomp_info), intent(in), optional :: opt_decomp
        integer :: cells, status(MPI_STATUS_SIZE), error

        cells = view_pencil(fh, disp, MPI_CELL, chosen(opt_decomp), ipencil, size(var))
        call check_length(fh, disp)
        call MPI_File_read_all(fh, var, cells, MPI_CELL, status, error)
        call check_transfer("decomp_2d_read_var", error, status, MPI_CELL, cells)
    end subroutine
