module list_test
    use checks
    implicit none
    private
    public :: test_lists

contains

    subroutine test_lists(context)
        type(penna_context), intent(in) :: context

        call test_pulses(context)
        call test_particles(context)
        call test_halo_components(context)
    end subroutine

    !> Each rank sends its second cell to the next, and then needs the next one's first ghost, which is that cell.
    subroutine test_pulses(context)
        type(penna_context), intent(in) :: context
        type(penna_plan) :: plan
        type(penna_list) :: lists(2)
        real(real64), target :: x(3, 9), short(3, 3), turned(9, 3)
        integer :: ghosts(2), status, i

        lists(1) = penna_list([modulo(me + 1, ranks)], [2_int64], reshape([0d0, 0d0, 0.5d0], [3, 1]))
        lists(2) = penna_list([modulo(me + 1, ranks)], [3_int64], needs=.true.)
        call penna_plan_scatter(context, PENNA_F64, plan, penna_scatter_options(components=3))
        call penna_scatter_set_lists(plan, 2, lists, ghosts)
        call check(all(ghosts == 1), "each pulse brings one ghost")

        x = poison
        x(:, :2) = reshape([(10 * me + i, i=1, 6)], [3, 2])
        call penna_scatter(plan, x)
        call check(all(same(x(:, 3), 10 * modulo(me - 1, ranks) + [4d0, 5d0, 6.5d0])), "a ghost is shifted")
        call check(all(same(x(:, 4), 10 * me + [4d0, 5d0, 6.5d0])), "a ghost is forwarded")
        call check(all(same(x(:, 5:), poison)), "the rest of the array is left alone")

        x = 1
        call penna_scatter_accumulate_start(plan, x)
        call penna_scatter_accumulate_finish(plan)
        call check(all(same(x(1, :5), [1d0, 3d0, 0d0, 0d0, 1d0])), "ghosts are added to their cell")

        call penna_scatter(plan, short, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "array is smaller than its layout")
        call penna_scatter(plan, turned, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "array does not have the shape of its layout")
        call penna_context_synchronize(context, status=status)
        if (me == ranks - 1) lists(2)%indices = [4]
        call penna_scatter_set_lists(plan, 2, lists, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, &
                           "indices(1) is outside rank 0's array, which has 3 cells before this pulse")
        if (me == ranks - 1) lists(2)%indices = [1, 2]
        call penna_scatter_set_lists(plan, 2, lists, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, &
                           "lists(2) does not have one index, and any three shifts, for each rank")
    end subroutine

    !> Each rank has a unit slab, and its two particles lie in the next.
    subroutine test_particles(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: layout
        type(penna_domain) :: domain
        type(penna_list) :: list
        real(real64), target :: x(3, 2 * ranks)
        integer(int32), target :: tags(2 * ranks)
        integer :: count, needed, most_needed, owner, status

        call penna_layout_brick(context, [1, 1, ranks], [1, 1, me + 1], [1, 1, 1], layout)
        call penna_domain_create(layout, PENNA_F64, domain, penna_domain_options(periodic=[.false., .false., .true.]))
        call penna_domain_owner(domain, [0d0, 0d0, -0.5d0], owner)
        call check(owner == ranks - 1, "a position is wrapped to find its owner")

        count = 2
        x(:, :2) = reshape([0.5d0, 0.5d0, me + 1.5d0, 0.5d0, 0.5d0, me + 1.875d0], [3, 2])
        tags(:2) = [10 * me, 10 * me + 1]
        call penna_migrate(domain, [penna_field(x), penna_field(tags)], count)
        call check(count == 2 .and. all(same(x(3, :2), me + [0.5d0, 0.875d0])), "particles reach their owner")
        call check(all(tags(:2) == 10 * modulo(me - 1, ranks) + [0, 1]), "their attributes follow")

        call penna_list_ghosts(domain, [penna_field(x)], count, 0.25d0, list)
        call check(size(list%ranks) == 1, "one particle is near an edge")
        call check(list%ranks(1) == modulo(me + 1, ranks) .and. list%indices(1) == 2, "it goes to the next rank")
        call check(same(list%shifts(3, 1), merge(-1d0 * ranks, 0d0, me == ranks - 1)), "across the edge it is shifted")

        call penna_migrate(domain, [penna_field(x(:2, :)), penna_field(tags)], count, status=status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "arrays(1) is not contiguous")
        x(3, :2) = 0.5d0
        call penna_migrate(domain, [penna_field(x), penna_field(tags(:2))], count, needed, most_needed, status=status)
        call check((status == PENNA_OK) .eqv. (ranks == 1), "the shortest array is the capacity")
        call check(count == 2 .and. most_needed == merge(2 * ranks, 0, ranks > 1), "the most room that is needed is given")
        call check(needed == min(most_needed, merge(2 * ranks, 2, me == 0)), "so is this rank's")
        call penna_domain_destroy(domain)
    end subroutine

    subroutine test_halo_components(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: layout
        type(penna_plan) :: plan
        real(real64), target :: u(2, 1, 1, 0:3)

        call penna_layout_brick(context, [1, 1, 2 * ranks], [1, 1, 2 * me + 1], [1, 1, 2], layout, &
                                penna_layout_options(halo_low=[0, 0, 1], halo_high=[0, 0, 1]))
        call penna_plan_halo(layout, PENNA_F64, plan, penna_halo_options(periodic=.true., components=2, accumulates=.true.))
        u(1, :, :, :) = 1
        u(2, :, :, :) = 3
        call penna_halo_accumulate_start(plan, u)
        call penna_halo_accumulate_finish(plan)
        call check(all(same(pack(u, .true.), [0d0, 0d0, 2d0, 6d0, 2d0, 6d0, 0d0, 0d0])), "each component is summed")
    end subroutine
end module
