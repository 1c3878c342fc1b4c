! Contexts. penna.h states the contract of each call.
module penna_contexts
    use penna_c_calls
    use penna_constants
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_context_create, penna_context_destroy, penna_context_query, penna_context_feature
    public :: penna_context_status, penna_context_print_profile

    type, public :: penna_context_options
        integer(c_int) :: memory = PENNA_MEMORY_HOST
        logical :: check_calls = .false.
        integer(c_int64_t) :: heap_limit = 0
        real(c_double) :: timeout = 0
        integer(c_int) :: profile = 0
    end type

    type, public :: penna_context_info
        integer(c_int) :: rank = 0, ranks = 0, memory = 0, mapped_ranks = 0
        integer(c_int64_t) :: heap_used = 0, heap_size = 0
        integer(c_int) :: first_mapped = 0, threads = 0
    end type

    type, public :: penna_feature
        character(:), allocatable :: kind
        character(:), allocatable :: name !< empty past the last feature
        character(:), allocatable :: detail
        logical :: available = .false., chosen = .false.
    end type

    interface penna_context_create
        module procedure create_on_integer, create_on_type
    end interface

contains

    subroutine create_on_integer(comm, context, options, status)
        integer(c_int), intent(in) :: comm
        type(penna_context), intent(out) :: context
        type(penna_context_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_context_options) :: c

        if (present(options)) &
            c = c_context_options(memory=options%memory, check_calls=c_flag(options%check_calls), &
                                  heap_limit=options%heap_limit, timeout=options%timeout, profile=options%profile)
        c%size = c_sizeof(c)
        call conclude(c_context_create(comm, c, context%handle), status)
    end subroutine

    subroutine create_on_type(comm, context, options, status)
        type(MPI_Comm), intent(in) :: comm
        type(penna_context), intent(out) :: context
        type(penna_context_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call create_on_integer(comm%MPI_VAL, context, options, status)
    end subroutine

    subroutine penna_context_destroy(context, status)
        type(penna_context), intent(inout) :: context
        integer(c_int), intent(out), optional :: status

        call conclude(c_context_destroy(context%handle), status)
        context = penna_context()
    end subroutine

    subroutine penna_context_query(context, info, status)
        type(penna_context), intent(in) :: context
        type(penna_context_info), intent(out) :: info
        integer(c_int), intent(out), optional :: status
        type(c_context_info) :: c

        c%size = c_sizeof(c)
        call conclude(c_context_query(context%handle, c), status)
        info = penna_context_info(c%rank, c%ranks, c%memory, c%mapped_ranks, c%heap_used, c%heap_size, &
                                  c%first_mapped, int(c%threads, c_int))
    end subroutine

    !> Features count from 1.
    subroutine penna_context_feature(context, index, feature, status)
        type(penna_context), intent(in) :: context
        integer(c_int), intent(in) :: index
        type(penna_feature), intent(out) :: feature
        integer(c_int), intent(out), optional :: status
        type(c_feature) :: c
        integer(c_int) :: number

        number = refusal("index", BELOW_ONE)
        if (index >= 1) number = index - 1
        c%size = c_sizeof(c)
        call conclude(c_context_feature(context%handle, number, c), status)
        feature%kind = string_at(c%kind)
        feature%name = string_at(c%name)
        feature%detail = string_at(c%detail)
        feature%available = c%available /= 0
        feature%chosen = c%chosen /= 0
    end subroutine

    subroutine penna_context_status(context, status)
        type(penna_context), intent(in) :: context
        integer(c_int), intent(out), optional :: status

        call conclude(c_context_status(context%handle), status)
    end subroutine

    subroutine penna_context_print_profile(context, status)
        type(penna_context), intent(in) :: context
        integer(c_int), intent(out), optional :: status

        call conclude(c_context_print_profile(context%handle), status)
    end subroutine
end module
