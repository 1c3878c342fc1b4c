! Transposes. penna.h states the contract of each call.
module penna_transposes
    use penna_c_calls
    use penna_constants
    use penna_contexts, only: c_stream
    use penna_fields
    use penna_handles
    use penna_messages
    implicit none
    private
    public :: penna_plan_transpose, penna_transpose, penna_transpose_start, penna_transpose_finish
    public :: translate_plan_options

    type, public :: penna_plan_options
        character(PENNA_NAME_LENGTH) :: backend = ""
        integer(c_int) :: fields = 1
        logical :: borrow_workspace = .false.
        logical :: in_place = .false.
        logical :: borrow_messages = .false.
    end type

    interface penna_transpose
        module procedure transpose_fields, transpose_f32, transpose_f64, transpose_c64, transpose_c128
        module procedure transpose_i32, transpose_i64
    end interface

    interface penna_transpose_start
        module procedure start_fields, start_f32, start_f64, start_c64, start_c128, start_i32, start_i64
    end interface

contains

    !> The result points at `name`, which is longer by one than a backend's.
    subroutine translate_plan_options(options, c, name)
        type(penna_plan_options), intent(in), optional :: options
        type(c_plan_options), intent(out) :: c
        character(*, c_char), intent(out), target :: name

        c%size = c_sizeof(c)
        if (.not. present(options)) return
        c%backend = c_string(options%backend, name)
        c%fields = options%fields
        c%borrow_workspace = c_flag(options%borrow_workspace)
        c%in_place = c_flag(options%in_place)
        c%borrow_messages = c_flag(options%borrow_messages)
    end subroutine

    subroutine penna_plan_transpose(from, to, type, plan, options, status)
        type(penna_layout), intent(in) :: from, to
        integer(c_int), intent(in) :: type
        type(penna_plan), intent(out) :: plan
        type(penna_plan_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_plan_options) :: c
        character(PENNA_NAME_LENGTH + 1, c_char), target :: name

        call translate_plan_options(options, c, name)
        call conclude(c_plan_transpose(from%handle, to%handle, type, c, plan%handle), status)
        call describe_arrays(plan, NEAR_END, from, type)
        call describe_arrays(plan, FAR_END, to, type)
    end subroutine

    subroutine transpose_fields(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:), out(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: inputs(PENNA_MAX_FIELDS), outputs(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_both_ends(plan, NEAR_END, in, out, inputs, outputs)
        call conclude(c_transpose(plan%handle, fields, inputs, outputs, c_stream(stream)), status)
    end subroutine

    subroutine start_fields(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:), out(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: inputs(PENNA_MAX_FIELDS), outputs(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_both_ends(plan, NEAR_END, in, out, inputs, outputs)
        call conclude(c_transpose_start(plan%handle, fields, inputs, outputs, c_stream(stream)), status)
    end subroutine

    subroutine penna_transpose_finish(plan, stream, status)
        type(penna_plan), intent(in) :: plan
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call conclude(c_transpose_finish(plan%handle, c_stream(stream)), status)
    end subroutine

    subroutine transpose_f32(plan, in, out, stream, status) bind(C, name="")
        real(c_float), intent(in), target :: in(..)
        real(c_float), intent(inout), target :: out(..)
        include "bodies/transpose.inc"
    end subroutine

    subroutine transpose_f64(plan, in, out, stream, status) bind(C, name="")
        real(c_double), intent(in), target :: in(..)
        real(c_double), intent(inout), target :: out(..)
        include "bodies/transpose.inc"
    end subroutine

    subroutine transpose_c64(plan, in, out, stream, status) bind(C, name="")
        complex(c_float), intent(in), target :: in(..)
        complex(c_float), intent(inout), target :: out(..)
        include "bodies/transpose.inc"
    end subroutine

    subroutine transpose_c128(plan, in, out, stream, status) bind(C, name="")
        complex(c_double), intent(in), target :: in(..)
        complex(c_double), intent(inout), target :: out(..)
        include "bodies/transpose.inc"
    end subroutine

    subroutine transpose_i32(plan, in, out, stream, status) bind(C, name="")
        integer(c_int32_t), intent(in), target :: in(..)
        integer(c_int32_t), intent(inout), target :: out(..)
        include "bodies/transpose.inc"
    end subroutine

    subroutine transpose_i64(plan, in, out, stream, status) bind(C, name="")
        integer(c_int64_t), intent(in), target :: in(..)
        integer(c_int64_t), intent(inout), target :: out(..)
        include "bodies/transpose.inc"
    end subroutine

    subroutine start_f32(plan, in, out, stream, status) bind(C, name="")
        real(c_float), intent(in), target, asynchronous :: in(..)
        real(c_float), intent(inout), target, asynchronous :: out(..)
        include "bodies/transpose_start.inc"
    end subroutine

    subroutine start_f64(plan, in, out, stream, status) bind(C, name="")
        real(c_double), intent(in), target, asynchronous :: in(..)
        real(c_double), intent(inout), target, asynchronous :: out(..)
        include "bodies/transpose_start.inc"
    end subroutine

    subroutine start_c64(plan, in, out, stream, status) bind(C, name="")
        complex(c_float), intent(in), target, asynchronous :: in(..)
        complex(c_float), intent(inout), target, asynchronous :: out(..)
        include "bodies/transpose_start.inc"
    end subroutine

    subroutine start_c128(plan, in, out, stream, status) bind(C, name="")
        complex(c_double), intent(in), target, asynchronous :: in(..)
        complex(c_double), intent(inout), target, asynchronous :: out(..)
        include "bodies/transpose_start.inc"
    end subroutine

    subroutine start_i32(plan, in, out, stream, status) bind(C, name="")
        integer(c_int32_t), intent(in), target, asynchronous :: in(..)
        integer(c_int32_t), intent(inout), target, asynchronous :: out(..)
        include "bodies/transpose_start.inc"
    end subroutine

    subroutine start_i64(plan, in, out, stream, status) bind(C, name="")
        integer(c_int64_t), intent(in), target, asynchronous :: in(..)
        integer(c_int64_t), intent(inout), target, asynchronous :: out(..)
        include "bodies/transpose_start.inc"
    end subroutine
end module
