! The files that are open, and moving one box for each rank to or from a file. They are Penna's raw files.
module penna_2decomp_files
    use, intrinsic :: iso_c_binding, only: c_char, c_int, c_loc, c_null_char
    use, intrinsic :: iso_fortran_env, only: int8, int64
    use decomp_2d_mpi
    use penna
    use penna_2decomp_geometry
    use penna_2decomp_plans, only: context
    implicit none
    private
    public :: open_file, close_file, close_all_files, transfer_box

    integer, parameter, public :: decomp_2d_write_mode = 1, decomp_2d_read_mode = 2, decomp_2d_append_mode = 3

    !> Where an array goes: the open file called `dir`, if there is one under that `io_name`, or else `dir/name`.
    type, public :: place
        character(:), allocatable :: io_name, dir, name
    end type

    type :: open_one
        character(:), allocatable :: io_name, path
        integer :: mode
        type(penna_file) :: file
        integer(int64) :: bytes = 0 !< that have been written
    end type

    type(open_one), allocatable :: files(:)

    interface
        integer(c_int) function mkdir(path, mode) bind(C)
            import
            character(kind=c_char), intent(in) :: path(*)
            integer(c_int), value :: mode
        end function
    end interface

contains

    !> If that fails, so does making the file, with the reason.
    subroutine make_folders(path)
        character(*), intent(in) :: path
        integer :: i

        do i = 2, merge(len(path), 0, nrank == 0)
            if (path(i:i) /= "/") cycle
            if (mkdir(path(:i - 1)//c_null_char, int(o'777', c_int)) /= 0) cycle
        end do
    end subroutine

    type(penna_file) function raw_file(path, writes) result(file)
        character(*), intent(in) :: path
        logical, intent(in) :: writes

        call require_ranks()
        if (writes) then
            call make_folders(path)
            call penna_file_create(context, path, file, penna_file_options(no_xdmf=.true., raw=.true.))
        else
            call penna_file_open(context, path, file, penna_file_options(raw=.true.))
        end if
    end function

    !> Or 0.
    integer function number_of(io_name, path) result(number)
        character(*), intent(in) :: io_name, path

        if (.not. allocated(files)) allocate (files(0))
        do number = size(files), 1, -1
            if (files(number)%io_name == io_name .and. files(number)%path == path) return
        end do
    end function

    subroutine open_file(io_name, path, mode)
        character(*), intent(in) :: io_name, path
        integer, intent(in) :: mode
        type(open_one) :: opened

        if (mode < 1 .or. mode > 3) call decomp_2d_abort(1, "decomp_2d_open_io's mode must be 1, 2 or 3")
        if (number_of(io_name, path) > 0) call decomp_2d_abort(1, trim(path)//" is open already")
        opened%io_name = io_name
        opened%path = trim(path)
        opened%mode = mode
        opened%file = raw_file(opened%path, mode /= decomp_2d_read_mode)
        files = [files, opened]
    end subroutine

    !> Appending writes from the start, and leaves the rest. Penna replaces a file whole, so rank 0 copies that.
    subroutine copy_rest(opened)
        type(open_one), intent(in) :: opened
        integer(int64), parameter :: MOST_BYTES = 2**24
        integer(int8), allocatable, target :: bytes(:)
        type(penna_file) :: old
        integer(int64) :: length, done

        inquire (file=opened%path, size=length)
        if (nrank /= 0) length = 0
        call penna_allreduce(context, length, PENNA_MAX)
        if (length <= opened%bytes) return
        old = raw_file(opened%path, .false.)
        call penna_file_seek(old, opened%bytes)
        do done = opened%bytes, length - 1, MOST_BYTES
            allocate (bytes(merge(min(MOST_BYTES, length - done), 0_int64, nrank == 0) + 1))
            associate (rows => penna_field(c_loc(bytes), 1, size(bytes, kind=int64) - 1))
                call penna_file_read_rows(old, "rest", 1, rows)
                call penna_file_write_rows(opened%file, "rest", rows)
            end associate
            deallocate (bytes)
        end do
        call penna_file_close(old)
    end subroutine

    subroutine close_file(io_name, path)
        character(*), intent(in) :: io_name, path
        integer :: number

        number = number_of(io_name, path)
        if (number == 0) return
        if (files(number)%mode == decomp_2d_append_mode) call copy_rest(files(number))
        call penna_file_close(files(number)%file)
        files = [files(:number - 1), files(number + 1:)]
    end subroutine

    subroutine close_all_files()
        type(open_one) :: first

        if (.not. allocated(files)) return
        do while (size(files) > 0)
            first = files(1)
            call close_file(first%io_name, first%path)
        end do
    end subroutine

    !> The ranks' `own` boxes make up an array of those `dims`, whose cells have so many `bits`.
    subroutine transfer_box(writes, at, dims, own, cells, bits)
        logical, intent(in) :: writes
        type(place), intent(in) :: at
        integer, intent(in) :: dims(3), bits
        type(box), intent(in) :: own
        type(penna_field), intent(in) :: cells
        type(penna_layout) :: layout
        type(penna_file) :: file
        integer :: number

        number = number_of(at%io_name, at%dir)
        if (number > 0) then
            file = files(number)%file
            files(number)%bytes = files(number)%bytes + product(int(dims, int64)) * (bits / 8)
        else if (at%dir == "") then
            file = raw_file(trim(at%name), writes)
        else
            file = raw_file(trim(at%dir)//"/"//trim(at%name), writes)
        end if
        call penna_layout_brick(context, dims, own%first, own%size, layout)
        if (writes) then
            call penna_file_write(file, "array", layout, cells)
        else
            call penna_file_read(file, "array", layout, cells)
        end if
        call penna_layout_destroy(layout)
        if (number == 0) call penna_file_close(file)
    end subroutine
end module
