! The body of a module that allocates pencils of the type CELL.
    use, intrinsic :: iso_fortran_env, only: real32, real64
    use penna_2decomp_geometry
    implicit none
    private
    public :: alloc_x, alloc_y, alloc_z

    interface alloc_x
        module procedure allocate_x
    end interface

    interface alloc_y
        module procedure allocate_y
    end interface

    interface alloc_z
        module procedure allocate_z
    end interface

contains

    subroutine allocate_box(var, own, global)
        CELL, allocatable, intent(out) :: var(:, :, :)
        type(box), intent(in) :: own
        logical, intent(in), optional :: global
        integer :: low(3), high(3)

        low = 1
        if (present(global)) low = merge(own%first, low, global)
        high = low + own%size - 1
        allocate (var(low(1):high(1), low(2):high(2), low(3):high(3)))
    end subroutine

    subroutine allocate_x(var, decomp, opt_global)
        CELL, allocatable, intent(out) :: var(:, :, :)
        type(decomp_info), intent(in), optional :: decomp
        logical, intent(in), optional :: opt_global

        call allocate_box(var, box_of(chosen(decomp), 1), opt_global)
    end subroutine

    subroutine allocate_y(var, decomp, opt_global)
        CELL, allocatable, intent(out) :: var(:, :, :)
        type(decomp_info), intent(in), optional :: decomp
        logical, intent(in), optional :: opt_global

        call allocate_box(var, box_of(chosen(decomp), 2), opt_global)
    end subroutine

    subroutine allocate_z(var, decomp, opt_global)
        CELL, allocatable, intent(out) :: var(:, :, :)
        type(decomp_info), intent(in), optional :: decomp
        logical, intent(in), optional :: opt_global

        call allocate_box(var, box_of(chosen(decomp), 3), opt_global)
    end subroutine
