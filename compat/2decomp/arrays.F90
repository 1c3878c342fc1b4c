! Transposes and halos.
module penna_2decomp_halos
    use decomp_2d_constants
    use decomp_2d_mpi
    use penna_2decomp_geometry
    implicit none
    private
    public :: pencil_of

contains

    !> Of an array that is to get a halo. If none is given, the first whose shape it has on every rank.
    integer function pencil_of(extents, decomp, level, given) result(pencil)
        integer, intent(in) :: extents(3), level
        type(decomp_info), intent(in) :: decomp
        integer, intent(in), optional :: given
        logical, save :: has_warned = .false.
        logical :: fits(3)
        integer :: error

        if (level < 0) call decomp_2d_abort(1, "update_halo's level is negative")
        fits = [all(extents == decomp%xsz), all(extents == decomp%ysz), all(extents == decomp%zsz)]
        if (present(given)) then
            call check_pencil(given, "opt_pencil")
            fits = fits .and. [1, 2, 3] == given
        else
            call MPI_Allreduce(MPI_IN_PLACE, fits, 3, MPI_LOGICAL, MPI_LAND, decomp_2d_comm, error)
        end if
        if (.not. any(fits)) call decomp_2d_abort(1, "update_halo's array does not have the shape of its pencil")
        pencil = findloc(fits, .true., 1)
        if (count(fits) == 1 .or. has_warned) return
        has_warned = .true.
        call decomp_2d_warning(1, "update_halo's array has the shape of several pencils, and is taken for the "// &
                               "first: give opt_pencil")
    end function
end module

module penna_2decomp_real_arrays
#define CELL real(mytype)
#define CELL_TYPE REAL_CELL
#include "arrays.inc"
#undef CELL
#undef CELL_TYPE
end module

module penna_2decomp_complex_arrays
#define CELL complex(mytype)
#define CELL_TYPE COMPLEX_CELL
#include "arrays.inc"
end module
