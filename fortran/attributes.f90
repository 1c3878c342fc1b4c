! The attributes of a file. penna.h states the contract of each call. Blanks at the end of a name are dropped.
module penna_attributes
    use penna_c_calls
    use penna_constants
    use penna_fields
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_file_write_attribute, penna_file_read_attribute, penna_file_write_text, penna_file_read_text
    public :: write_numbers, read_numbers

    interface
        !> With a count that may be NULL.
        integer(c_int) function c_read_numbers(file, name, type, capacity, values, count) &
            bind(C, name="penna_file_read_numbers")
            import
            type(c_ptr), value :: file, values
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int32_t), value :: type
            integer(c_int64_t), value :: capacity
            integer(c_int64_t), intent(inout), optional :: count
        end function
    end interface

contains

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

        select type (value)
        type is (character(*))
            call penna_file_write_text(file, name, value, status)
            return
        end select
        number = number_at(value)
        call conclude(c_file_write_attribute(file%handle, trim(name)//c_null_char, number%type, number%address), status)
    end subroutine

    subroutine penna_file_read_attribute(file, name, value, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        class(*), intent(inout), target :: value
        integer(c_int), intent(out), optional :: status
        type(span) :: number

        select type (value)
        type is (character(*))
            call penna_file_read_text(file, name, value, status)
            return
        end select
        number = number_at(value)
        call conclude(c_file_read_attribute(file%handle, trim(name)//c_null_char, number%type, number%address), status)
    end subroutine

    subroutine write_numbers(file, name, values, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_field), intent(in) :: values
        integer(c_int), intent(out), optional :: status
        type(span) :: numbers

        numbers = span_of(values, "values")
        if (numbers%code /= ACCEPTED) numbers%type = numbers%code
        call conclude(c_file_write_numbers(file%handle, trim(name)//c_null_char, numbers%type, numbers%count, &
                                           numbers%address), status)
    end subroutine

    subroutine read_numbers(file, name, values, count, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_field), intent(in) :: values
        integer(c_int64_t), intent(out), optional :: count
        integer(c_int), intent(out), optional :: status
        type(span) :: numbers

        numbers = span_of(values, "values")
        if (numbers%code /= ACCEPTED) numbers%type = numbers%code
        if (present(count)) count = 0
        call conclude(c_read_numbers(file%handle, trim(name)//c_null_char, numbers%type, numbers%count, &
                                     numbers%address, count), status)
    end subroutine

    !> Without the blanks at its end.
    subroutine penna_file_write_text(file, name, text, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        character(*), intent(in) :: text
        integer(c_int), intent(out), optional :: status

        call conclude(c_file_write_text(file%handle, trim(name)//c_null_char, trim(text)//c_null_char), status)
    end subroutine

    !> Fills the rest of it with blanks.
    subroutine penna_file_read_text(file, name, text, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        character(*), intent(inout) :: text
        integer(c_int), intent(out), optional :: status
        character(:, c_char), allocatable :: found
        integer(c_int64_t) :: length
        integer(c_int) :: outcome

        found = text//c_null_char
        length = 0
        outcome = c_file_read_text(file%handle, trim(name)//c_null_char, len(found, c_int64_t), found, length)
        if (outcome == PENNA_OK) text = found(:length)
        call conclude(outcome, status)
    end subroutine
end module
