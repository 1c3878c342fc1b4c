#include "attributes.inc"

#define TRANSPOSE_ARGUMENTS handle, grid_desc, input, output, work, dtype
#define TRANSPOSE_WIDTHS input_halo_extents, output_halo_extents, input_padding, output_padding
#define HALO_ARGUMENTS handle, grid_desc, input, work, dtype, halo_extents, halo_periods, dim, padding

!> Transposes and halo updates, of arrays of any type and rank.
module cudecomp_exchanges
    use cudecomp_arrays, only: address_of, shape_of, stream_of
    use cudecomp_bindings
    implicit none
    private
    public :: cudecompTransposeXToY, cudecompTransposeYToZ, cudecompTransposeZToY, cudecompTransposeYToX
    public :: cudecompUpdateHalosX, cudecompUpdateHalosY, cudecompUpdateHalosZ

contains
    pure function periods(given)
        logical, intent(in), optional :: given(3)
        logical(c_bool) :: periods(3)

        periods = .false.
        if (present(given)) periods = c_flag(logical(given, c_bool))
    end function

    !> The bytes in a cell, and then the extents of the pencil whose axis, from 0, is given; or zeros.
    function pencil_shape(handle, grid_desc, axis, dtype, halo_extents, padding)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        integer, intent(in) :: axis, dtype
        integer, intent(in), optional :: halo_extents(3), padding(3)
        integer(c_int64_t) :: pencil_shape(4), bytes
        type(cudecompPencilInfo) :: info

        pencil_shape = 0
        ! The call itself reports these, under its own name.
        if (.not. (c_associated(handle%address) .and. c_associated(grid_desc%address))) return
        if (dtype > CUDECOMP_FLOAT .or. dtype < CUDECOMP_DOUBLE_COMPLEX) return
        if (any(widths(halo_extents) < 0) .or. any(widths(padding) < 0)) return
        if (c_dtype_size(dtype, bytes) /= CUDECOMP_RESULT_SUCCESS) return
        if (c_pencil_info(handle%address, grid_desc%address, info, axis, widths(halo_extents), widths(padding)) /= &
            CUDECOMP_RESULT_SUCCESS) return
        if (all(info%hi >= info%lo)) pencil_shape = [bytes, int(info%shape, c_int64_t)]
    end function

    !> Warns of an array whose own shape is neither of the two, and says whether that is an error.
    logical function is_refused(own, name, pencil, other)
        integer(c_int64_t), intent(in) :: own(:), pencil(4), other(4)
        character(*), intent(in) :: name

        is_refused = .false.
        if (c_shape_fits(size(own) - 1, own, pencil)) return
        if (c_shape_fits(size(own) - 1, own, other)) return
        is_refused = c_shape_complain(name//c_null_char, size(own) - 1, own, pencil)
    end function

    integer function transpose_pencils(c_call, from, to, TRANSPOSE_ARGUMENTS, &
                                       TRANSPOSE_WIDTHS, stream) result(res)
        procedure(c_transpose) :: c_call
        integer, intent(in) :: from, to
#include "transpose_arguments.inc"
        integer(c_int64_t) :: before(4), after(4)
        type(c_ptr) :: source, target
        logical :: in_place

        before = pencil_shape(handle, grid_desc, from, dtype, input_halo_extents, input_padding)
        after = pencil_shape(handle, grid_desc, to, dtype, output_halo_extents, output_padding)
        source = address_of(input, 'input')
        target = address_of(output, 'output')
        in_place = c_associated(source, target)
        if (is_refused(shape_of(input), 'input', before, merge(after, before, in_place))) source = c_null_ptr
        if (is_refused(shape_of(output), 'output', after, merge(before, after, in_place))) target = c_null_ptr
        res = c_call(handle%address, grid_desc%address, source, target, address_of(work, 'work'), dtype, &
                     widths(input_halo_extents), widths(output_halo_extents), widths(input_padding), &
                     widths(output_padding), stream_of(stream))
    end function

    integer function update_halos(c_call, axis, &
        HALO_ARGUMENTS, stream) result(res)
        procedure(c_update_halos) :: c_call
        integer, intent(in) :: axis
#include "halo_arguments.inc"
        integer(c_int64_t) :: pencil(4)
        type(c_ptr) :: array

        array = address_of(input, 'input')
        pencil = 0
        if (any(halo_extents /= 0)) pencil = pencil_shape(handle, grid_desc, axis, dtype, halo_extents, padding)
        if (is_refused(shape_of(input), 'input', pencil, pencil)) array = c_null_ptr
        res = c_call(handle%address, grid_desc%address, array, address_of(work, 'work'), dtype, halo_extents, &
                     periods(halo_periods), dim - 1, widths(padding), stream_of(stream))
    end function

    integer function cudecompTransposeXToY(TRANSPOSE_ARGUMENTS, &
        TRANSPOSE_WIDTHS, stream) result(res)
#include "transpose_arguments.inc"

        res = transpose_pencils(c_transpose_x_to_y, 0, 1, TRANSPOSE_ARGUMENTS, &
            TRANSPOSE_WIDTHS, stream)
    end function

    integer function cudecompTransposeYToZ(TRANSPOSE_ARGUMENTS, &
        TRANSPOSE_WIDTHS, stream) result(res)
#include "transpose_arguments.inc"

        res = transpose_pencils(c_transpose_y_to_z, 1, 2, TRANSPOSE_ARGUMENTS, &
            TRANSPOSE_WIDTHS, stream)
    end function

    integer function cudecompTransposeZToY(TRANSPOSE_ARGUMENTS, &
        TRANSPOSE_WIDTHS, stream) result(res)
#include "transpose_arguments.inc"

        res = transpose_pencils(c_transpose_z_to_y, 2, 1, TRANSPOSE_ARGUMENTS, &
            TRANSPOSE_WIDTHS, stream)
    end function

    integer function cudecompTransposeYToX(TRANSPOSE_ARGUMENTS, &
        TRANSPOSE_WIDTHS, stream) result(res)
#include "transpose_arguments.inc"

        res = transpose_pencils(c_transpose_y_to_x, 1, 0, TRANSPOSE_ARGUMENTS, &
            TRANSPOSE_WIDTHS, stream)
    end function

    integer function cudecompUpdateHalosX(&
        HALO_ARGUMENTS, stream) result(res)
#include "halo_arguments.inc"

        res = update_halos(c_update_halos_x, 0, &
            HALO_ARGUMENTS, stream)
    end function

    integer function cudecompUpdateHalosY(&
        HALO_ARGUMENTS, stream) result(res)
#include "halo_arguments.inc"

        res = update_halos(c_update_halos_y, 1, &
            HALO_ARGUMENTS, stream)
    end function

    integer function cudecompUpdateHalosZ(&
        HALO_ARGUMENTS, stream) result(res)
#include "halo_arguments.inc"

        res = update_halos(c_update_halos_z, 2, &
            HALO_ARGUMENTS, stream)
    end function
end module
