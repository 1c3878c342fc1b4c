#include "attributes.inc"

!> cudecompMalloc and cudecompFree, for pointers of the four types. Sizes are in elements.
module cudecomp_buffers
    use cudecomp_arrays
    use cudecomp_bindings
    implicit none
    private
    public :: cudecompMalloc, cudecompFree

    interface cudecompMalloc
        module procedure malloc_r4, malloc_r8, malloc_c4, malloc_c8
    end interface

    interface cudecompFree
        module procedure free_r4, free_r8, free_c4, free_c8
    end interface
contains
    !> A negative count asks for no bytes, and one that would overflow for too many, so that both are refused.
    integer function malloc_elements(handle, grid_desc, memory, count, element_bytes) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        type(c_ptr), intent(out) :: memory
        integer(c_int64_t), intent(in) :: count
        integer, intent(in) :: element_bytes

        res = c_malloc(handle%address, grid_desc%address, memory, &
                       max(0_c_int64_t, min(count, huge(count) / element_bytes)) * element_bytes)
    end function

    integer function malloc_r4(handle, grid_desc, buffer, buffer_size) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        real(c_float), BUFFER_POINTER, intent(out) :: buffer
        integer(c_int64_t), intent(in) :: buffer_size
        type(c_ptr) :: memory

        nullify (buffer)
        res = malloc_elements(handle, grid_desc, memory, buffer_size, 4)
        if (res == CUDECOMP_RESULT_SUCCESS) call c_f_pointer(as_address(memory), buffer, [buffer_size])
    end function

    integer function malloc_r8(handle, grid_desc, buffer, buffer_size) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        real(c_double), BUFFER_POINTER, intent(out) :: buffer
        integer(c_int64_t), intent(in) :: buffer_size
        type(c_ptr) :: memory

        nullify (buffer)
        res = malloc_elements(handle, grid_desc, memory, buffer_size, 8)
        if (res == CUDECOMP_RESULT_SUCCESS) call c_f_pointer(as_address(memory), buffer, [buffer_size])
    end function

    integer function malloc_c4(handle, grid_desc, buffer, buffer_size) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        complex(c_float_complex), BUFFER_POINTER, intent(out) :: buffer
        integer(c_int64_t), intent(in) :: buffer_size
        type(c_ptr) :: memory

        nullify (buffer)
        res = malloc_elements(handle, grid_desc, memory, buffer_size, 8)
        if (res == CUDECOMP_RESULT_SUCCESS) call c_f_pointer(as_address(memory), buffer, [buffer_size])
    end function

    integer function malloc_c8(handle, grid_desc, buffer, buffer_size) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        complex(c_double_complex), BUFFER_POINTER, intent(out) :: buffer
        integer(c_int64_t), intent(in) :: buffer_size
        type(c_ptr) :: memory

        nullify (buffer)
        res = malloc_elements(handle, grid_desc, memory, buffer_size, 16)
        if (res == CUDECOMP_RESULT_SUCCESS) call c_f_pointer(as_address(memory), buffer, [buffer_size])
    end function

    integer function free_r4(handle, grid_desc, buffer) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        real(c_float), BUFFER_POINTER, intent(inout) :: buffer
        type(c_ptr) :: memory

        memory = c_null_ptr
        if (associated(buffer)) memory = address_of(buffer, 'buffer')
        res = c_free(handle%address, grid_desc%address, memory)
        if (res == CUDECOMP_RESULT_SUCCESS) nullify (buffer)
    end function

    integer function free_r8(handle, grid_desc, buffer) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        real(c_double), BUFFER_POINTER, intent(inout) :: buffer
        type(c_ptr) :: memory

        memory = c_null_ptr
        if (associated(buffer)) memory = address_of(buffer, 'buffer')
        res = c_free(handle%address, grid_desc%address, memory)
        if (res == CUDECOMP_RESULT_SUCCESS) nullify (buffer)
    end function

    integer function free_c4(handle, grid_desc, buffer) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        complex(c_float_complex), BUFFER_POINTER, intent(inout) :: buffer
        type(c_ptr) :: memory

        memory = c_null_ptr
        if (associated(buffer)) memory = address_of(buffer, 'buffer')
        res = c_free(handle%address, grid_desc%address, memory)
        if (res == CUDECOMP_RESULT_SUCCESS) nullify (buffer)
    end function

    integer function free_c8(handle, grid_desc, buffer) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        complex(c_double_complex), BUFFER_POINTER, intent(inout) :: buffer
        type(c_ptr) :: memory

        memory = c_null_ptr
        if (associated(buffer)) memory = address_of(buffer, 'buffer')
        res = c_free(handle%address, grid_desc%address, memory)
        if (res == CUDECOMP_RESULT_SUCCESS) nullify (buffer)
    end function
end module
