! Strings to and from C, and what becomes of a status.
module penna_messages
    use, intrinsic :: iso_fortran_env, only: error_unit, output_unit
    use penna_c_calls
    use penna_constants
    use penna_refusals, only: explain
    implicit none
    private
    public :: penna_status_name, penna_error_message, penna_version
    public :: conclude, string_at, c_string, c_flag

contains

    !> The name of a status, such as "PENNA_NO_MEMORY".
    function penna_status_name(status) result(name)
        integer(c_int), intent(in) :: status
        character(:), allocatable :: name

        name = string_at(c_status_name(status))
    end function

    !> Why this thread's last failed call failed.
    function penna_error_message() result(message)
        character(:), allocatable :: message

        message = string_at(c_error_message())
        call explain(message)
        call count_from_one(message)
    end function

    !> The version of the library in use, as "major.minor.patch".
    function penna_version() result(version)
        character(:), allocatable :: version

        version = string_at(c_version())
    end function

    !> Hands the outcome of a call to the caller's status. If there is none, a failure stops the program.
    subroutine conclude(outcome, status)
        integer(c_int), intent(in) :: outcome
        integer(c_int), intent(out), optional :: status
        character(:), allocatable :: line

        if (present(status)) status = outcome
        if (present(status) .or. outcome == PENNA_OK) return
        line = "penna: "//penna_error_message()//" ("//penna_status_name(outcome)//")"
        flush (output_unit)
        write (error_unit, "(a)") line
        flush (error_unit)
        call c_abort()
        error stop 1
    end subroutine

    !> Turns each subscript such as [0] into (1), except in what a compiler says of an operation's source.
    subroutine count_from_one(message)
        character(:), allocatable, intent(inout) :: message
        character(12) :: subscript
        integer :: last, left, digits, number

        last = index(message, "the operation does not compile")
        if (last == 0) last = len(message)
        do left = last, 1, -1
            if (message(left:left) /= "[") cycle
            digits = verify(message(left + 1:), "0123456789") - 1
            if (digits < 1 .or. digits > 9) cycle
            if (message(left + digits + 1:left + digits + 1) /= "]") cycle
            read (message(left + 1:left + digits), *) number
            write (subscript, "('(', i0, ')')") number + 1
            message = message(:left - 1)//trim(subscript)//message(left + digits + 2:)
        end do
    end subroutine

    !> A copy of C's string, which is empty for NULL.
    function string_at(address) result(string)
        type(c_ptr), intent(in) :: address
        character(:), allocatable :: string
        character(kind=c_char), pointer :: letters(:)
        integer :: length

        string = ""
        if (.not. c_associated(address)) return
        call c_f_pointer(address, letters, [huge(length)])
        length = 0
        do while (letters(length + 1) /= c_null_char)
            length = length + 1
        end do
        string = transfer(letters(:length), repeat(" ", length))
    end function

    !> The text as C's string, kept in a buffer that is longer by one; or NULL, if it is blank.
    type(c_ptr) function c_string(text, buffer)
        character(*), intent(in) :: text
        character(*, c_char), intent(out), target :: buffer

        buffer = trim(text)//c_null_char
        c_string = c_null_ptr
        if (text /= "") c_string = c_loc(buffer)
    end function

    elemental integer(c_int32_t) function c_flag(flag)
        logical, intent(in) :: flag

        c_flag = merge(1, 0, flag)
    end function
end module
