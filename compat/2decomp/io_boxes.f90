! Which cells a call on a file takes from each rank, and the views of a program's own MPI file.
module penna_2decomp_io_boxes
    use decomp_2d_constants
    use decomp_2d_mpi
    use penna_2decomp_coarse, only: coarse_mesh
    use penna_2decomp_files, only: place
    use penna_2decomp_geometry
    implicit none
    private
    public :: place_of, mesh_of, stack_of, plane_of, ranks_along, view_file, view_pencil, check_length, check_transfer

contains

    type(place) function place_of(io_name, dir, name) result(at)
        character(*), intent(in) :: io_name, dir, name

        at%io_name = io_name
        at%dir = dir
        at%name = name
    end function

    type(decomp_info) function mesh_of(icoarse, decomp)
        integer, intent(in) :: icoarse
        type(decomp_info), intent(in), optional :: decomp

        if (icoarse < 0 .or. icoarse > 2) call decomp_2d_abort(1, "icoarse must be 0, 1 or 2")
        if (icoarse == 0) then
            mesh_of = chosen(decomp)
        else
            mesh_of = coarse_mesh(icoarse)
        end if
    end function

    !> Its X pencils have a y-z plane for each step.
    type(decomp_info) function stack_of(steps, decomp) result(stack)
        integer, intent(in) :: steps
        type(decomp_info), intent(in), optional :: decomp
        integer :: dims(3)

        dims = dims_of(chosen(decomp))
        stack = decomp_info()
        call decomp_info_init(steps, dims(2), dims(3), stack)
    end function

    !> What a rank writes of the plane `n` along an `axis`, or of the mean along it if `n` is below 1.
    type(box) function plane_of(own, extents, dims, axis, n) result(part)
        type(box), intent(in) :: own
        integer, intent(in) :: extents(3), dims(3), axis, n

        call check_pencil(axis, "iplane")
        if (n > dims(axis)) call decomp_2d_abort(1, "decomp_2d_write_plane's n is beyond the array")
        if (any(extents < own%size)) call decomp_2d_abort(1, "decomp_2d_write_plane's array is smaller than its pencil")
        part = own
        part%first(axis) = 1
        part%size(axis) = merge(1, 0, own%first(axis) <= max(n, 1) .and. max(n, 1) <= own%last(axis))
        part%last(axis) = part%size(axis)
    end function

    !> A new communicator of the ranks whose pencils lie in line with this one's along an axis.
    integer function ranks_along(pencil, axis) result(line)
        integer, intent(in) :: pencil, axis
        integer :: error

        call MPI_Cart_sub(cartesian(pencil), [1, 2] == SIDES(axis, pencil), line, error)
    end function

    subroutine check_call(call, error)
        character(*), intent(in) :: call
        integer, intent(in) :: error
        character(MPI_MAX_ERROR_STRING) :: reason
        integer :: length, ignored

        if (error == MPI_SUCCESS) return
        call MPI_Error_string(error, reason, length, ignored)
        call decomp_2d_abort(error, call//": "//reason(:length))
    end subroutine

    subroutine check_transfer(call, error, status, cell, cells)
        character(*), intent(in) :: call
        integer, intent(in) :: error, status(MPI_STATUS_SIZE), cell, cells
        integer :: moved, ignored

        call check_call(call, error)
        call MPI_Get_count(status, cell, moved, ignored)
        if (cells > 0 .and. moved /= cells) call decomp_2d_abort(1, call//": the file ends early, or the disk is full")
    end subroutine

    !> A collective read may count what lies beyond the end as read.
    subroutine check_length(fh, bytes)
        integer, intent(in) :: fh
        integer(MPI_OFFSET_KIND), intent(in) :: bytes
        integer(MPI_OFFSET_KIND) :: length
        integer :: error

        call MPI_File_get_size(fh, length, error)
        call check_call("MPI_File_get_size", error)
        if (length < bytes) call decomp_2d_abort(1, "decomp_2d_read_var: the file ends early")
    end subroutine

    !> Sets a view at `disp`, which then moves on by so many `cells`.
    subroutine view_file(fh, disp, cell, view, cells)
        integer, intent(in) :: fh, cell, view
        integer(MPI_OFFSET_KIND), intent(inout) :: disp
        integer(MPI_OFFSET_KIND), intent(in) :: cells
        integer :: bytes, error

        call MPI_File_set_view(fh, disp, cell, view, "native", MPI_INFO_NULL, error)
        call check_call("MPI_File_set_view", error)
        call MPI_Type_size(cell, bytes, error)
        disp = disp + cells * bytes
    end subroutine

    !> The same for a rank's pencil, whose cells it counts. Its array has so many `elements`.
    integer function view_pencil(fh, disp, cell, decomp, pencil, elements) result(cells)
        integer, intent(in) :: fh, cell, pencil, elements
        integer(MPI_OFFSET_KIND), intent(inout) :: disp
        type(decomp_info), intent(in) :: decomp
        type(box) :: own
        integer :: view, error

        own = box_of(decomp, pencil)
        cells = product(own%size)
        if (elements < cells) call decomp_2d_abort(1, "an array is smaller than its pencil")
        if (cells == 0) own = box(1, 1, 1) ! since a subarray cannot be empty
        call MPI_Type_create_subarray(3, dims_of(decomp), own%size, own%first - 1, MPI_ORDER_FORTRAN, cell, view, error)
        call MPI_Type_commit(view, error)
        call view_file(fh, disp, cell, view, product(int(dims_of(decomp), MPI_OFFSET_KIND)))
        call MPI_Type_free(view, error)
    end function
end module
