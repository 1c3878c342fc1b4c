! Files. penna.h states the contract of each call. Blanks at the end of a path or a name are dropped.
module penna_files
    use penna_c_calls
    use penna_constants
    use penna_fields
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_file_create, penna_file_open, penna_file_close, penna_file_discard, penna_file_inspect
    public :: penna_file_write_attribute, penna_file_read_attribute, write_field, read_field

    type, public :: penna_file_options
        logical :: serial = .false.
        integer(c_int) :: compression = 0
        logical :: no_xdmf = .false.
        real(c_double) :: origin(3) = 0, spacing(3) = 1
    end type

    type, public :: penna_dataset_info
        integer(c_int64_t) :: dims(3) = 0
        integer(c_int) :: type = 0
    end type

contains

    type(c_file_options) function translated(options) result(c)
        type(penna_file_options), intent(in), optional :: options

        c = c_file_options(c_sizeof(c))
        if (present(options)) c = c_file_options(c%size, c_flag(options%serial), options%compression, &
                                                 c_flag(options%no_xdmf), 0, options%origin, options%spacing)
    end function

    subroutine penna_file_create(context, path, file, options, status)
        type(penna_context), intent(in) :: context
        character(*), intent(in) :: path
        type(penna_file), intent(out) :: file
        type(penna_file_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call conclude(c_file_create(context%handle, trim(path)//c_null_char, translated(options), file%handle), status)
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

    subroutine penna_file_inspect(file, name, info, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_dataset_info), intent(out) :: info
        integer(c_int), intent(out), optional :: status
        type(c_dataset_info) :: c

        c%size = c_sizeof(c)
        call conclude(c_file_inspect(file%handle, trim(name)//c_null_char, c), status)
        info = penna_dataset_info(c%dims, c%type)
    end subroutine

    !> With a refusal in place of its type, if it is not one of Penna's numbers.
    type(span) function number_at(value) result(number)
        class(*), intent(in), target :: value

        number = span(c_null_ptr, 1, 0, refusal("value", NO_NUMBER), ACCEPTED)
        select type (value)
        type is (real(c_float))
            number = span(c_loc(value), 1, 0, PENNA_F32, ACCEPTED)
        type is (real(c_double))
            number = span(c_loc(value), 1, 0, PENNA_F64, ACCEPTED)
        type is (complex(c_float))
            number = span(c_loc(value), 1, 0, PENNA_C64, ACCEPTED)
        type is (complex(c_double))
            number = span(c_loc(value), 1, 0, PENNA_C128, ACCEPTED)
        type is (integer(c_int32_t))
            number = span(c_loc(value), 1, 0, PENNA_I32, ACCEPTED)
        type is (integer(c_int64_t))
            number = span(c_loc(value), 1, 0, PENNA_I64, ACCEPTED)
        end select
    end function

    subroutine penna_file_write_attribute(file, name, value, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        class(*), intent(in), target :: value
        integer(c_int), intent(out), optional :: status
        type(span) :: number

        number = number_at(value)
        call conclude(c_file_write_attribute(file%handle, trim(name)//c_null_char, number%type, number%address), status)
    end subroutine

    subroutine penna_file_read_attribute(file, name, value, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        class(*), intent(inout), target :: value
        integer(c_int), intent(out), optional :: status
        type(span) :: number

        number = number_at(value)
        call conclude(c_file_read_attribute(file%handle, trim(name)//c_null_char, number%type, number%address), status)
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
end module
