#include "attributes.inc"

!> Transposes and halo updates, of arrays of any type and rank.
module cudecomp_exchanges
    use cudecomp_arrays, only: address_of
    use cudecomp_bindings
    implicit none
    private
    public :: cudecompTransposeXToY, cudecompTransposeYToZ, cudecompTransposeZToY, cudecompTransposeYToX
    public :: cudecompUpdateHalosX, cudecompUpdateHalosY, cudecompUpdateHalosZ
contains
    type(c_ptr) function stream_of(stream)
        integer(c_intptr_t), intent(in), optional :: stream

        stream_of = c_null_ptr
        if (present(stream)) stream_of = transfer(stream, c_null_ptr)
    end function

    pure function periods(given)
        logical, intent(in), optional :: given(3)
        logical(c_bool) :: periods(3)

        periods = .false.
        if (present(given)) periods = c_flag(logical(given, c_bool))
    end function

    integer function cudecompTransposeXToY(handle, grid_desc, input, output, work, dtype, input_halo_extents, &
                                           output_halo_extents, input_padding, output_padding, stream) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        ANY_ARRAY :: input, output, work
        integer, intent(in) :: dtype
        integer, intent(in), optional :: input_halo_extents(3), output_halo_extents(3)
        integer, intent(in), optional :: input_padding(3), output_padding(3)
        integer(c_intptr_t), intent(in), optional :: stream

        res = c_transpose_x_to_y(handle%address, grid_desc%address, address_of(input, 'input'), &
                                 address_of(output, 'output'), address_of(work, 'work'), dtype, &
                                 widths(input_halo_extents), widths(output_halo_extents), &
                                 widths(input_padding), widths(output_padding), stream_of(stream))
    end function

    integer function cudecompTransposeYToZ(handle, grid_desc, input, output, work, dtype, input_halo_extents, &
                                           output_halo_extents, input_padding, output_padding, stream) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        ANY_ARRAY :: input, output, work
        integer, intent(in) :: dtype
        integer, intent(in), optional :: input_halo_extents(3), output_halo_extents(3)
        integer, intent(in), optional :: input_padding(3), output_padding(3)
        integer(c_intptr_t), intent(in), optional :: stream

        res = c_transpose_y_to_z(handle%address, grid_desc%address, address_of(input, 'input'), &
                                 address_of(output, 'output'), address_of(work, 'work'), dtype, &
                                 widths(input_halo_extents), widths(output_halo_extents), &
                                 widths(input_padding), widths(output_padding), stream_of(stream))
    end function

    integer function cudecompTransposeZToY(handle, grid_desc, input, output, work, dtype, input_halo_extents, &
                                           output_halo_extents, input_padding, output_padding, stream) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        ANY_ARRAY :: input, output, work
        integer, intent(in) :: dtype
        integer, intent(in), optional :: input_halo_extents(3), output_halo_extents(3)
        integer, intent(in), optional :: input_padding(3), output_padding(3)
        integer(c_intptr_t), intent(in), optional :: stream

        res = c_transpose_z_to_y(handle%address, grid_desc%address, address_of(input, 'input'), &
                                 address_of(output, 'output'), address_of(work, 'work'), dtype, &
                                 widths(input_halo_extents), widths(output_halo_extents), &
                                 widths(input_padding), widths(output_padding), stream_of(stream))
    end function

    integer function cudecompTransposeYToX(handle, grid_desc, input, output, work, dtype, input_halo_extents, &
                                           output_halo_extents, input_padding, output_padding, stream) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        ANY_ARRAY :: input, output, work
        integer, intent(in) :: dtype
        integer, intent(in), optional :: input_halo_extents(3), output_halo_extents(3)
        integer, intent(in), optional :: input_padding(3), output_padding(3)
        integer(c_intptr_t), intent(in), optional :: stream

        res = c_transpose_y_to_x(handle%address, grid_desc%address, address_of(input, 'input'), &
                                 address_of(output, 'output'), address_of(work, 'work'), dtype, &
                                 widths(input_halo_extents), widths(output_halo_extents), &
                                 widths(input_padding), widths(output_padding), stream_of(stream))
    end function

    integer function cudecompUpdateHalosX(handle, grid_desc, input, work, dtype, halo_extents, halo_periods, dim, &
                                          padding, stream) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        ANY_ARRAY :: input, work
        integer, intent(in) :: dtype, halo_extents(3), dim
        logical, intent(in), optional :: halo_periods(3)
        integer, intent(in), optional :: padding(3)
        integer(c_intptr_t), intent(in), optional :: stream

        res = c_update_halos_x(handle%address, grid_desc%address, address_of(input, 'input'), &
                               address_of(work, 'work'), dtype, halo_extents, periods(halo_periods), dim - 1, &
                               widths(padding), stream_of(stream))
    end function

    integer function cudecompUpdateHalosY(handle, grid_desc, input, work, dtype, halo_extents, halo_periods, dim, &
                                          padding, stream) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        ANY_ARRAY :: input, work
        integer, intent(in) :: dtype, halo_extents(3), dim
        logical, intent(in), optional :: halo_periods(3)
        integer, intent(in), optional :: padding(3)
        integer(c_intptr_t), intent(in), optional :: stream

        res = c_update_halos_y(handle%address, grid_desc%address, address_of(input, 'input'), &
                               address_of(work, 'work'), dtype, halo_extents, periods(halo_periods), dim - 1, &
                               widths(padding), stream_of(stream))
    end function

    integer function cudecompUpdateHalosZ(handle, grid_desc, input, work, dtype, halo_extents, halo_periods, dim, &
                                          padding, stream) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        ANY_ARRAY :: input, work
        integer, intent(in) :: dtype, halo_extents(3), dim
        logical, intent(in), optional :: halo_periods(3)
        integer, intent(in), optional :: padding(3)
        integer(c_intptr_t), intent(in), optional :: stream

        res = c_update_halos_z(handle%address, grid_desc%address, address_of(input, 'input'), &
                               address_of(work, 'work'), dtype, halo_extents, periods(halo_periods), dim - 1, &
                               widths(padding), stream_of(stream))
    end function
end module
