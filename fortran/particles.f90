! Domains and their particles. penna.h states the contract of each call. An array's last index is the particle's.
module penna_domains
    use penna_c_calls
    use penna_constants
    use penna_fields
    use penna_handles
    use penna_lists
    use penna_messages
    use penna_refusals
    use penna_streams
    implicit none
    private
    public :: penna_domain_create, penna_domain_destroy, penna_domain_owner, penna_migrate, penna_list_ghosts

    type, public :: penna_domain_options
        real(c_double) :: origin(3) = 0, lengths(3) = 0
        logical :: periodic(3) = .false.
        integer(c_int) :: components = 3
    end type

    !> What a c_particles points at.
    type :: array_list
        type(c_ptr) :: addresses(PENNA_MAX_FIELDS)
        integer(c_int64_t) :: bytes(PENNA_MAX_FIELDS)
    end type

    interface penna_migrate
        module procedure migrate_32, migrate_64
    end interface

    interface penna_list_ghosts
        module procedure list_ghosts_32, list_ghosts_64
    end interface

contains

    subroutine penna_domain_create(layout, type, domain, options, status)
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: type
        type(penna_domain), intent(out) :: domain
        type(penna_domain_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_domain_options) :: c

        if (present(options)) c = c_domain_options(origin=options%origin, lengths=options%lengths, &
                                                   periodic=c_flag(options%periodic), components=options%components)
        c%size = c_sizeof(c)
        call conclude(c_domain_create(layout%handle, type, c, domain%handle), status)
    end subroutine

    subroutine penna_domain_destroy(domain, status)
        type(penna_domain), intent(inout) :: domain
        integer(c_int), intent(out), optional :: status
        integer(c_int) :: outcome

        outcome = c_domain_destroy(domain%handle)
        if (released(outcome)) domain = penna_domain()
        call conclude(outcome, status)
    end subroutine

    subroutine penna_domain_owner(domain, position, rank, status)
        type(penna_domain), intent(in) :: domain
        real(c_double), intent(in) :: position(3)
        integer(c_int), intent(out) :: rank
        integer(c_int), intent(out), optional :: status

        rank = -1
        call conclude(c_domain_owner(domain%handle, position, rank), status)
    end subroutine

    !> The capacity is that of the shortest array.
    subroutine translate_particles(arrays, count, list, c)
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int64_t), intent(in) :: count
        type(array_list), intent(out), target :: list
        type(c_particles), intent(out) :: c
        type(span) :: memory
        integer :: i

        c = c_particles(size=c_sizeof(c), count=count, fields=size(arrays), arrays=c_loc(list%addresses), &
                        bytes=c_loc(list%bytes))
        c%capacity = max(0_c_int64_t, min(minval(last_extent(arrays)), int(huge(0_c_int32_t), c_int64_t)))
        do i = min(size(arrays), PENNA_MAX_FIELDS), 1, -1
            memory = span_of(arrays(i), "arrays")
            list%addresses(i) = memory%address
            list%bytes(i) = item_bytes(arrays(i))
            if (memory%code /= ACCEPTED) c%fields = memory%code - i
        end do
    end subroutine

    subroutine migrate_64(domain, arrays, count, needed, most_needed, stream, status)
        type(penna_domain), intent(in) :: domain
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int64_t), intent(inout) :: count
        integer(c_int64_t), intent(out), optional :: needed, most_needed
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(array_list), target :: list
        type(c_particles) :: c

        call translate_particles(arrays, count, list, c)
        call conclude(c_migrate(domain%handle, c, c_stream(stream)), status)
        count = c%count
        if (present(needed)) needed = c%needed
        if (present(most_needed)) most_needed = c%most_needed
    end subroutine

    subroutine migrate_32(domain, arrays, count, needed, most_needed, stream, status)
        type(penna_domain), intent(in) :: domain
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int32_t), intent(inout) :: count
        integer(c_int32_t), intent(out), optional :: needed, most_needed
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        integer(c_int64_t) :: wide, needs(2)

        wide = count
        call migrate_64(domain, arrays, wide, needs(1), needs(2), stream, status)
        count = int(wide, c_int32_t)
        needs = min(needs, int(huge(count), c_int64_t))
        if (present(needed)) needed = int(needs(1), c_int32_t)
        if (present(most_needed)) most_needed = int(needs(2), c_int32_t)
    end subroutine

    subroutine list_ghosts_64(domain, arrays, count, cutoff, list, stream, status)
        type(penna_domain), intent(in) :: domain
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int64_t), intent(in) :: count
        real(c_double), intent(in) :: cutoff
        type(penna_list), intent(out) :: list
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(array_list), target :: addresses
        type(c_particles) :: particles
        type(c_list) :: c
        integer(c_int32_t), pointer :: ranks(:)
        integer(c_int64_t), pointer :: indices(:)
        real(c_double), pointer :: shifts(:, :)

        call translate_particles(arrays, count, addresses, particles)
        c%size = c_sizeof(c)
        call conclude(c_list_ghosts(domain%handle, particles, cutoff, c, c_stream(stream)), status)
        if (.not. c_associated(c%ranks)) return
        call c_f_pointer(c%ranks, ranks, [c%count])
        call c_f_pointer(c%indices, indices, [c%count])
        call c_f_pointer(c%shifts, shifts, [3_c_int64_t, c%count])
        list%ranks = ranks
        list%indices = indices + 1
        list%shifts = shifts
    end subroutine

    subroutine list_ghosts_32(domain, arrays, count, cutoff, list, stream, status)
        type(penna_domain), intent(in) :: domain
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int32_t), intent(in) :: count
        real(c_double), intent(in) :: cutoff
        type(penna_list), intent(out) :: list
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call list_ghosts_64(domain, arrays, int(count, c_int64_t), cutoff, list, stream, status)
    end subroutine
end module
