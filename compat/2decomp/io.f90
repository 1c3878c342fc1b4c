! Files of bare numbers: the global array, x fastest.
module decomp_2d_io
    use penna_2decomp_complex_files
    use penna_2decomp_complex_scalars
    use penna_2decomp_files
    use penna_2decomp_geometry, only: decomp_info
    use penna_2decomp_integer_scalars
    use penna_2decomp_logical_scalars
    use penna_2decomp_real_files
    use penna_2decomp_real_scalars
    implicit none
    private
    public :: decomp_2d_write_one, decomp_2d_read_one, decomp_2d_write_plane
    public :: decomp_2d_write_outflow, decomp_2d_read_inflow
    public :: decomp_2d_write_var, decomp_2d_read_var, decomp_2d_write_scalar, decomp_2d_read_scalar
    public :: decomp_2d_open_io, decomp_2d_close_io, decomp_2d_write_mode, decomp_2d_read_mode, decomp_2d_append_mode
    public :: decomp_2d_io_init, decomp_2d_io_finalise, decomp_2d_io_fin, decomp_2d_init_io, gen_iodir_name
    public :: decomp_2d_start_io, decomp_2d_end_io, decomp_2d_register_variable

    interface decomp_2d_io_fin
        module procedure decomp_2d_io_finalise
    end interface

contains

    subroutine decomp_2d_open_io(io_name, io_dir, mode)
        character(*), intent(in) :: io_name, io_dir
        integer, intent(in) :: mode

        call open_file(io_name, io_dir, mode)
    end subroutine

    subroutine decomp_2d_close_io(io_name, io_dir)
        character(*), intent(in) :: io_name, io_dir

        call close_file(io_name, io_dir)
    end subroutine

    subroutine decomp_2d_io_finalise()
        call close_all_files()
    end subroutine

    ! The rest matter only to ADIOS2, and files of bare numbers need none of their arguments.

    function gen_iodir_name(io_dir, io_name) result(name)
        character(*), intent(in) :: io_dir, io_name
        character(:), allocatable :: name

        name = io_dir
    end function

    subroutine decomp_2d_io_init()
    end subroutine

    subroutine decomp_2d_init_io(io_name)
        character(*), intent(in) :: io_name
    end subroutine

    subroutine decomp_2d_start_io(io_name, io_dir)
        character(*), intent(in) :: io_name, io_dir
    end subroutine

    subroutine decomp_2d_end_io(io_name, io_dir)
        character(*), intent(in) :: io_name, io_dir
    end subroutine

    subroutine decomp_2d_register_variable(io_name, varname, ipencil, icoarse, iplane, type, opt_decomp, opt_nplanes)
        character(*), intent(in) :: io_name, varname
        integer, intent(in) :: ipencil, icoarse, iplane, type
        type(decomp_info), intent(in), optional :: opt_decomp
        integer, intent(in), optional :: opt_nplanes
    end subroutine
end module
