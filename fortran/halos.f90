! Halo updates. penna.h states the contract of each call.
module penna_halos
    use penna_c_calls
    use penna_constants
    use penna_contexts, only: c_stream
    use penna_fields
    use penna_handles
    use penna_messages
    implicit none
    private
    public :: penna_plan_halo, penna_halo, penna_halo_start, penna_halo_finish, penna_halo_accumulate
    public :: translate_halo_options

    type, public :: penna_halo_options
        character(PENNA_NAME_LENGTH) :: backend = ""
        integer(c_int) :: fields = 1
        logical :: borrow_workspace = .false.
        logical :: periodic(3) = .false.
        integer(c_int) :: stencil = PENNA_HALO_BOX
        integer(c_int) :: sides = 0 !< a sum such as PENNA_X_LOW + PENNA_Y_HIGH; all by default
        integer(c_int64_t) :: width_low(3) = 0, width_high(3) = 0
    end type

    interface penna_halo
        module procedure update_fields, update_f32, update_f64, update_c64, update_c128, update_i32
        module procedure update_i64
    end interface

    interface penna_halo_start
        module procedure start_fields, start_f32, start_f64, start_c64, start_c128, start_i32, start_i64
    end interface

    interface penna_halo_accumulate
        module procedure accumulate_fields, accumulate_f32, accumulate_f64, accumulate_c64, accumulate_c128
        module procedure accumulate_i32, accumulate_i64
    end interface

contains

    !> The result points at `name`, which is longer by one than a backend's.
    subroutine translate_halo_options(options, c, name)
        type(penna_halo_options), intent(in), optional :: options
        type(c_halo_options), intent(out) :: c
        character(*, c_char), intent(out), target :: name

        c%size = c_sizeof(c)
        if (.not. present(options)) return
        c%backend = c_string(options%backend, name)
        c%fields = options%fields
        c%borrow_workspace = c_flag(options%borrow_workspace)
        c%periodic = c_flag(options%periodic)
        c%stencil = options%stencil
        c%sides = options%sides
        c%width_low = options%width_low
        c%width_high = options%width_high
    end subroutine

    subroutine penna_plan_halo(layout, type, plan, options, status)
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: type
        type(penna_plan), intent(out) :: plan
        type(penna_halo_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_halo_options) :: c
        character(PENNA_NAME_LENGTH + 1, c_char), target :: name

        call translate_halo_options(options, c, name)
        call conclude(c_plan_halo(layout%handle, type, c, plan%handle), status)
        call describe_arrays(plan, NEAR_END, layout, type)
    end subroutine

    subroutine update_fields(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: addresses(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_addresses(plan, NEAR_END, arrays, merge("array ", "arrays", size(arrays) == 1), addresses)
        call conclude(c_halo(plan%handle, fields, addresses, c_stream(stream)), status)
    end subroutine

    subroutine start_fields(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: addresses(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_addresses(plan, NEAR_END, arrays, merge("array ", "arrays", size(arrays) == 1), addresses)
        call conclude(c_halo_start(plan%handle, fields, addresses, c_stream(stream)), status)
    end subroutine

    subroutine penna_halo_finish(plan, stream, status)
        type(penna_plan), intent(in) :: plan
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call conclude(c_halo_finish(plan%handle, c_stream(stream)), status)
    end subroutine

    subroutine accumulate_fields(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: addresses(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_addresses(plan, NEAR_END, arrays, merge("array ", "arrays", size(arrays) == 1), addresses)
        call conclude(c_halo_accumulate(plan%handle, fields, addresses, c_stream(stream)), status)
    end subroutine

    subroutine update_f32(plan, array, stream, status) bind(C, name="")
        real(c_float), intent(inout), target :: array(..)
        include "bodies/halo.inc"
    end subroutine

    subroutine update_f64(plan, array, stream, status) bind(C, name="")
        real(c_double), intent(inout), target :: array(..)
        include "bodies/halo.inc"
    end subroutine

    subroutine update_c64(plan, array, stream, status) bind(C, name="")
        complex(c_float), intent(inout), target :: array(..)
        include "bodies/halo.inc"
    end subroutine

    subroutine update_c128(plan, array, stream, status) bind(C, name="")
        complex(c_double), intent(inout), target :: array(..)
        include "bodies/halo.inc"
    end subroutine

    subroutine update_i32(plan, array, stream, status) bind(C, name="")
        integer(c_int32_t), intent(inout), target :: array(..)
        include "bodies/halo.inc"
    end subroutine

    subroutine update_i64(plan, array, stream, status) bind(C, name="")
        integer(c_int64_t), intent(inout), target :: array(..)
        include "bodies/halo.inc"
    end subroutine

    subroutine start_f32(plan, array, stream, status) bind(C, name="")
        real(c_float), intent(inout), target, asynchronous :: array(..)
        include "bodies/halo_start.inc"
    end subroutine

    subroutine start_f64(plan, array, stream, status) bind(C, name="")
        real(c_double), intent(inout), target, asynchronous :: array(..)
        include "bodies/halo_start.inc"
    end subroutine

    subroutine start_c64(plan, array, stream, status) bind(C, name="")
        complex(c_float), intent(inout), target, asynchronous :: array(..)
        include "bodies/halo_start.inc"
    end subroutine

    subroutine start_c128(plan, array, stream, status) bind(C, name="")
        complex(c_double), intent(inout), target, asynchronous :: array(..)
        include "bodies/halo_start.inc"
    end subroutine

    subroutine start_i32(plan, array, stream, status) bind(C, name="")
        integer(c_int32_t), intent(inout), target, asynchronous :: array(..)
        include "bodies/halo_start.inc"
    end subroutine

    subroutine start_i64(plan, array, stream, status) bind(C, name="")
        integer(c_int64_t), intent(inout), target, asynchronous :: array(..)
        include "bodies/halo_start.inc"
    end subroutine

    subroutine accumulate_f32(plan, array, stream, status) bind(C, name="")
        real(c_float), intent(inout), target :: array(..)
        include "bodies/halo_accumulate.inc"
    end subroutine

    subroutine accumulate_f64(plan, array, stream, status) bind(C, name="")
        real(c_double), intent(inout), target :: array(..)
        include "bodies/halo_accumulate.inc"
    end subroutine

    subroutine accumulate_c64(plan, array, stream, status) bind(C, name="")
        complex(c_float), intent(inout), target :: array(..)
        include "bodies/halo_accumulate.inc"
    end subroutine

    subroutine accumulate_c128(plan, array, stream, status) bind(C, name="")
        complex(c_double), intent(inout), target :: array(..)
        include "bodies/halo_accumulate.inc"
    end subroutine

    subroutine accumulate_i32(plan, array, stream, status) bind(C, name="")
        integer(c_int32_t), intent(inout), target :: array(..)
        include "bodies/halo_accumulate.inc"
    end subroutine

    subroutine accumulate_i64(plan, array, stream, status) bind(C, name="")
        integer(c_int64_t), intent(inout), target :: array(..)
        include "bodies/halo_accumulate.inc"
    end subroutine
end module
