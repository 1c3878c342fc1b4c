! Tuning. penna.h states the contract of each call; here pencils and operations count from 1.
module penna_tuning
    use penna_c_calls
    use penna_constants
    use penna_ffts
    use penna_grids
    use penna_halos
    use penna_handles
    use penna_layouts
    use penna_messages
    use penna_poissons
    use penna_products
    use penna_refusals
    use penna_transposes
    implicit none
    private
    public :: penna_tune, penna_plan_tune, penna_report

    integer, parameter :: LIST_LENGTH = 256, PATH_LENGTH = 4096

    !> Options that are not allocated are the default ones, as a NULL pointer is in C.
    type, public :: penna_operation
        integer(c_int) :: kind = PENNA_OPERATION_TRANSPOSE
        integer(c_int) :: type = 0
        integer(c_int) :: from = PENNA_X, to = PENNA_X
        type(penna_layout_options), allocatable :: from_layout, to_layout
        type(penna_plan_options), allocatable :: transpose
        type(penna_halo_options), allocatable :: halo
        type(penna_fft_options), allocatable :: fft
        character(LIST_LENGTH) :: backends = ""
        real(c_double) :: weight = 1
        integer(c_int) :: arrays = PENNA_ARRAYS_HEAP
        logical :: in_place = .false.
        type(penna_pointwise), allocatable :: pointwise
        type(penna_poisson_options), allocatable :: poisson
    end type

    type, public :: penna_candidate
        integer(c_int) :: ranks(2) = 0, rank_order = 0, operation = 0
        character(PENNA_NAME_LENGTH) :: backend = ""
        character(:), allocatable :: reason
        integer(c_int) :: outcome = 0, trials = 0
        real(c_double) :: seconds = 0, spread = 0
        integer(c_int64_t) :: heap_bytes = 0, workspace_bytes = 0
        integer(c_int) :: recipe = 0
    end type

    type, public :: penna_tune_options
        integer(c_int) :: rows(2) = 0, columns(2) = 0
        logical :: even_splits = .false., keep_rank_order = .false.
        integer(c_int) :: trials = 0
        logical :: exhaustive = .false.
        real(c_double) :: seconds = 0
        character(LIST_LENGTH) :: backends = ""
        character(PATH_LENGTH) :: cache = ""
    end type

    type, public :: penna_choice
        integer(c_int) :: ranks(2) = 0, rank_order = 0
        logical :: cached = .false.
        real(c_double) :: seconds = 0
        integer(c_int64_t) :: heap_bytes = 0, workspace_bytes = 0
        character(PENNA_NAME_LENGTH) :: backends(PENNA_MAX_OPERATIONS) = ""
        integer(c_int) :: recipes(PENNA_MAX_OPERATIONS) = 0
        real(c_double) :: operation_seconds(PENNA_MAX_OPERATIONS) = 0
    end type

    abstract interface
        !> Told of each candidate, on the ranks that pass it. It makes no set-up or execution call.
        subroutine penna_report(candidate)
            import :: penna_candidate
            type(penna_candidate), intent(in) :: candidate
        end subroutine
    end interface

    ! What C's structs point at, for the length of a call.
    type :: operation_parts
        type(c_layout_options) :: from_layout, to_layout
        type(c_plan_options) :: transpose
        type(c_halo_options) :: halo
        type(c_fft_options) :: fft
        type(c_pointwise) :: pointwise
        type(c_poisson_options) :: poisson
        character(:, c_char), allocatable :: source
        character(PENNA_NAME_LENGTH + 1, c_char) :: name
        character(LIST_LENGTH + 1, c_char) :: backends
    end type

    type :: option_parts
        character(LIST_LENGTH + 1, c_char) :: backends
        character(PATH_LENGTH + 1, c_char) :: cache
        procedure(penna_report), pointer, nopass :: report
    end type

