! Products and convolutions. penna.h states the contract of each call.
module penna_products
    use penna_c_calls
    use penna_constants
    use penna_ffts
    use penna_fields
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_plan_product, penna_plan_convolution
    public :: translate_pointwise, translate_pointwise_call

    type, public :: penna_pointwise
        character(:), allocatable :: source !< in C, whose subscripts count from 0
        type(c_funptr) :: function = c_null_funptr !< a BIND(C) subroutine of a penna_point, in(*) and out(*)
        integer(c_int) :: type = 0
        integer(c_int) :: inputs = 1, outputs = 1
        integer(c_int) :: maxima = 0, sums = 0
        integer(c_int) :: ready_made = 0
        integer(c_int) :: orders(3) = 0
        real(c_double) :: lengths(3) = 0
    end type

    !> It is BIND(C) as the procedures are that take it beside an array: fields.f90 says why.
    type, bind(C), public :: penna_pointwise_arguments
        real(c_double) :: parameters(PENNA_MAX_PARAMETERS) = 0
        type(penna_field) :: arrays(PENNA_MAX_PARAMETERS)
        type(penna_field) :: maxima, sums
        integer(c_int), private :: code = ACCEPTED ! or the refusal of a list that did not fit
    end type

    interface penna_pointwise_arguments
        module procedure arguments_of
    end interface

