! An array as the library takes it: an address, and what Fortran knows about the array.
!
! Every procedure that takes an array is BIND(C), without a name. That makes gfortran pass a section such as
! cells%u as it lies, where it can be refused; to other procedures it passes a copy. The directive beside each
! lets CUDA Fortran pass a device array, and is a comment to other compilers.
module penna_fields
    use penna_c_calls
    use penna_constants
    use penna_contiguity
    use penna_handles
    use penna_refusals
    implicit none
    private
    public :: is_given, span_of, last_extent, item_bytes, shape_is_refused, list_addresses, list_arrays, list_both_ends

    integer, parameter :: MOST_RANKS = 7 ! that are noted

    type, bind(C), public :: penna_field
        private
        type(c_ptr) :: address = c_null_ptr
        integer(c_int64_t) :: count = 0 ! negative if it is not known
        integer(c_int) :: type = 0
        logical(c_bool) :: contiguous = .true.
        integer(c_int) :: rank = 0
        integer(c_int64_t) :: extents(MOST_RANKS) = 0
    end type

    !> A field for the calls that have no layout to say how much of it they take.
    type, public :: span
        type(c_ptr) :: address
        integer(c_int64_t) :: count
        integer(c_size_t) :: bytes
        integer(c_int) :: type
        integer(c_int) :: code !< ACCEPTED, or a refusal
    end type

    interface penna_field
        module procedure field_f32, field_f64, field_c64, field_c128, field_i32, field_i64, field_at
    end interface

