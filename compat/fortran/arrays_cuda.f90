!> Between device arrays and addresses, in CUDA Fortran. It also hands on all of cudafor.
module cudecomp_arrays
    use, intrinsic :: iso_c_binding
    use cudafor
    implicit none
contains
    type(c_ptr) function address_of(array, name)
        type(*), device, target :: array(*)
        character(*), intent(in) :: name

        address_of = transfer(c_devloc(array), c_null_ptr)
    end function

    !> That of an array of rank 1 and assumed size, which is all that is known here.
    function shape_of(array)
        type(*), device :: array(*)
        integer(c_int64_t) :: shape_of(2)

        shape_of = [1, -1]
    end function

    type(c_ptr) function stream_of(stream)
        integer(c_intptr_t), intent(in), optional :: stream

        stream_of = c_null_ptr
        if (present(stream)) stream_of = transfer(stream, c_null_ptr)
    end function

    !> What c_f_pointer takes.
    type(c_devptr) function as_address(memory)
        type(c_ptr), intent(in) :: memory

        as_address = transfer(memory, c_null_devptr)
    end function
end module
