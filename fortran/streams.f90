! CUDA streams, and the OpenACC queues that stand for them.
module penna_streams
    use penna_c_calls
    use penna_constants
    implicit none
    private
    public :: c_stream, penna_acc_stream

contains

    pure integer(c_intptr_t) function c_stream(stream)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream

        c_stream = 0
        if (present(stream)) c_stream = stream
    end function

    !> The stream of an OpenACC queue: acc_get_cuda_stream(), which not every compiler's module openacc has.
    integer(PENNA_STREAM_KIND) function penna_acc_stream(queue)
        integer(c_int32_t), intent(in), optional :: queue

        penna_acc_stream = 0
        if (present(queue)) penna_acc_stream = c_acc_stream(queue)
    end function
end module
