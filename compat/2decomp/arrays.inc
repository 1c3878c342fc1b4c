! The body of a module that transposes arrays of the type CELL, which Penna calls CELL_TYPE, and fills their halos.
! The compiler copies a section with gaps, since the arguments are contiguous.
    use decomp_2d_constants, only: mytype
    use penna
    use penna_2decomp_geometry
    use penna_2decomp_halos
    use penna_2decomp_plans
    implicit none
    private
    public :: transpose_x_to_y, transpose_y_to_z, transpose_z_to_y, transpose_y_to_x, update_halo

    interface transpose_x_to_y
        module procedure x_to_y
    end interface

    interface transpose_y_to_z
        module procedure y_to_z
    end interface

    interface transpose_z_to_y
        module procedure z_to_y
    end interface

    interface transpose_y_to_x
        module procedure y_to_x
    end interface

    interface update_halo
        module procedure copy_with_halo
    end interface

contains

    subroutine x_to_y(src, dst, decomp)
        CELL, contiguous, intent(in) :: src(:, :, :)
        CELL, contiguous, intent(inout) :: dst(:, :, :)
        type(decomp_info), intent(in), optional :: decomp

        call penna_transpose(transpose_plan(chosen(decomp), CELL_TYPE, 1, 2), src, dst)
    end subroutine

    subroutine y_to_z(src, dst, decomp)
        CELL, contiguous, intent(in) :: src(:, :, :)
        CELL, contiguous, intent(inout) :: dst(:, :, :)
        type(decomp_info), intent(in), optional :: decomp

        call penna_transpose(transpose_plan(chosen(decomp), CELL_TYPE, 2, 3), src, dst)
    end subroutine

    subroutine z_to_y(src, dst, decomp)
        CELL, contiguous, intent(in) :: src(:, :, :)
        CELL, contiguous, intent(inout) :: dst(:, :, :)
        type(decomp_info), intent(in), optional :: decomp

        call penna_transpose(transpose_plan(chosen(decomp), CELL_TYPE, 3, 2), src, dst)
    end subroutine

    subroutine y_to_x(src, dst, decomp)
        CELL, contiguous, intent(in) :: src(:, :, :)
        CELL, contiguous, intent(inout) :: dst(:, :, :)
        type(decomp_info), intent(in), optional :: decomp

        call penna_transpose(transpose_plan(chosen(decomp), CELL_TYPE, 2, 1), src, dst)
    end subroutine

    subroutine copy_with_halo(in, out, level, decomp, opt_global, opt_pencil)
        CELL, intent(in) :: in(:, :, :)
        CELL, allocatable, intent(out) :: out(:, :, :)
        integer, intent(in) :: level
        type(decomp_info), intent(in), optional :: decomp
        logical, intent(in), optional :: opt_global
        integer, intent(in), optional :: opt_pencil
        integer :: pencil, widths(3), low(3), high(3)
        type(box) :: own

        pencil = pencil_of(shape(in), chosen(decomp), level, opt_pencil)
        own = box_of(chosen(decomp), pencil)
        widths = merge(level, 0, SIDES(:, pencil) > 0)
        low = 1
        if (present(opt_global)) low = merge(own%first, low, opt_global)
        high = low + own%size - 1
        allocate (out(low(1) - widths(1):high(1) + widths(1), low(2) - widths(2):high(2) + widths(2), &
                      low(3) - widths(3):high(3) + widths(3)))
        out(low(1):high(1), low(2):high(2), low(3):high(3)) = in
        if (level > 0) call penna_halo(halo_plan(chosen(decomp), CELL_TYPE, pencil, level), out)
    end subroutine
