! FFTs. penna.h states the contract of each call.
module penna_ffts
    use penna_c_calls
    use penna_constants
    use penna_contexts, only: c_stream
    use penna_fields
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_plan_fft, penna_fft_query, penna_fft_layout, penna_fft_wavenumbers
    public :: penna_fft_forward, penna_fft_backward
    public :: translate_fft_options

    type, public :: penna_fft_options
        character(PENNA_NAME_LENGTH) :: backend = ""
        integer(c_int) :: fields = 1
        logical :: borrow_workspace = .false.
        integer(c_int) :: kind(3) = PENNA_FFT_FOURIER
        integer(c_int) :: scaling = PENNA_SCALE_NONE
        type(penna_layout) :: output = penna_layout()
        integer(c_int64_t) :: modes(3) = 0
        integer(c_int) :: recipe = 0
    end type

    type, public :: penna_fft_info
        real(c_double) :: normalisation = 0
        integer(c_int) :: spectrum_type = 0
    end type

    ! From real to real is for a real spectrum, and for a transform in place whose one array is declared real.
    interface penna_fft_forward
        module procedure forward_fields, forward_f32_c64, forward_f64_c128, forward_c64_c64
        module procedure forward_c128_c128, forward_f32_f32, forward_f64_f64
    end interface

    interface penna_fft_backward
        module procedure backward_fields, backward_c64_f32, backward_c128_f64, backward_c64_c64
        module procedure backward_c128_c128, backward_f32_f32, backward_f64_f64
    end interface

