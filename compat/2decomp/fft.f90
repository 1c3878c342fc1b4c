! FFTs, which scale by nothing either way.
module decomp_2d_fft
    use decomp_2d_constants
    use decomp_2d_mpi
    use penna_2decomp_geometry
    use penna_2decomp_plans
    use penna
    implicit none
    private
    public :: decomp_2d_fft_init, decomp_2d_fft_finalize, decomp_2d_fft_3d
    public :: decomp_2d_fft_get_size, decomp_2d_fft_get_ph, decomp_2d_fft_get_sp

    integer :: physical = 0 !< the pencil of the physical arrays; 0 before decomp_2d_fft_init
    type(decomp_info), target :: ph, sp

    interface decomp_2d_fft_3d
        module procedure real_to_complex, complex_to_real, complex_to_complex
    end interface

contains

    subroutine decomp_2d_fft_init(pencil, nx, ny, nz)
        integer, intent(in), optional :: pencil, nx, ny, nz
        integer :: dims(3)

        physical = PHYSICAL_IN_X
        if (present(pencil)) physical = pencil
        if (physical /= PHYSICAL_IN_X .and. physical /= PHYSICAL_IN_Z) &
            call decomp_2d_abort(1, "decomp_2d_fft_init's pencil must be PHYSICAL_IN_X or PHYSICAL_IN_Z")
        dims = dims_of(chosen())
        if (present(nx)) dims(1) = nx
        if (present(ny)) dims(2) = ny
        if (present(nz)) dims(3) = nz
        call decomp_info_init(dims(1), dims(2), dims(3), ph)
        dims(physical) = dims(physical) / 2 + 1
        call decomp_info_init(dims(1), dims(2), dims(3), sp)
    end subroutine

    subroutine decomp_2d_fft_finalize()
        physical = 0
        call forget_fft_plans()
    end subroutine

    subroutine require_init()
        call require_ranks()
        if (physical == 0) call decomp_2d_abort(1, "decomp_2d_fft_init has not been called")
    end subroutine

    function decomp_2d_fft_get_ph() result(decomp)
        type(decomp_info), pointer :: decomp

        call require_init()
        decomp => ph
    end function

    function decomp_2d_fft_get_sp() result(decomp)
        type(decomp_info), pointer :: decomp

        call require_init()
        decomp => sp
    end function

    subroutine decomp_2d_fft_get_size(istart, iend, isize)
        integer, dimension(3), intent(out) :: istart, iend, isize
        type(box) :: own

        call require_init()
        own = box_of(sp, 4 - physical)
        istart = own%first
        iend = own%last
        isize = own%size
    end subroutine

    subroutine real_to_complex(in_r, out_c)
        real(mytype), contiguous, intent(in) :: in_r(:, :, :)
        complex(mytype), contiguous, intent(inout) :: out_c(:, :, :)

        call require_init()
        call penna_fft_forward(fft_plan(ph, sp, REAL_CELL, physical), in_r, out_c)
    end subroutine

    subroutine complex_to_real(in_c, out_r)
        complex(mytype), contiguous, intent(in) :: in_c(:, :, :)
        real(mytype), contiguous, intent(inout) :: out_r(:, :, :)

        call require_init()
        call penna_fft_backward(fft_plan(ph, sp, REAL_CELL, physical), in_c, out_r)
    end subroutine

    subroutine complex_to_complex(in, out, isign)
        complex(mytype), contiguous, intent(in) :: in(:, :, :)
        complex(mytype), contiguous, intent(inout) :: out(:, :, :)
        integer, intent(in) :: isign

        call require_init()
        if (isign == DECOMP_2D_FFT_FORWARD) then
            call penna_fft_forward(fft_plan(ph, ph, COMPLEX_CELL, physical), in, out)
        else if (isign == DECOMP_2D_FFT_BACKWARD) then
            call penna_fft_backward(fft_plan(ph, ph, COMPLEX_CELL, physical), in, out)
        else
            call decomp_2d_abort(1, "the sign must be DECOMP_2D_FFT_FORWARD or DECOMP_2D_FFT_BACKWARD")
        end if
    end subroutine
end module
