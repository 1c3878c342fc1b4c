! Mistakes that only Fortran can see, such as a section that is not contiguous.
!
! A rank that finds one may not just return, since its peers would wait for it. It makes a call all the same,
! with a code in place of some integer. The library refuses that like any wrong argument, and its message,
! which quotes the value, reaches the other ranks by the usual ways. On each, explain() puts the words back.
module penna_refusals
    use penna_c_calls
    implicit none
    private
    public :: refusal, refuse_set_up, refusing_arguments, explain, c_axis

    integer(c_int), parameter, public :: ACCEPTED = 0

    ! What is wrong.
    enum, bind(C)
        enumerator :: SCATTERED = 1, TOO_SMALL, WRONG_TYPE, UNSIZED, UNPAIRED, NO_AXIS, NO_ORDER, BELOW_ONE
        enumerator :: OUTSIDE, WRONG_LENGTH, NOT_MADE, NO_NUMBER, WRONG_SHAPE, WRONG_COUNT, TOO_MANY, NO_RESULTS
        enumerator :: UNLIKE_RANKS, NOT_RESULTS, NOT_ROWS, NOT_LINES
    end enum
    public :: SCATTERED, TOO_SMALL, WRONG_TYPE, UNSIZED, UNPAIRED, NO_AXIS, NO_ORDER, BELOW_ONE
    public :: OUTSIDE, WRONG_LENGTH, NOT_MADE, NO_NUMBER, WRONG_SHAPE, WRONG_COUNT, TOO_MANY, NO_RESULTS
    public :: UNLIKE_RANKS, NOT_RESULTS, NOT_ROWS, NOT_LINES
    character(*), parameter :: faults(*) = [character(64) :: &
        "is not contiguous", &
        "is smaller than its layout", &
        "is not of the plan's type", &
        "has an assumed size, or a count or type that gives it none", &
        "does not have as many fields as in", &
        "must be PENNA_X, PENNA_Y or PENNA_Z, which are 1, 2 and 3", &
        "must name each of the axes 1, 2 and 3 once", &
        "must be at least 1", &
        "is not within 1 to dims", &
        "must have one entry for each row or column in ranks", &
        "has not been made", &
        "is not an integer, real or complex number of 32 or 64 bits", &
        "does not have the shape of its layout", &
        "does not have as many arrays as the plan was made for", &
        "has more than PENNA_MAX_PARAMETERS entries", &
        "must have a real64 for each that the operation feeds", &
        "does not have one index, and any three shifts, for each rank", &
        "must have a real64 for each field and each index that is left", &
        "must have one number for each cell of a whole line", &
        "must have the shape of this rank's interior, less the axis"]

    ! What it is wrong with.
    character(*), parameter :: subjects(*) = [character(16) :: &
        "in", "out", "arrays", "array", "values", "workspace", "axis", "pencil", "from", "to", "order", &
        "index", "cell", "the brick", "x_over_rows", "y_over_rows", "y_over_columns", "z_over_columns", &
        "value", "parameters", "maxima", "sums", "rows", "start", "first", "lists", "results", "lower", &
        "diagonal", "upper", "lower_array", "diagonal_array", "upper_array", "shifts", "layout"]

    ! A code is -197, two digits for the subject, two for the fault, and three for the field. In the size of a
    ! struct it has no sign.
    character(*), parameter :: marks(*) = [character(32) :: &
        " is -197", "penna_pointwise_arguments is 197", "penna_coefficients is 197"]
    integer(c_int), parameter :: base = 1970000000

contains

    !> The code for a fault in the argument of that name, or in one field of it.
    pure integer(c_int) function refusal(subject, fault, field)
        character(*), intent(in) :: subject
        integer(c_int), intent(in) :: fault
        integer, intent(in), optional :: field
        integer :: number

        do number = 1, size(subjects) - 1
            if (subjects(number) == subject) exit
        end do
        refusal = -(base + 100000 * number + 1000 * fault)
        if (present(field)) refusal = refusal - field
    end function

    !> An axis as C counts it, or a code.
    pure integer(c_int) function c_axis(axis, name)
        integer(c_int), intent(in) :: axis
        character(*), intent(in) :: name

        c_axis = refusal(name, NO_AXIS)
        if (axis >= 1 .and. axis <= 3) c_axis = axis - 1
    end function

    !> Stands in for a set-up call that has no integer to carry the code. One rank's failure fails whichever
    !> set-up call the others are in.
    integer(c_int) function refuse_set_up(context, code)
        type(c_ptr), intent(in) :: context
        integer(c_int), intent(in) :: code
        type(c_grid_options) :: options
        type(c_ptr) :: grid

        options = c_grid_options(size=c_sizeof(options), dims=1, reserved=code)
        refuse_set_up = c_grid_create(context, options, grid)
    end function

    !> For a product or a convolution, whose call has no integer to carry the code. No struct is so large.
    pure type(c_pointwise_arguments) function refusing_arguments(code)
        integer(c_int), intent(in) :: code

        refusing_arguments = c_pointwise_arguments(size=-code)
    end function

    !> Puts words in place of the clause that quotes a code, if the message has one.
    subroutine explain(message)
        character(:), allocatable, intent(inout) :: message
        character(8) :: subscript
        integer :: which, at, digits, subject, fault, field, failure

        do which = 1, size(marks)
            at = index(message, trim(marks(which)))
            digits = at + len_trim(marks(which))
            if (at > 0) exit
        end do
        if (at == 0) return
        read (message(digits:), "(2i2, i3)", iostat=failure) subject, fault, field
        if (failure /= 0) return
        if (subject < 1 .or. subject > size(subjects) .or. fault < 1 .or. fault > size(faults)) return

        subscript = ""
        if (field > 0) write (subscript, "('(', i0, ')')") field
        at = index(message(:at), ": ", back=.true.)
        message = message(:merge(at + 1, 0, at > 0))//trim(subjects(subject))//trim(subscript)//" "// &
                  trim(faults(fault))
    end subroutine
end module
