! Reductions. penna.h states their contract.
module penna_reductions
    use penna_c_calls
    use penna_constants
    use penna_contexts, only: c_stream
    use penna_fields
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_allreduce

    interface penna_allreduce
        module procedure reduce_field, reduce_f32, reduce_f64, reduce_c64, reduce_c128, reduce_i32
        module procedure reduce_i64
    end interface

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

    subroutine reduce_f32(context, values, op, stream, status) bind(C, name="")
        real(c_float), intent(inout), target :: values(..)
        include "bodies/allreduce.inc"
    end subroutine

    subroutine reduce_f64(context, values, op, stream, status) bind(C, name="")
        real(c_double), intent(inout), target :: values(..)
        include "bodies/allreduce.inc"
    end subroutine

    subroutine reduce_c64(context, values, op, stream, status) bind(C, name="")
        complex(c_float), intent(inout), target :: values(..)
        include "bodies/allreduce.inc"
    end subroutine

    subroutine reduce_c128(context, values, op, stream, status) bind(C, name="")
        complex(c_double), intent(inout), target :: values(..)
        include "bodies/allreduce.inc"
    end subroutine

    subroutine reduce_i32(context, values, op, stream, status) bind(C, name="")
        integer(c_int32_t), intent(inout), target :: values(..)
        include "bodies/allreduce.inc"
    end subroutine

    subroutine reduce_i64(context, values, op, stream, status) bind(C, name="")
        integer(c_int64_t), intent(inout), target :: values(..)
        include "bodies/allreduce.inc"
    end subroutine
end module
