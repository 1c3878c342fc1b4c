module names
    use, intrinsic :: iso_fortran_env, only: real64
    use mpi_f08, only: MPI_COMM_WORLD
    use penna
    implicit none
    type(penna_context) :: context
    type(penna_grid) :: grid
    type(penna_layout) :: x
    type(penna_plan) :: halo, fft
    real(real64), pointer :: u(:, :, :), v(:, :, :), w(:, :, :)
    integer :: status, queue, nx_global, ny_global, nz_global, xstart(3), xsize(3)
end module
