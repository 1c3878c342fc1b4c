! The ranks, and ending the program. Programs count on getting the constants, and MPI's names, with it.
module decomp_2d_mpi
    use, intrinsic :: iso_fortran_env, only: error_unit, output_unit
    use decomp_2d_constants
    implicit none
    private :: error_unit, output_unit, placed, abort_anywhere, abort_at, warn_anywhere, warn_at

    integer :: nrank = -1, nproc = -1, decomp_2d_comm = MPI_COMM_NULL
    integer :: mytype_bytes = storage_size(0.0_mytype) / 8

    interface decomp_2d_abort
        module procedure abort_anywhere, abort_at
    end interface

    interface decomp_2d_warning
        module procedure warn_anywhere, warn_at
    end interface

contains

    function placed(file, line, text)
        character(*), intent(in) :: file, text
        integer, intent(in) :: line
        character(:), allocatable :: placed
        character(12) :: number

        write (number, "(i0)") line
        placed = file//":"//trim(number)//": "//text
    end function

    subroutine abort_anywhere(errorcode, msg)
        integer, intent(in) :: errorcode
        character(*), intent(in) :: msg
        integer :: error

        flush (output_unit)
        write (error_unit, "(a, i0, a, i0, 2a)") "decomp_2d: error ", errorcode, " on rank ", nrank, ": ", msg
        flush (error_unit)
        call MPI_Abort(MPI_COMM_WORLD, merge(errorcode, 1, modulo(errorcode, 256) /= 0), error)
    end subroutine

    subroutine abort_at(file, line, errorcode, msg)
        character(*), intent(in) :: file, msg
        integer, intent(in) :: line, errorcode

        call abort_anywhere(errorcode, placed(file, line, msg))
    end subroutine

    !> Only rank 0 prints it.
    subroutine warn_anywhere(errorcode, msg)
        integer, intent(in) :: errorcode
        character(*), intent(in) :: msg

        if (nrank <= 0) write (error_unit, "(a, i0, 2a)") "decomp_2d: warning ", errorcode, ": ", msg
    end subroutine

    subroutine warn_at(file, line, errorcode, msg)
        character(*), intent(in) :: file, msg
        integer, intent(in) :: line, errorcode

        call warn_anywhere(errorcode, placed(file, line, msg))
    end subroutine
end module
