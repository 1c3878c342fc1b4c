module transpose_test
    use checks
    implicit none
    private
    public :: test_transposes

    integer, parameter :: dims(3) = [9, 7, 10]

contains

    subroutine test_transposes(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: x, y, z

        call make_pencils(context, dims, PENNA_X, x, penna_layout_options(halo_low=[1, 0, 2], padding=[me, 0, 0]))
        call make_pencils(context, dims, PENNA_Y, y, penna_layout_options([PENNA_Y, PENNA_Z, PENNA_X]))
        call make_pencils(context, dims, PENNA_Z, z, penna_layout_options([PENNA_Z, PENNA_X, PENNA_Y], halo_high=1))
        call test_types(x, y, numbered(x), numbered(y), .false.)
        call test_types(y, z, numbered(y), numbered(z), .true.)
        call test_fields(context, x, z, "pgas", PENNA_ROUTE_DIRECT)
        call test_fields(context, y, x, "mpi-p2p", PENNA_ROUTE_MESSAGES)
        call test_components(x, y, numbered(x), numbered(y))
        call test_in_place(context, x, y, numbered(x), numbered(y))
        call test_wire(x, y, numbered(x), numbered(y))
    end subroutine

    !> Each type, in one call or `split` into a start and a finish.
    subroutine test_types(from, to, given, wanted, split)
        type(penna_layout), intent(in) :: from, to
        real(real64), intent(in) :: given(:, :, :), wanted(:, :, :)
        logical, intent(in) :: split
        integer, parameter :: types(6) = [PENNA_F32, PENNA_F64, PENNA_C64, PENNA_C128, PENNA_I32, PENNA_I64]
        type(penna_plan) :: plans(6)
        real(real32), target :: f32(size(given)), f32_out(size(wanted))
        real(real64), target :: f64(size(given)), f64_out(size(wanted))
        complex(real32), target :: c64(size(given)), c64_out(size(wanted))
        complex(real64), target :: c128(size(given)), c128_out(size(wanted))
        integer(int32), target :: i32(size(given)), i32_out(size(wanted))
        integer(int64), target :: i64(size(given)), i64_out(size(wanted))
        integer :: right(size(wanted)), i

        i32 = nint(pack(given, .true.))
        i64 = i32
        f32 = real(i32)
        f64 = i32
        c64 = cmplx(i32, -i32, real32)
        c128 = c64
        i32_out = nint(poison)
        i64_out = i32_out
        f32_out = real(poison)
        f64_out = poison
        c64_out = cmplx(poison, -poison, real32)
        c128_out = c64_out
        do i = 1, 6
            call penna_plan_transpose(from, to, types(i), plans(i))
        end do

        if (split) then
            call penna_transpose_start(plans(1), f32, f32_out)
            call penna_transpose_start(plans(2), f64, f64_out)
            call penna_transpose_start(plans(3), c64, c64_out)
            call penna_transpose_start(plans(4), c128, c128_out)
            call penna_transpose_start(plans(5), i32, i32_out)
            call penna_transpose_start(plans(6), i64, i64_out)
            do i = 6, 1, -1
                call penna_transpose_finish(plans(i))
            end do
        else
            call penna_transpose(plans(1), f32, f32_out)
            call penna_transpose(plans(2), f64, f64_out)
            call penna_transpose(plans(3), c64, c64_out)
            call penna_transpose(plans(4), c128, c128_out)
            call penna_transpose(plans(5), i32, i32_out)
            call penna_transpose(plans(6), i64, i64_out)
        end if

        right = nint(pack(wanted, .true.))
        call check(all(nint(f32_out) == right), "a transpose of f32")
        call check(all(nint(f64_out) == right), "a transpose of f64")
        call check(all(nint(c64_out%re) == right .and. nint(c64_out%im) == -right), "a transpose of c64")
        call check(all(nint(c128_out%re) == right .and. nint(c128_out%im) == -right), "a transpose of c128")
        call check(all(i32_out == right), "a transpose of i32")
        call check(all(i64_out == right), "a transpose of i64")
        do i = 1, 6
            call penna_plan_destroy(plans(i))
        end do
    end subroutine

    subroutine test_fields(context, from, to, backend, route)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: from, to
        character(*), intent(in) :: backend
        integer, intent(in) :: route
        type(penna_plan) :: plan
        type(penna_plan_info) :: info
        real(real64), pointer :: u(:, :, :, :), v(:, :, :, :)
        integer :: i

        call penna_plan_transpose(from, to, PENNA_F64, plan, penna_plan_options(backend, fields=3))
        call penna_alloc(context, from, 3, u)
        call penna_alloc(context, to, 3, v)
        do i = 1, 3
            u(:, :, :, i) = i * numbered(from)
            v(:, :, :, i) = i * poison
        end do
        call penna_transpose(plan, [(penna_field(u(:, :, :, i)), i=1, 3)], [(penna_field(v(:, :, :, i)), i=1, 3)])
        do i = 1, 3
            call check(all(same(v(:, :, :, i), i * numbered(to))), "a field of three, by "//backend)
        end do

        call penna_plan_query(plan, info)
        call check(info%backend == backend .and. info%fields == 3 .and. info%exchanges == 1, "the plan's options")
        call check(info%route == route, "the plan's route")
        call check((info%peers > 0 .and. info%sent_bytes > 0) .eqv. ranks > 1, "the plan's traffic")
        block
            character(:), allocatable :: text

            text = ""
            call penna_plan_explain(plan, text)
            call check(index(text, "by "//backend) > 0 .and. index(text, "1. exchange") > 0, "the plan's steps")
        end block
    end subroutine

    !> Cells of three numbers, in arrays of rank 4 and, as old codes have them, of assumed size.
    subroutine test_components(from, to, given, wanted)
        type(penna_layout), intent(in) :: from, to
        real(real64), intent(in) :: given(:, :, :), wanted(:, :, :)
        type(penna_plan) :: plan
        real(real64) :: u(3, size(given, 1), size(given, 2), size(given, 3))
        real(real64) :: v(3, size(wanted, 1), size(wanted, 2), size(wanted, 3))
        integer :: i

        call penna_plan_transpose(from, to, PENNA_BYTES(24), plan)
        do i = 1, 3
            u(i, :, :, :) = i * given
        end do
        v = 0
        call move(v)
        do i = 1, 3
            call check(all(same(v(i, :, :, :), i * wanted)), "a component of three")
        end do
    contains
        subroutine move(out)
            real(real64), intent(inout) :: out(3, *)

            call penna_transpose(plan, u, out)
        end subroutine
    end subroutine

    subroutine test_in_place(context, from, to, given, wanted)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: from, to
        real(real64), intent(in) :: given(:, :, :), wanted(:, :, :)
        type(penna_plan) :: plan
        type(penna_plan_info) :: info
        real(real64), pointer :: u(:), work(:)

        call penna_plan_transpose(from, to, PENNA_F64, plan, &
                                  penna_plan_options(in_place=.true., borrow_workspace=.true.))
        call penna_plan_query(plan, info)
        call penna_alloc(context, (info%workspace_bytes + 7) / 8, work)
        call penna_plan_set_workspace(plan, penna_field(work))
        call penna_alloc(context, max(size(given), size(wanted)), u)
        work = 0
        u(:size(given)) = pack(given, .true.)
        call penna_transpose(plan, u, u)
        call check(all(same(u(:size(wanted)), pack(wanted, .true.))), "a transpose in place")
        call check(any(work > 0), "it went through the borrowed workspace")
    end subroutine

    !> A float holds a cell's number, and drops the little that is added to it.
    subroutine test_wire(from, to, given, wanted)
        type(penna_layout), intent(in) :: from, to
        real(real64), intent(in) :: given(:, :, :), wanted(:, :, :)
        real(real64), parameter :: little = 2.0_real64**(-30)
        real(real64) :: u(size(given)), v(size(wanted)), right(size(wanted))
        type(penna_plan) :: plan
        integer :: i, status

        u = pack(given, .true.) + little
        right = pack(wanted, .true.)
        do i = 1, size(right)
            if (any(same(given, right(i)))) right(i) = right(i) + little
        end do
        call penna_plan_transpose(from, to, PENNA_F64, plan, penna_plan_options(wire=PENNA_F32))
        call penna_transpose(plan, u, v)
        call check(all(same(v, right)), "a narrow wire rounds the cells that change rank")
        call penna_plan_halo(from, PENNA_I32, plan, penna_halo_options(wire=PENNA_F32), status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "the type i32 has no floating-point numbers")
        call penna_plan_fft(from, PENNA_F32, plan, penna_fft_options(wire=PENNA_F64), status)
        call check_failure(status, PENNA_INVALID_ARGUMENT, "wider than the type f32")
    end subroutine
end module
