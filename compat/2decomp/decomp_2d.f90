! Starting and ending, and the names that programs take from this module.
module decomp_2d
    use decomp_2d_mpi
    use penna_2decomp_allocate_complex32
    use penna_2decomp_allocate_complex64
    use penna_2decomp_allocate_integer
    use penna_2decomp_allocate_logical
    use penna_2decomp_allocate_real32
    use penna_2decomp_allocate_real64
    use penna_2decomp_coarse
    use penna_2decomp_complex_arrays
    use penna_2decomp_files, only: close_all_files
    use penna_2decomp_geometry
    use penna_2decomp_plans, only: open_context, close_context
    use penna_2decomp_real_arrays
    implicit none
    private
    public :: decomp_2d_init, decomp_2d_finalize, decomp_info, decomp_info_init, decomp_info_finalize, decomp_main
    public :: transpose_x_to_y, transpose_y_to_z, transpose_z_to_y, transpose_y_to_x
    public :: alloc_x, alloc_y, alloc_z, update_halo
    public :: init_coarser_mesh_statS, init_coarser_mesh_statV, init_coarser_mesh_statP
    public :: fine_to_coarseS, fine_to_coarseV, fine_to_coarseP
    public :: xstS, xenS, xszS, ystS, yenS, yszS, zstS, zenS, zszS
    public :: xstV, xenV, xszV, ystV, yenV, yszV, zstV, zenV, zszV
    public :: xstP, xenP, xszP, ystP, yenP, yszP, zstP, zenP, zszP

    integer, public :: nx_global = 0, ny_global = 0, nz_global = 0
    integer, dimension(3), public :: xstart = 1, xend = 0, xsize = 0
    integer, dimension(3), public :: ystart = 1, yend = 0, ysize = 0
    integer, dimension(3), public :: zstart = 1, zend = 0, zsize = 0
    integer, public :: DECOMP_2D_COMM_CART_X = MPI_COMM_NULL, DECOMP_2D_COMM_CART_Y = MPI_COMM_NULL
    integer, public :: DECOMP_2D_COMM_CART_Z = MPI_COMM_NULL
    integer, public :: decomp_log = D2D_LOG_QUIET !< no log is written, whatever it is
    type(decomp_info), target, public :: phG, ph1, ph2, ph3, ph4 !< for the program to set

contains

    subroutine decomp_2d_init(nx, ny, nz, p_row, p_col, periodic_bc, comm)
        integer, intent(in) :: nx, ny, nz
        integer, intent(inout) :: p_row, p_col
        logical, intent(in), optional :: periodic_bc(3)
        integer, intent(in), optional :: comm
        integer :: error

        call decomp_2d_finalize()
        decomp_2d_comm = MPI_COMM_WORLD
        if (present(comm)) decomp_2d_comm = comm
        call open_context()
        call MPI_Comm_rank(decomp_2d_comm, nrank, error)
        call MPI_Comm_size(decomp_2d_comm, nproc, error)
        call divide_ranks([nx, ny, nz], p_row, p_col, periodic_bc)
        call decomp_info_init(nx, ny, nz, decomp_main)
        nx_global = nx
        ny_global = ny
        nz_global = nz
        xstart = decomp_main%xst
        xend = decomp_main%xen
        xsize = decomp_main%xsz
        ystart = decomp_main%yst
        yend = decomp_main%yen
        ysize = decomp_main%ysz
        zstart = decomp_main%zst
        zend = decomp_main%zen
        zsize = decomp_main%zsz
        DECOMP_2D_COMM_CART_X = cartesian(1)
        DECOMP_2D_COMM_CART_Y = cartesian(2)
        DECOMP_2D_COMM_CART_Z = cartesian(3)
    end subroutine

    subroutine decomp_2d_finalize()
        call close_all_files()
        call close_context()
        call forget_ranks()
        DECOMP_2D_COMM_CART_X = MPI_COMM_NULL
        DECOMP_2D_COMM_CART_Y = MPI_COMM_NULL
        DECOMP_2D_COMM_CART_Z = MPI_COMM_NULL
    end subroutine
end module
