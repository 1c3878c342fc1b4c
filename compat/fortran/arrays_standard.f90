!> Between arrays and addresses, in standard Fortran. The build takes either this file or arrays_cuda.f90.
module cudecomp_arrays
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: error_unit
    implicit none
    private
    public :: address_of, as_address, shape_of, stream_of

    interface
        integer(c_int64_t) function element_bytes(array) bind(c, name='support_element_bytes')
            import
            type(*), intent(in) :: array(..)
        end function

        type(c_ptr) function acc_stream(queue) bind(c, name='support_acc_stream')
            import
            integer(c_int32_t), value :: queue
        end function
    end interface
contains
    !> Null for an array that cannot be used, so that the C function refuses it on every rank.
    type(c_ptr) function address_of(array, name)
        type(*), target :: array(..)
        character(*), intent(in) :: name

        address_of = c_null_ptr
        if (size(array, kind=c_int64_t) == 0) return
        if (is_contiguous(array)) then
            address_of = c_loc(array)
        else
            write (error_unit, '(3a)') 'penna: ', name, ' is not contiguous, and counts as NULL'
            flush (error_unit)
        end if
    end function

    !> The bytes in an element, and then the extents.
    function shape_of(array)
        type(*), intent(in) :: array(..)
        integer(c_int64_t), allocatable :: shape_of(:)

        shape_of = [element_bytes(array), shape(array, kind=c_int64_t)]
    end function

    !> gfortran's acc_handle_kind has 4 bytes, and so holds an OpenACC queue and not a stream. A generic procedure
    !> could take both, but would refuse an array's element for an argument such as `halo_extents`.
    type(c_ptr) function stream_of(stream)
        type(*), intent(in), optional, target :: stream(..)
        integer(c_int32_t), pointer :: queue
        type(c_ptr), pointer :: address

        stream_of = c_null_ptr
        if (.not. present(stream)) return
        if (element_bytes(stream) == c_sizeof(stream_of)) then
            call c_f_pointer(c_loc(stream), address)
            stream_of = address
        else if (element_bytes(stream) == c_sizeof(0_c_int32_t)) then
            call c_f_pointer(c_loc(stream), queue)
            stream_of = acc_stream(queue)
        end if
    end function

    !> What c_f_pointer takes.
    type(c_ptr) function as_address(memory)
        type(c_ptr), intent(in) :: memory

        as_address = memory
    end function
end module
