! The datasets of a file. penna.h states the contract of each call, but here indices count from 1. Blanks at the end
! of a name are dropped.
module penna_datasets
    use penna_c_calls
    use penna_constants
    use penna_fields
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_file_inspect, write_field, read_field, write_part, read_part, write_rows, read_rows32, read_rows64

    type, public :: penna_dataset_options
        integer(c_int64_t) :: start(3) = 1, count(3) = 0, step(3) = 1
        integer(c_int) :: stored = 0
        logical :: convert = .false., keep_packed = .false.
        integer(c_int) :: outer_axes = 0, inner_axes = 0
        integer(c_int64_t) :: index(PENNA_MAX_DATASET_AXES) = 1
    end type

    type, public :: penna_dataset_info
        integer(c_int64_t) :: dims(3) = 0
        integer(c_int) :: type = 0
        integer(c_int) :: axes = 0
        integer(c_int64_t) :: shape(PENNA_MAX_DATASET_AXES) = 0
    end type

contains

    type(c_dataset_options) function translated(options) result(c)
        type(penna_dataset_options), intent(in), optional :: options

        c = c_dataset_options(c_sizeof(c))
        if (present(options)) c = c_dataset_options(c%size, options%start - 1, options%count, options%step, &
                                                    options%stored, c_flag(options%convert), &
                                                    c_flag(options%keep_packed), options%outer_axes, &
                                                    options%inner_axes, 0, options%index - 1)
    end function

    !> The type of the cells, or a refusal.
    integer(c_int) function checked(cells, options)
        type(span), intent(in) :: cells
        type(penna_dataset_options), intent(in), optional :: options

        checked = merge(cells%type, cells%code, cells%code == ACCEPTED)
        if (.not. present(options)) return
        if (any(options%start < 1)) checked = refusal("start", BELOW_ONE)
        if (any(options%index < 1)) checked = refusal("index", BELOW_ONE)
    end function

    subroutine penna_file_inspect(file, name, info, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_dataset_info), intent(out) :: info
        integer(c_int), intent(out), optional :: status
        type(c_dataset_info) :: c

        c%size = c_sizeof(c)
        call conclude(c_file_inspect(file%handle, trim(name)//c_null_char, c), status)
        info = penna_dataset_info(c%dims, c%type, int(c%axes, c_int), c%shape)
    end subroutine

    !> With a refusal in place of its type, if it does not suit the layout.
    type(span) function cells_of(array, layout) result(cells)
        type(penna_field), intent(in) :: array
        type(penna_layout), intent(in) :: layout
        type(c_layout_info) :: info

        cells = span_of(array, "array")
        info%size = c_sizeof(info)
        if (c_layout_query(layout%handle, PENNA_THIS_RANK, info) == PENNA_OK .and. cells%code == ACCEPTED) then
            if (cells%count < info%count) then
                cells%code = refusal("array", TOO_SMALL)
            else if (shape_is_refused(array, "array", layout_shape(info, cells%type))) then
                cells%code = refusal("array", WRONG_SHAPE)
            end if
        end if
        if (cells%code /= ACCEPTED) cells%type = cells%code
    end function

    subroutine write_field(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        type(penna_field), intent(in) :: array
        integer(c_int), intent(out), optional :: status
        type(span) :: cells

        cells = cells_of(array, layout)
        call conclude(c_file_write(file%handle, trim(name)//c_null_char, layout%handle, cells%type, cells%address), status)
    end subroutine

    subroutine read_field(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        type(penna_field), intent(in) :: array
        integer(c_int), intent(out), optional :: status
        type(span) :: cells

        cells = cells_of(array, layout)
        call conclude(c_file_read(file%handle, trim(name)//c_null_char, layout%handle, cells%type, cells%address), status)
    end subroutine

    subroutine write_part(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        type(penna_field), intent(in) :: array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(span) :: cells

        cells = cells_of(array, layout)
        call conclude(c_file_write_part(file%handle, trim(name)//c_null_char, layout%handle, checked(cells, options), &
                                        cells%address, translated(options)), status)
    end subroutine

    subroutine read_part(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        type(penna_field), intent(in) :: array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(span) :: cells

        cells = cells_of(array, layout)
        call conclude(c_file_read_part(file%handle, trim(name)//c_null_char, layout%handle, checked(cells, options), &
                                       cells%address, translated(options)), status)
    end subroutine

    subroutine write_rows(file, name, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_field), intent(in) :: rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(span) :: cells

        cells = span_of(rows, "rows")
        call conclude(c_file_write_rows(file%handle, trim(name)//c_null_char, checked(cells, options), cells%count, &
                                        cells%address, translated(options)), status)
    end subroutine

    subroutine read_rows64(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in) :: first
        type(penna_field), intent(in) :: rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(span) :: cells

        cells = span_of(rows, "rows")
        if (first < 1) cells%code = refusal("first", BELOW_ONE)
        call conclude(c_file_read_rows(file%handle, trim(name)//c_null_char, checked(cells, options), first - 1, &
                                       cells%count, cells%address, translated(options)), status)
    end subroutine

    subroutine read_rows32(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in) :: first
        type(penna_field), intent(in) :: rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows64(file, name, int(first, c_int64_t), rows, options, status)
    end subroutine
end module
