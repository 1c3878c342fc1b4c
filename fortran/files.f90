! Opening and closing files. penna.h states the contract of each call. Blanks at the end of a path are dropped.
module penna_files
    use penna_c_calls
    use penna_constants
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_file_create, penna_file_open, penna_file_close, penna_file_discard, penna_file_seek
    public :: penna_file_write_coordinates

    type, public :: penna_file_options
        logical :: serial = .false.
        integer(c_int) :: compression = 0
        logical :: no_xdmf = .false.
        real(c_double) :: origin(3) = 0, spacing(3) = 1
        logical :: raw = .false., background = .false.
        integer(c_int64_t) :: background_bytes = 0
        character(:), allocatable :: series
    end type

    interface penna_file_seek
        module procedure seek32, seek64
    end interface

contains

    !> The result points to the series.
    type(c_file_options) function translated(options, series) result(c)
        type(penna_file_options), intent(in), optional :: options
        character(:, c_char), allocatable, intent(out), target, optional :: series

        c = c_file_options(c_sizeof(c))
        if (.not. present(options)) return
        c = c_file_options(c%size, c_flag(options%serial), options%compression, c_flag(options%no_xdmf), 0, &
                           options%origin, options%spacing, c_flag(options%raw), c_flag(options%background), &
                           options%background_bytes)
        if (.not. (present(series) .and. allocated(options%series))) return
        series = trim(options%series)//c_null_char
        c%series = c_loc(series)
    end function

    subroutine penna_file_create(context, path, file, options, status)
        type(penna_context), intent(in) :: context
        character(*), intent(in) :: path
        type(penna_file), intent(out) :: file
        type(penna_file_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        character(:, c_char), allocatable, target :: series
        type(c_file_options) :: c

        c = translated(options, series)
        call conclude(c_file_create(context%handle, trim(path)//c_null_char, c, file%handle), status)
    end subroutine

    subroutine penna_file_open(context, path, file, options, status)
        type(penna_context), intent(in) :: context
        character(*), intent(in) :: path
        type(penna_file), intent(out) :: file
        type(penna_file_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call conclude(c_file_open(context%handle, trim(path)//c_null_char, translated(options), file%handle), status)
    end subroutine

    subroutine penna_file_close(file, status)
        type(penna_file), intent(inout) :: file
        integer(c_int), intent(out), optional :: status
        integer(c_int) :: outcome

        outcome = c_file_close(file%handle)
        file = penna_file()
        call conclude(outcome, status)
    end subroutine

    subroutine penna_file_discard(file, status)
        type(penna_file), intent(inout) :: file
        integer(c_int), intent(out), optional :: status
        integer(c_int) :: outcome

        outcome = c_file_discard(file%handle)
        file = penna_file()
        call conclude(outcome, status)
    end subroutine

    subroutine seek64(file, offset, status)
        type(penna_file), intent(in) :: file
        integer(c_int64_t), intent(in) :: offset
        integer(c_int), intent(out), optional :: status

        call conclude(c_file_seek(file%handle, offset), status)
    end subroutine

    subroutine seek32(file, offset, status)
        type(penna_file), intent(in) :: file
        integer(c_int32_t), intent(in) :: offset
        integer(c_int), intent(out), optional :: status

        call seek64(file, int(offset, c_int64_t), status)
    end subroutine

    subroutine penna_file_write_coordinates(file, axis, values, status)
        type(penna_file), intent(in) :: file
        integer(c_int), intent(in) :: axis
        real(c_double), intent(in) :: values(:)
        integer(c_int), intent(out), optional :: status

        call conclude(c_file_write_coordinates(file%handle, c_axis(axis, "axis"), size(values, kind=c_int64_t), values), &
                      status)
    end subroutine
end module
