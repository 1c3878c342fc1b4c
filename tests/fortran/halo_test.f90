module halo_test
    use checks
    implicit none
    private
    public :: test_halos

    integer, parameter :: dims(3) = [8, 9, 7]
    logical, parameter :: periodic(3) = [.true., .false., .true.]

contains

    subroutine test_halos(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: layout

        call make_pencils(context, dims, PENNA_Y, layout, &
                          penna_layout_options([PENNA_Z, PENNA_X, PENNA_Y], [2, 1, 1], [1, 2, 3], [0, 1, 0]))
        call test_types(layout, pack(numbered(layout), .true.), pack(numbered(layout, periodic), .true.))
        call test_fields(context, layout)
        call test_choice_of_cells(context)
    end subroutine

    !> Each type through an update, a started update, and an accumulation.
    subroutine test_types(layout, given, wanted)
        type(penna_layout), intent(in) :: layout
        real(real64), intent(in) :: given(:), wanted(:)
        integer, parameter :: types(6) = [PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128, PENNA_I32, PENNA_I64]
        type(penna_plan) :: plans(6)
        real(real32), target :: f32(size(given))
        real(real64), target :: f64(size(given))
        complex(real32), target :: c64(size(given))
        complex(real64), target :: c128(size(given))
        integer(int32), target :: i32(size(given))
        integer(int64), target :: i64(size(given))
        integer :: i, totals(2)

        do i = 1, 6
            call penna_plan_halo(layout, types(i), plans(i), penna_halo_options(periodic=periodic))
        end do

        call set_all(nint(given))
        call penna_halo(plans(1), f32)
        call penna_halo(plans(2), f64)
        call penna_halo(plans(3), c64)
        call penna_halo(plans(4), c128)
        call penna_halo(plans(5), i32)
        call penna_halo(plans(6), i64)
        call check(all_hold(nint(wanted)), "an update of each type")

        call set_all(nint(given))
        call penna_halo_start(plans(1), f32)
        call penna_halo_start(plans(2), f64)
        call penna_halo_start(plans(3), c64)
        call penna_halo_start(plans(4), c128)
        call penna_halo_start(plans(5), i32)
        call penna_halo_start(plans(6), i64)
        do i = 1, 6
            call penna_halo_finish(plans(i))
        end do
        call check(all_hold(nint(wanted)), "a started update of each type")

        ! The adjoint: with ones in the cells that an update fills, the sums weigh each cell by its copies.
        call set_all(merge(1, 0, wanted > 0))
        call penna_halo_accumulate(plans(1), f32)
        call penna_halo_accumulate(plans(2), f64)
        call penna_halo_accumulate(plans(3), c64)
        call penna_halo_accumulate(plans(4), c128)
        call penna_halo_accumulate(plans(5), i32)
        call penna_halo_accumulate(plans(6), i64)
        totals = [sum(i32 * nint(given)), sum(nint(wanted), mask=wanted > 0)]
        call MPI_Allreduce(MPI_IN_PLACE, totals, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
        call check(totals(1) == totals(2) .and. all(i32 == 0 .eqv. given < 0), "an accumulation")
        call check(all_hold(i32), "an accumulation of each type")
    contains
        subroutine set_all(values)
            integer, intent(in) :: values(:)

            f32 = real(values)
            f64 = values
            c64 = cmplx(values, -values, real32)
            c128 = c64
            i32 = values
            i64 = values
        end subroutine

        logical function all_hold(values)
            integer, intent(in) :: values(:)

            all_hold = all(nint(f32) == values .and. nint(f64) == values .and. i32 == values .and. i64 == values &
                           .and. nint(c64%re) == values .and. nint(c64%im) == -values &
                           .and. nint(c128%re) == values .and. nint(c128%im) == -values)
        end function
    end subroutine

    subroutine test_fields(context, layout)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        type(penna_plan) :: plan
        type(penna_plan_info) :: info
        real(real64), pointer :: u(:, :, :)
        real(real64), allocatable, target :: v(:, :, :)

        call penna_plan_halo(layout, PENNA_F64, plan, penna_halo_options("mpi-p2p", fields=2, periodic=periodic))
        call penna_alloc(context, layout, u)
        u = numbered(layout)
        allocate (v, source=2 * u)
        call penna_halo(plan, [penna_field(u), penna_field(v)])
        call check(all(same(u, numbered(layout, periodic)) .and. same(v, 2 * u)), "an update of two fields")
        call penna_plan_query(plan, info)
        call check(info%backend == "mpi-p2p", "the halo plan's backend")
    end subroutine

    !> The options that leave cells out, seen through global bounds.
    subroutine test_choice_of_cells(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: layout
        type(penna_layout_info) :: info
        type(penna_plan) :: plan
        real(real64), pointer :: u(:, :, :)
        integer(int64) :: j, k

        call make_pencils(context, dims, PENNA_X, layout, penna_layout_options(halo_low=3, halo_high=3))
        call penna_layout_query(layout, info)
        call penna_plan_halo(layout, PENNA_F64, plan, &
                             penna_halo_options(periodic=.true., stencil=PENNA_HALO_STAR, width_low=1, width_high=2, &
                                                sides=PENNA_X_LOW + PENNA_X_HIGH + PENNA_Z_HIGH))
        call penna_alloc(context, layout, u, global=.true.)
        u = numbered(layout)
        call penna_halo(plan, u)
        j = info%start(PENNA_Y)
        k = info%start(PENNA_Z)
        call check(nint(u(0, j, k)) == 8 + 100 * j + 10000 * k, "the cell before the first is the last")
        call check(nint(u(10, j, k)) == 2 + 100 * j + 10000 * k, "the second after the last is the second")
        call check(count(u > 0) == (11 * info%extent(PENNA_Z) + 2 * 8) * info%extent(PENNA_Y), "no other is filled")
    end subroutine
end module