contains

    subroutine translate_operation(operation, c, parts)
        type(penna_operation), intent(in), target :: operation
        type(c_operation), intent(out) :: c
        type(operation_parts), intent(out), target :: parts

        c = c_operation(size=c_sizeof(c), kind=operation%kind, type=operation%type, &
                        from=c_axis(operation%from, "from"), to=c_axis(operation%to, "to"), &
                        weight=operation%weight, arrays=operation%arrays, in_place=c_flag(operation%in_place))
        c%backends = c_string(operation%backends, parts%backends)
        if (allocated(operation%from_layout)) then
            call translate_layout_options(operation%from_layout, parts%from_layout)
            c%from_layout = c_loc(parts%from_layout)
        end if
        if (allocated(operation%to_layout)) then
            call translate_layout_options(operation%to_layout, parts%to_layout)
            c%to_layout = c_loc(parts%to_layout)
        end if
        if (allocated(operation%pointwise)) then
            call translate_pointwise(operation%pointwise, parts%pointwise, parts%source)
            c%pointwise = c_loc(parts%pointwise)
        end if

        ! These share one name, since the library refuses an operation that has more than one of them.
        if (allocated(operation%transpose)) then
            call translate_plan_options(operation%transpose, parts%transpose, parts%name)
            c%transpose = c_loc(parts%transpose)
        end if
        if (allocated(operation%halo)) then
            call translate_halo_options(operation%halo, parts%halo, parts%name)
            c%halo = c_loc(parts%halo)
        end if
        if (allocated(operation%fft)) then
            call translate_fft_options(operation%fft, parts%fft, parts%name)
            c%fft = c_loc(parts%fft)
        end if
        if (allocated(operation%poisson)) then
            call translate_poisson_options(operation%poisson, parts%poisson, parts%name)
            c%poisson = c_loc(parts%poisson)
        end if
    end subroutine

    subroutine translate_tune_options(options, report, c, parts)
        type(penna_tune_options), intent(in), optional :: options
        procedure(penna_report), optional :: report
        type(c_tune_options), intent(out) :: c
        type(option_parts), intent(out), target :: parts

        if (present(options)) then
            c = c_tune_options(rows=options%rows, columns=options%columns, trials=options%trials, &
                               even_splits=c_flag(options%even_splits), exhaustive=c_flag(options%exhaustive), &
                               keep_rank_order=c_flag(options%keep_rank_order), seconds=options%seconds)
            c%backends = c_string(options%backends, parts%backends)
            c%cache = c_string(options%cache, parts%cache)
        end if
        c%size = c_sizeof(c)
        if (present(report)) then
            parts%report => report
            c%report = c_funloc(relay)
            c%data = c_loc(parts)
        end if
    end subroutine

    subroutine relay(c, data) bind(C, name="")
        type(c_candidate), intent(in) :: c
        type(c_ptr), value :: data
        type(option_parts), pointer :: parts
        type(penna_candidate) :: candidate

        candidate = penna_candidate(ranks=c%ranks, rank_order=c%rank_order, operation=c%operation + 1, &
                                    outcome=c%outcome, trials=c%trials, seconds=c%seconds, spread=c%spread, &
                                    heap_bytes=c%heap_bytes, workspace_bytes=c%workspace_bytes, recipe=c%recipe)
        candidate%backend = string_at(c%backend)
        candidate%reason = string_at(c%reason)
        call c_f_pointer(data, parts)
        call parts%report(candidate)
    end subroutine

    type(penna_choice) function choice_of(c) result(choice)
        type(c_choice), intent(in) :: c
        integer :: i

        choice = penna_choice(c%ranks, c%rank_order, c%cached /= 0, c%seconds, c%heap_bytes, c%workspace_bytes)
        choice%recipes = c%recipes
        choice%operation_seconds = c%operation_seconds
        do i = 1, PENNA_MAX_OPERATIONS
            choice%backends(i) = string_at(c%backends(i))
        end do
    end function

    !> C's workload is the arguments `grid` and `operations`.
    subroutine penna_tune(context, grid, operations, choice, options, report, status)
        type(penna_context), intent(in) :: context
        type(penna_grid_options), intent(in), target :: grid
        type(penna_operation), intent(in), target :: operations(:)
        type(penna_choice), intent(out) :: choice
        type(penna_tune_options), intent(in), optional :: options
        procedure(penna_report), optional :: report
        integer(c_int), intent(out), optional :: status
        type(c_grid_options), target :: c_grid
        type(c_operation), target :: c_operations(PENNA_MAX_OPERATIONS)
        type(operation_parts), target :: parts(PENNA_MAX_OPERATIONS)
        type(option_parts), target :: kept
        type(c_tune_options) :: c_options
        type(c_workload) :: workload
        type(c_choice) :: chosen
        integer :: i

        call translate_grid_options(grid, c_grid)
        do i = 1, min(size(operations), PENNA_MAX_OPERATIONS) ! the library refuses more before it reads any
            call translate_operation(operations(i), c_operations(i), parts(i))
        end do
        call translate_tune_options(options, report, c_options, kept)
        workload = c_workload(c_sizeof(workload), c_loc(c_grid), c_loc(c_operations), size(operations))
        chosen%size = c_sizeof(chosen)
        call conclude(c_tune(context%handle, workload, c_options, chosen), status)
        choice = choice_of(chosen)
    end subroutine

    subroutine penna_plan_tune(plan, arrays, choice, options, report, status)
        type(penna_plan), intent(in) :: plan
        integer(c_int), intent(in) :: arrays
        type(penna_choice), intent(out), optional :: choice
        type(penna_tune_options), intent(in), optional :: options
        procedure(penna_report), optional :: report
        integer(c_int), intent(out), optional :: status
        type(option_parts), target :: kept
        type(c_tune_options) :: c_options
        type(c_choice) :: chosen

        call translate_tune_options(options, report, c_options, kept)
        chosen%size = c_sizeof(chosen)
        call conclude(c_plan_tune(plan%handle, arrays, c_options, chosen), status)
        if (present(choice)) choice = choice_of(chosen)
    end subroutine
end module
