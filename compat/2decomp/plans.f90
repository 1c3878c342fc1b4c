! Penna's context, and its grids and plans, each of which is made when a call first needs it. All ranks make every
! call, so they make the same ones.
module penna_2decomp_plans
    use, intrinsic :: iso_fortran_env, only: int64
    use decomp_2d_constants, only: mytype
    use decomp_2d_mpi
    use penna
    use penna_2decomp_geometry
    implicit none
    private
    public :: open_context, close_context, transpose_plan, halo_plan, fft_plan, forget_fft_plans

    integer, parameter, public :: REAL_CELL = merge(PENNA_F32, PENNA_F64, mytype == kind(0.0))
    integer, parameter, public :: COMPLEX_CELL = merge(PENNA_C64, PENNA_C128, mytype == kind(0.0))

    type(penna_context), protected, public :: context

    type :: known_grid
        integer :: dims(3)
        type(penna_grid) :: grid
        type(penna_layout) :: pencils(3)
    end type

    !> A transpose has no level, a halo update no second pencil, and an FFT neither.
    type :: known_plan
        integer :: dims(3), cell, from, to, level
        type(penna_plan) :: plan
    end type

    type(known_grid), allocatable :: grids(:)
    type(known_plan), allocatable :: plans(:)

contains

    subroutine open_context()
        call penna_context_create(decomp_2d_comm, context)
        allocate (grids(0), plans(0))
    end subroutine

    subroutine close_context()
        if (.not. allocated(grids)) return
        call penna_context_destroy(context)
        deallocate (grids, plans)
    end subroutine

    type(known_grid) function grid_of(dims) result(found)
        integer, intent(in) :: dims(3)
        type(penna_grid_options) :: options
        integer :: i

        do i = 1, size(grids)
            found = grids(i)
            if (all(found%dims == dims)) return
        end do
        options%dims = dims
        options%ranks = parts
        allocate (options%x_over_rows, source=int(split_of(dims(1), 1), int64))
        allocate (options%y_over_rows, source=int(split_of(dims(2), 1), int64))
        allocate (options%y_over_columns, source=int(split_of(dims(2), 2), int64))
        allocate (options%z_over_columns, source=int(split_of(dims(3), 2), int64))
        found%dims = dims
        call penna_grid_create(context, options, found%grid)
        do i = 1, 3
            call penna_layout_pencil(found%grid, i, found%pencils(i))
        end do
        grids = [grids, found]
    end function

    type(penna_layout) function pencil_layout(decomp, pencil)
        type(decomp_info), intent(in) :: decomp
        integer, intent(in) :: pencil
        type(known_grid) :: found

        found = grid_of(dims_of(decomp))
        pencil_layout = found%pencils(pencil)
    end function

    !> Sets its plan, if there is one.
    logical function is_known(wanted)
        type(known_plan), intent(inout) :: wanted
        integer :: i

        do i = 1, size(plans)
            associate (known => plans(i))
                is_known = all(known%dims == wanted%dims) .and. known%cell == wanted%cell .and. &
                           known%from == wanted%from .and. known%to == wanted%to .and. known%level == wanted%level
                if (is_known) wanted%plan = known%plan
            end associate
            if (is_known) return
        end do
        is_known = .false.
    end function

    type(penna_plan) function transpose_plan(decomp, cell, from, to) result(plan)
        type(decomp_info), intent(in) :: decomp
        integer, intent(in) :: cell, from, to
        type(known_plan) :: wanted
        type(known_grid) :: found

        wanted = known_plan(dims_of(decomp), cell, from, to, 0, penna_plan())
        if (.not. is_known(wanted)) then
            found = grid_of(wanted%dims)
            call penna_plan_transpose(found%pencils(from), found%pencils(to), cell, wanted%plan)
            plans = [plans, wanted]
        end if
        plan = wanted%plan
    end function

    type(penna_plan) function halo_plan(decomp, cell, pencil, level) result(plan)
        type(decomp_info), intent(in) :: decomp
        integer, intent(in) :: cell, pencil, level
        type(known_plan) :: wanted
        type(known_grid) :: found
        type(penna_layout) :: haloed
        integer(int64) :: widths(3)

        wanted = known_plan(dims_of(decomp), cell, pencil, 0, level, penna_plan())
        if (.not. is_known(wanted)) then
            found = grid_of(wanted%dims)
            widths = merge(level, 0, SIDES(:, pencil) > 0)
            call penna_layout_pencil(found%grid, pencil, haloed, penna_layout_options(halo_low=widths, halo_high=widths))
            call penna_plan_halo(haloed, cell, wanted%plan, penna_halo_options(periodic=periodic))
            plans = [plans, wanted]
        end if
        plan = wanted%plan
    end function

    !> Its spectrum is in the pencils at the other end from the physical ones, whose axis is the one that is halved.
    type(penna_plan) function fft_plan(physical, spectral, cell, pencil) result(plan)
        type(decomp_info), intent(in) :: physical, spectral
        integer, intent(in) :: cell, pencil
        type(known_plan) :: wanted
        type(penna_fft_options) :: options
        type(penna_layout) :: input

        wanted = known_plan(dims_of(physical), cell, pencil, 0, 0, penna_plan())
        if (.not. is_known(wanted)) then
            input = pencil_layout(physical, pencil)
            options%output = pencil_layout(spectral, 4 - pencil)
            if (cell == REAL_CELL) options%halve = merge(PENNA_HALVE_X, PENNA_HALVE_Z, pencil == 1)
            call penna_plan_fft(input, cell, wanted%plan, options)
            plans = [plans, wanted]
        end if
        plan = wanted%plan
    end function

    !> They hold a large workspace.
    subroutine forget_fft_plans()
        integer :: i

        if (.not. allocated(plans)) return
        do i = 1, size(plans)
            if (plans(i)%to == 0 .and. plans(i)%level == 0) call penna_plan_destroy(plans(i)%plan)
        end do
        plans = pack(plans, plans%to /= 0 .or. plans%level /= 0)
    end subroutine
end module