contains

    !> The result points at `name`, which is longer by one than a backend's.
    subroutine translate_fft_options(options, c, name)
        type(penna_fft_options), intent(in), optional :: options
        type(c_fft_options), intent(out) :: c
        character(*, c_char), intent(out), target :: name

        c%size = c_sizeof(c)
        if (.not. present(options)) return
        c%backend = c_string(options%backend, name)
        c%fields = options%fields
        c%borrow_workspace = c_flag(options%borrow_workspace)
        c%kind = options%kind
        c%scaling = options%scaling
        c%output = options%output%handle
        c%modes = options%modes
        c%recipe = options%recipe
    end subroutine

    subroutine penna_plan_fft(input, type, plan, options, status)
        type(penna_layout), intent(in) :: input
        integer(c_int), intent(in) :: type
        type(penna_plan), intent(out) :: plan
        type(penna_fft_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status
        type(c_fft_options) :: c
        character(PENNA_NAME_LENGTH + 1, c_char), target :: name
        type(penna_layout) :: spectrum
        type(penna_fft_info) :: info

        call translate_fft_options(options, c, name)
        call conclude(c_plan_fft(input%handle, type, c, plan%handle), status)
        if (.not. c_associated(plan%handle)) return
        call penna_fft_layout(plan, spectrum)
        call penna_fft_query(plan, info)
        call describe_arrays(plan, NEAR_END, input, type)
        call describe_arrays(plan, FAR_END, spectrum, info%spectrum_type)
    end subroutine

    subroutine penna_fft_query(plan, info, status)
        type(penna_plan), intent(in) :: plan
        type(penna_fft_info), intent(out) :: info
        integer(c_int), intent(out), optional :: status
        type(c_fft_info) :: c

        c%size = c_sizeof(c)
        call conclude(c_fft_query(plan%handle, c), status)
        info = penna_fft_info(c%normalisation, c%spectrum_type)
    end subroutine

    subroutine penna_fft_layout(plan, spectrum, status)
        type(penna_plan), intent(in) :: plan
        type(penna_layout), intent(out) :: spectrum
        integer(c_int), intent(out), optional :: status

        call conclude(c_fft_layout(plan%handle, spectrum%handle), status)
    end subroutine

    !> Allocates them, from 1 to the spectrum's extent along the axis.
    subroutine penna_fft_wavenumbers(plan, axis, wavenumbers, status)
        type(penna_plan), intent(in) :: plan
        integer(c_int), intent(in) :: axis
        integer(c_int64_t), allocatable, intent(out) :: wavenumbers(:)
        integer(c_int), intent(out), optional :: status
        type(penna_layout) :: spectrum
        type(c_layout_info) :: info
        integer(c_int) :: outcome

        info%size = c_sizeof(info)
        outcome = c_fft_layout(plan%handle, spectrum%handle)
        if (outcome == PENNA_OK) outcome = c_layout_query(spectrum%handle, PENNA_THIS_RANK, info)
        allocate (wavenumbers(sum(info%extent, mask=[PENNA_X, PENNA_Y, PENNA_Z] == axis)))
        if (outcome == PENNA_OK) outcome = c_fft_wavenumbers(plan%handle, c_axis(axis, "axis"), wavenumbers)
        call conclude(outcome, status)
    end subroutine

    subroutine forward_fields(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:), out(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: inputs(PENNA_MAX_FIELDS), outputs(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_both_ends(plan, NEAR_END, in, out, inputs, outputs)
        call conclude(c_fft_forward(plan%handle, fields, inputs, outputs, c_stream(stream)), status)
    end subroutine

    subroutine backward_fields(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:), out(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: inputs(PENNA_MAX_FIELDS), outputs(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_both_ends(plan, FAR_END, in, out, inputs, outputs)
        call conclude(c_fft_backward(plan%handle, fields, inputs, outputs, c_stream(stream)), status)
    end subroutine

    subroutine forward_f32_c64(plan, in, out, stream, status) bind(C, name="")
        real(c_float), intent(in), target :: in(..)
        complex(c_float), intent(inout), target :: out(..)
        include "bodies/fft_forward.inc"
    end subroutine

    subroutine forward_f64_c128(plan, in, out, stream, status) bind(C, name="")
        real(c_double), intent(in), target :: in(..)
        complex(c_double), intent(inout), target :: out(..)
        include "bodies/fft_forward.inc"
    end subroutine

    subroutine forward_c64_c64(plan, in, out, stream, status) bind(C, name="")
        complex(c_float), intent(in), target :: in(..)
        complex(c_float), intent(inout), target :: out(..)
        include "bodies/fft_forward.inc"
    end subroutine

    subroutine forward_c128_c128(plan, in, out, stream, status) bind(C, name="")
        complex(c_double), intent(in), target :: in(..)
        complex(c_double), intent(inout), target :: out(..)
        include "bodies/fft_forward.inc"
    end subroutine

    subroutine forward_f32_f32(plan, in, out, stream, status) bind(C, name="")
        real(c_float), intent(in), target :: in(..)
        real(c_float), intent(inout), target :: out(..)
        include "bodies/fft_forward.inc"
    end subroutine

    subroutine forward_f64_f64(plan, in, out, stream, status) bind(C, name="")
        real(c_double), intent(in), target :: in(..)
        real(c_double), intent(inout), target :: out(..)
        include "bodies/fft_forward.inc"
    end subroutine

    subroutine backward_c64_f32(plan, in, out, stream, status) bind(C, name="")
        complex(c_float), intent(in), target :: in(..)
        real(c_float), intent(inout), target :: out(..)
        include "bodies/fft_backward.inc"
    end subroutine

    subroutine backward_c128_f64(plan, in, out, stream, status) bind(C, name="")
        complex(c_double), intent(in), target :: in(..)
        real(c_double), intent(inout), target :: out(..)
        include "bodies/fft_backward.inc"
    end subroutine

    subroutine backward_c64_c64(plan, in, out, stream, status) bind(C, name="")
        complex(c_float), intent(in), target :: in(..)
        complex(c_float), intent(inout), target :: out(..)
        include "bodies/fft_backward.inc"
    end subroutine

    subroutine backward_c128_c128(plan, in, out, stream, status) bind(C, name="")
        complex(c_double), intent(in), target :: in(..)
        complex(c_double), intent(inout), target :: out(..)
        include "bodies/fft_backward.inc"
    end subroutine

    subroutine backward_f32_f32(plan, in, out, stream, status) bind(C, name="")
        real(c_float), intent(in), target :: in(..)
        real(c_float), intent(inout), target :: out(..)
        include "bodies/fft_backward.inc"
    end subroutine

    subroutine backward_f64_f64(plan, in, out, stream, status) bind(C, name="")
        real(c_double), intent(in), target :: in(..)
        real(c_double), intent(inout), target :: out(..)
        include "bodies/fft_backward.inc"
    end subroutine
end module
