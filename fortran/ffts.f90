! FFTs. penna.h states the contract of each call.
module penna_ffts
    use penna_c_calls
    use penna_constants
    use penna_handles
    use penna_messages
    use penna_refusals
    implicit none
    private
    public :: penna_plan_fft, penna_fft_query, penna_fft_layout, penna_fft_wavenumbers, penna_fft_weights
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
        integer(c_int) :: halve = PENNA_HALVE_FIRST
        logical :: open(3) = .false.
        logical :: on_input_ranks = .false.
        logical :: work_in_output = .false.
        integer(c_int) :: wire = 0 !< PENNA_F32: doubles go to other ranks as floats
    end type

    type, public :: penna_fft_info
        real(c_double) :: normalisation = 0
        integer(c_int) :: spectrum_type = 0
        integer(c_int64_t) :: output_bytes = 0
    end type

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
        c%halve = options%halve
        c%open = c_flag(options%open)
        c%on_input_ranks = c_flag(options%on_input_ranks)
        c%work_in_output = c_flag(options%work_in_output)
        c%wire = options%wire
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
        info = penna_fft_info(c%normalisation, c%spectrum_type, c%output_bytes)
    end subroutine

    subroutine penna_fft_layout(plan, spectrum, status)
        type(penna_plan), intent(in) :: plan
        type(penna_layout), intent(out) :: spectrum
        integer(c_int), intent(out), optional :: status

        call conclude(c_fft_layout(plan%handle, spectrum%handle), status)
    end subroutine

    !> This rank's cells of the spectrum along the axis. There are none if the plan or the axis is wrong.
    integer(c_int64_t) function modes_along(plan, axis)
        type(penna_plan), intent(in) :: plan
        integer(c_int), intent(in) :: axis
        type(penna_layout) :: spectrum
        type(c_layout_info) :: info

        modes_along = 0
        info%size = c_sizeof(info)
        if (c_fft_layout(plan%handle, spectrum%handle) /= PENNA_OK) return
        if (c_layout_query(spectrum%handle, PENNA_THIS_RANK, info) /= PENNA_OK) return
        modes_along = sum(info%extent, mask=[PENNA_X, PENNA_Y, PENNA_Z] == axis)
    end function

    !> Allocates them, from 1 to the spectrum's extent along the axis.
    subroutine penna_fft_wavenumbers(plan, axis, wavenumbers, status)
        type(penna_plan), intent(in) :: plan
        integer(c_int), intent(in) :: axis
        integer(c_int64_t), allocatable, intent(out) :: wavenumbers(:)
        integer(c_int), intent(out), optional :: status

        allocate (wavenumbers(modes_along(plan, axis)))
        call conclude(c_fft_wavenumbers(plan%handle, c_axis(axis, "axis"), wavenumbers), status)
    end subroutine

    !> Allocates them likewise.
    subroutine penna_fft_weights(plan, axis, weights, status)
        type(penna_plan), intent(in) :: plan
        integer(c_int), intent(in) :: axis
        real(c_double), allocatable, intent(out) :: weights(:)
        integer(c_int), intent(out), optional :: status

        allocate (weights(modes_along(plan, axis)))
        call conclude(c_fft_weights(plan%handle, c_axis(axis, "axis"), weights), status)
    end subroutine
end module
