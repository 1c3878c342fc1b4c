! A solver's own memory: CUDA's, or else the C library's, so that a test for the GPU also runs without one.
module memory
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: new_stream, new_memory, free_memory, copy_memory

    logical, public :: on_gpu = .false.

    interface
        type(c_ptr) function malloc(bytes) bind(C)
            import
            integer(c_size_t), value :: bytes
        end function

        subroutine free(address) bind(C)
            import
            type(c_ptr), value :: address
        end subroutine

        type(c_ptr) function memcpy(to, from, bytes) bind(C)
            import
            type(c_ptr), value :: to, from
            integer(c_size_t), value :: bytes
        end function
#if HAVE_CUDA

        integer(c_int) function cudaStreamCreate(stream) bind(C, name="cudaStreamCreate")
            import
            integer(c_intptr_t), intent(out) :: stream
        end function

        integer(c_int) function cudaMalloc(address, bytes) bind(C, name="cudaMalloc")
            import
            type(c_ptr), intent(out) :: address
            integer(c_size_t), value :: bytes
        end function

        integer(c_int) function cudaFree(address) bind(C, name="cudaFree")
            import
            type(c_ptr), value :: address
        end function

        integer(c_int) function cudaMemcpy(to, from, bytes, direction) bind(C, name="cudaMemcpy")
            import
            type(c_ptr), value :: to, from
            integer(c_size_t), value :: bytes
            integer(c_int), value :: direction
        end function
#endif
    end interface

contains

    !> One that cudaMemcpy() waits for, and that waits for it.
    integer(c_intptr_t) function new_stream() result(stream)
        stream = 0
#if HAVE_CUDA
        if (.not. on_gpu) return
        if (cudaStreamCreate(stream) /= 0) error stop "cudaStreamCreate failed"
#endif
    end function

    type(c_ptr) function new_memory(bytes) result(address)
        integer(c_size_t), intent(in) :: bytes

#if HAVE_CUDA
        if (on_gpu) then
            if (cudaMalloc(address, bytes) /= 0) error stop "cudaMalloc failed"
            return
        end if
#endif
        address = malloc(bytes)
    end function

    subroutine free_memory(address)
        type(c_ptr), intent(in) :: address

#if HAVE_CUDA
        if (on_gpu) then
            if (cudaFree(address) /= 0) error stop "cudaFree failed"
            return
        end if
#endif
        call free(address)
    end subroutine

    subroutine copy_memory(to, from, bytes)
        type(c_ptr), intent(in) :: to, from
        integer(c_size_t), intent(in) :: bytes

#if HAVE_CUDA
        integer(c_int), parameter :: cudaMemcpyDefault = 4

        if (on_gpu) then
            if (cudaMemcpy(to, from, bytes, cudaMemcpyDefault) /= 0) error stop "cudaMemcpy failed"
            return
        end if
#endif
        if (.not. c_associated(memcpy(to, from, bytes), to)) error stop "memcpy failed"
    end subroutine
end module