contains

    !> Memory that is known by its address alone: so many cells of a type such as PENNA_F64.
    type(penna_field) function field_at(address, type, count) result(field)
        type(c_ptr), intent(in) :: address
        integer(c_int), intent(in) :: type
        integer(c_int64_t), intent(in) :: count

        field%address = address
        field%type = type
        field%count = count
    end function

    type(penna_field) function field_of(array, type) result(field)
        type(*), intent(in), target :: array(..)
        integer(c_int), intent(in) :: type

        field = field_at(c_loc(array), type, size(array, kind=c_int64_t))
        field%contiguous = is_dense(array)
        if (rank(array) > MOST_RANKS) return
        field%rank = rank(array)
        field%extents(:field%rank) = shape(array, kind=c_int64_t)
    end function

    type(penna_field) function field_f32(array) bind(C, name="")
        real(c_float), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array

        field_f32 = field_of(array, PENNA_F32)
    end function

    type(penna_field) function field_f64(array) bind(C, name="")
        real(c_double), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array

        field_f64 = field_of(array, PENNA_F64)
    end function

    type(penna_field) function field_c64(array) bind(C, name="")
        complex(c_float), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array

        field_c64 = field_of(array, PENNA_C64)
    end function

    type(penna_field) function field_c128(array) bind(C, name="")
        complex(c_double), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array

        field_c128 = field_of(array, PENNA_C128)
    end function

    type(penna_field) function field_i32(array) bind(C, name="")
        integer(c_int32_t), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array

        field_i32 = field_of(array, PENNA_I32)
    end function

    type(penna_field) function field_i64(array) bind(C, name="")
        integer(c_int64_t), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array

        field_i64 = field_of(array, PENNA_I64)
    end function

    !> Whether the field has been made of anything.
    elemental logical function is_given(field)
        type(penna_field), intent(in) :: field

        is_given = field%type /= 0 .or. c_associated(field%address)
    end function

    !> Or -1, if they are not known.
    integer(c_int64_t) function bytes_in(field)
        type(penna_field), intent(in) :: field
        integer(c_int64_t) :: cell

        cell = penna_type_size(field%type)
        bytes_in = -1
        if (cell > 0 .and. field%count >= 0) bytes_in = min(field%count, huge(cell) / cell) * cell
    end function

    type(span) function span_of(field, name)
        type(penna_field), intent(in) :: field
        character(*), intent(in) :: name

        span_of = span(field%address, field%count, bytes_in(field), field%type, ACCEPTED)
        if (span_of%bytes < 0) span_of%code = refusal(name, UNSIZED)
        if (.not. field%contiguous) span_of%code = refusal(name, SCATTERED)
    end function

    !> Or the count, of a field that has no shape.
    elemental integer(c_int64_t) function last_extent(field)
        type(penna_field), intent(in) :: field

        last_extent = field%count
        if (field%rank > 0) last_extent = field%extents(field%rank)
    end function

    !> The bytes for each index along that last dimension.
    integer(c_int64_t) function item_bytes(field)
        type(penna_field), intent(in) :: field

        item_bytes = penna_type_size(field%type) * product(field%extents(:field%rank - 1))
    end function

    logical function has_shape(field, layout)
        type(penna_field), intent(in) :: field
        integer(c_int64_t), intent(in) :: layout(4)

        if (layout(4) == ANY_LENGTH) then
            has_shape = item_bytes(field) == layout(1)
            if (field%rank <= 1) has_shape = .true.
        else
            has_shape = c_shape_fits(field%rank, [penna_type_size(field%type), field%extents], layout)
        end if
    end function

    !> Warns if the field has another shape than the layout, and says whether that is an error.
    logical function shape_is_refused(field, name, layout) result(refused)
        type(penna_field), intent(in) :: field
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in) :: layout(4)

        refused = .not. has_shape(field, layout)
        if (refused .and. layout(4) /= ANY_LENGTH) &
            refused = c_shape_complain(trim(name)//c_null_char, field%rank, [0_c_int64_t, field%extents], layout)
    end function

    !> Lists the arrays of one side of a plan. The result is C's `fields`: how many they are, or a refusal.
    !> An array that is its own partner at the other end may have the shape of either.
    integer(c_int) function list_addresses(plan, side, fields, name, addresses, partners) result(count)
        type(penna_plan), intent(in) :: plan
        integer, intent(in) :: side
        type(penna_field), intent(in) :: fields(:)
        character(*), intent(in) :: name
        type(c_ptr), intent(out) :: addresses(PENNA_MAX_FIELDS)
        type(penna_field), intent(in) :: partners(:)
        integer(c_int) :: fault
        logical :: suits_other_end
        integer :: i

        count = size(fields)
        if (count > PENNA_MAX_FIELDS) return ! which the library refuses before it reads the list
        do i = 1, size(fields)
            addresses(i) = fields(i)%address
            fault = fault_against(plan, side, fields(i)%type, bytes_in(fields(i)))
            if (.not. fields(i)%contiguous) fault = SCATTERED
            suits_other_end = .false.
            if (i <= size(partners)) suits_other_end = c_associated(fields(i)%address, partners(i)%address)
            if (suits_other_end) suits_other_end = has_shape(fields(i), shape_at(plan, NEAR_END + FAR_END - side))
            if (fault == ACCEPTED .and. .not. suits_other_end) then
                if (shape_is_refused(fields(i), name, shape_at(plan, side))) fault = WRONG_SHAPE
            end if
            if (fault /= ACCEPTED) then
                count = refusal(name, fault, merge(i, 0, size(fields) > 1))
                return
            end if
        end do
    end function

    !> For a call that has one list.
    integer(c_int) function list_arrays(plan, side, arrays, addresses) result(count)
        type(penna_plan), intent(in) :: plan
        integer, intent(in) :: side
        type(penna_field), intent(in) :: arrays(:)
        type(c_ptr), intent(out) :: addresses(PENNA_MAX_FIELDS)

        count = list_addresses(plan, side, arrays, merge("array ", "arrays", size(arrays) == 1), addresses, arrays(:0))
    end function

    !> For a call that reads at that end, and writes at the other.
    integer(c_int) function list_both_ends(plan, side, in, out, inputs, outputs) result(count)
        type(penna_plan), intent(in) :: plan
        integer, intent(in) :: side
        type(penna_field), intent(in) :: in(:), out(:)
        type(c_ptr), intent(out) :: inputs(PENNA_MAX_FIELDS), outputs(PENNA_MAX_FIELDS)

        count = list_addresses(plan, side, in, "in", inputs, out)
        if (count < 0) return
        count = list_addresses(plan, NEAR_END + FAR_END - side, out, "out", outputs, in)
        if (size(out) /= size(in)) count = refusal("out", UNPAIRED)
    end function
end module
