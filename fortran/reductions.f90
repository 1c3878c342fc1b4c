! Reductions. penna.h states their contract.
module penna_reductions
    use penna_c_calls
    use penna_constants
    use penna_fields
    use penna_handles
    use penna_messages
    use penna_refusals
    use penna_streams
    implicit none
    private
    public :: reduce_field

contains

    subroutine reduce_field(context, values, op, stream, status)
        type(penna_context), intent(in) :: context
        type(penna_field), intent(in) :: values
        integer(c_int), intent(in) :: op
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(span) :: memory

        memory = span_of(values, "values")
        if (memory%code /= ACCEPTED) memory%count = memory%code
        call conclude(c_allreduce(context%handle, memory%address, memory%count, memory%type, op, &
                                  c_stream(stream)), status)
    end subroutine
end module