contains

    !> Takes lists of any length, and plain arrays or scalars for the results.
    type(penna_pointwise_arguments) function arguments_of(parameters, arrays, maxima, sums) result(made) &
        bind(C, name="")
        real(c_double), intent(in), optional :: parameters(:)
        type(penna_field), intent(in), optional :: arrays(:)
        real(c_double), optional, target :: maxima(..), sums(..)
        !dir$ ignore_tkr (d) maxima, (d) sums

        if (present(parameters)) then
            if (size(parameters) > PENNA_MAX_PARAMETERS) made%code = refusal("parameters", TOO_MANY)
            if (made%code == ACCEPTED) made%parameters(:size(parameters)) = parameters
        end if
        if (present(arrays)) then
            if (size(arrays) > PENNA_MAX_PARAMETERS) made%code = refusal("arrays", TOO_MANY)
            if (made%code == ACCEPTED) made%arrays(:size(arrays)) = arrays
        end if
        if (present(maxima)) made%maxima = penna_field(maxima)
        if (present(sums)) made%sums = penna_field(sums)
    end function

    !> The result points at `source`.
    subroutine translate_pointwise(operation, c, source)
        type(penna_pointwise), intent(in) :: operation
        type(c_pointwise), intent(out) :: c
        character(:, c_char), allocatable, intent(out), target :: source

        c = c_pointwise(size=c_sizeof(c), function=operation%function, type=operation%type, &
                        inputs=operation%inputs, outputs=operation%outputs, maxima=operation%maxima, &
                        sums=operation%sums, ready_made=operation%ready_made, orders=operation%orders, &
                        lengths=operation%lengths)
        if (.not. allocated(operation%source)) return
        allocate (character(len(operation%source) + 1, c_char) :: source)
        c%source = c_string(operation%source, source)
    end subroutine

    !> Notes what a call must bring: arrays of that layout and type, in and out, and how many of everything.
    subroutine describe_call(plan, layout, type, operation, options)
        type(penna_plan), intent(inout) :: plan
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: type
        type(c_pointwise), intent(in) :: operation
        type(c_fft_options), intent(in) :: options
        integer(c_int) :: sets

        call describe_arrays(plan, NEAR_END, layout, type)
        call describe_arrays(plan, FAR_END, layout, type)
        sets = max(options%fields, 1)
        call describe_counts(plan, call_counts(sets * max(operation%inputs, 1), sets * max(operation%outputs, 1), &
                                               operation%maxima, operation%sums))
    end subroutine

    subroutine penna_plan_product(grid, type, operation, plan, options, status)
        type(penna_layout), intent(in) :: grid
        integer(c_int), intent(in) :: type
        type(penna_pointwise), intent(in) :: operation
        type(penna_plan), intent(out) :: plan
        type(penna_fft_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_pointwise) :: pointwise
        type(c_fft_options) :: c
        character(:, c_char), allocatable, target :: source
        character(PENNA_NAME_LENGTH + 1, c_char), target :: name
        type(penna_layout) :: spectrum
        type(penna_fft_info) :: info

        call translate_pointwise(operation, pointwise, source)
        call translate_fft_options(options, c, name)
        call conclude(c_plan_product(grid%handle, type, pointwise, c, plan%handle), status)
        if (.not. c_associated(plan%handle)) return
        call penna_fft_layout(plan, spectrum)
        call penna_fft_query(plan, info)
        call describe_call(plan, spectrum, info%spectrum_type, pointwise, c)
    end subroutine

    subroutine penna_plan_convolution(grid, type, operation, plan, options, status)
        type(penna_layout), intent(in) :: grid
        integer(c_int), intent(in) :: type
        type(penna_pointwise), intent(in) :: operation
        type(penna_plan), intent(out) :: plan
        type(penna_fft_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_pointwise) :: pointwise
        type(c_fft_options) :: c
        character(:, c_char), allocatable, target :: source
        character(PENNA_NAME_LENGTH + 1, c_char), target :: name
        type(penna_layout) :: spectrum
        type(penna_fft_info) :: info

        call translate_pointwise(operation, pointwise, source)
        call translate_fft_options(options, c, name)
        call conclude(c_plan_convolution(grid%handle, type, pointwise, c, plan%handle), status)
        if (.not. c_associated(plan%handle)) return
        call describe_call(plan, grid, type, pointwise, c)
        call penna_fft_layout(plan, spectrum)
        call penna_fft_query(plan, info)
        select case (operation%ready_made)
        case (PENNA_MULTIPLY)
            call describe_arrays(plan, FACTOR, spectrum, info%spectrum_type)
        case (PENNA_MULTIPLY_REAL)
            call describe_arrays(plan, FACTOR, spectrum, &
                                 merge(PENNA_F32, PENNA_F64, any(type == [PENNA_F32, PENNA_C64])))
        end select
    end subroutine

    !> Lists the inputs or the outputs, which must be as many as `expected` unless that is 0. The result is
    !> ACCEPTED, or a refusal.
    integer(c_int) function list_operand(plan, fields, name, expected, addresses) result(code)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: fields(:)
        character(*), intent(in) :: name
        integer(c_int), intent(in) :: expected
        type(c_ptr), intent(out) :: addresses(PENNA_MAX_FIELDS)

        code = refusal(name, WRONG_COUNT)
        if (size(fields) > PENNA_MAX_FIELDS .or. (expected > 0 .and. size(fields) /= expected)) return
        code = min(list_addresses(plan, NEAR_END, fields, name, addresses, fields(:0)), ACCEPTED)
        addresses(size(fields) + 1:) = c_null_ptr ! which a plan that C made may read
    end function

    !> Lists the solver's own arrays. Only a ready-made operation says what one must be, besides contiguous.
    integer(c_int) function list_own_arrays(plan, arrays, addresses) result(code)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(PENNA_MAX_PARAMETERS)
        type(c_ptr), intent(inout) :: addresses(PENNA_MAX_PARAMETERS)
        type(c_ptr) :: listed(PENNA_MAX_FIELDS)
        integer :: last

        last = findloc(is_given(arrays), .true., dim=1, back=.true.)
        code = min(list_addresses(plan, FACTOR, arrays(:last), "arrays", listed, arrays(:0)), ACCEPTED)
        if (code == ACCEPTED) addresses(:last) = listed(:last)
    end function

    !> Finds where so many maxima or sums go.
    integer(c_int) function place_results(field, name, count, address) result(code)
        type(penna_field), intent(in) :: field
        character(*), intent(in) :: name
        integer(c_int), intent(in) :: count
        type(c_ptr), intent(out) :: address
        type(span) :: memory

        address = c_null_ptr
        code = ACCEPTED
        if (count == 0 .and. .not. is_given(field)) return
        memory = span_of(field, name)
        address = memory%address
        code = memory%code
        if (code == refusal(name, UNSIZED)) code = ACCEPTED
        if (memory%type /= PENNA_F64 .or. (memory%count >= 0 .and. memory%count < count)) &
            code = refusal(name, NO_RESULTS)
    end function

    integer(c_int) function translate_arguments(plan, arguments, c) result(code)
        type(penna_plan), intent(in) :: plan
        type(penna_pointwise_arguments), intent(in) :: arguments
        type(c_pointwise_arguments), intent(inout) :: c
        type(call_counts) :: counts

        counts = counts_of(plan)
        c%parameters = arguments%parameters
        code = arguments%code
        if (code == ACCEPTED) code = list_own_arrays(plan, arguments%arrays, c%arrays)
        if (code == ACCEPTED) code = place_results(arguments%maxima, "maxima", counts%maxima, c%maxima)
        if (code == ACCEPTED) code = place_results(arguments%sums, "sums", counts%sums, c%sums)
    end function

    !> Checks a call's arguments, and makes C's of them. If one is wrong, `c` carries the refusal.
    subroutine translate_pointwise_call(plan, in, out, arguments, inputs, outputs, c)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:), out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        type(c_ptr), intent(out) :: inputs(PENNA_MAX_FIELDS), outputs(PENNA_MAX_FIELDS)
        type(c_pointwise_arguments), intent(out) :: c
        type(penna_pointwise_arguments) :: none
        type(call_counts) :: counts
        integer(c_int) :: code

        c%size = c_sizeof(c)
        counts = counts_of(plan)
        code = list_operand(plan, in, "in", counts%inputs, inputs)
        if (code == ACCEPTED) code = list_operand(plan, out, "out", counts%outputs, outputs)
        if (code == ACCEPTED) then
            if (present(arguments)) then
                code = translate_arguments(plan, arguments, c)
            else
                code = translate_arguments(plan, none, c)
            end if
        end if
        if (code /= ACCEPTED) c = refusing_arguments(code)
    end subroutine
end module
