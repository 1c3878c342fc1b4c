!> The functions of cudecomp.h and support/fortran.h, as C has them.
module cudecomp_bindings
    use cudecomp_types
    implicit none

    abstract interface
        type(c_ptr) function c_to_string(comm_backend) bind(c)
            import
            integer(c_int), value :: comm_backend
        end function

        integer(c_int) function c_transpose(handle, grid_desc, input, output, work, dtype, input_halo_extents, &
                                            output_halo_extents, input_padding, output_padding, stream) bind(c)
            import
            type(c_ptr), value :: handle, grid_desc, input, output, work, stream
            integer(c_int), value :: dtype
            integer(c_int32_t), intent(in) :: input_halo_extents(3), output_halo_extents(3)
            integer(c_int32_t), intent(in) :: input_padding(3), output_padding(3)
        end function

        integer(c_int) function c_update_halos(handle, grid_desc, input, work, dtype, halo_extents, halo_periods, &
                                               dim, padding, stream) bind(c)
            import
            type(c_ptr), value :: handle, grid_desc, input, work, stream
            integer(c_int), value :: dtype
            integer(c_int32_t), intent(in) :: halo_extents(3), padding(3)
            logical(c_bool), intent(in) :: halo_periods(3)
            integer(c_int32_t), value :: dim
        end function
    end interface

    procedure(c_to_string), bind(c, name='cudecompTransposeCommBackendToString') :: c_transpose_backend_to_string
    procedure(c_to_string), bind(c, name='cudecompHaloCommBackendToString') :: c_halo_backend_to_string
    procedure(c_transpose), bind(c, name='cudecompTransposeXToY') :: c_transpose_x_to_y
    procedure(c_transpose), bind(c, name='cudecompTransposeYToZ') :: c_transpose_y_to_z
    procedure(c_transpose), bind(c, name='cudecompTransposeZToY') :: c_transpose_z_to_y
    procedure(c_transpose), bind(c, name='cudecompTransposeYToX') :: c_transpose_y_to_x
    procedure(c_update_halos), bind(c, name='cudecompUpdateHalosX') :: c_update_halos_x
    procedure(c_update_halos), bind(c, name='cudecompUpdateHalosY') :: c_update_halos_y
    procedure(c_update_halos), bind(c, name='cudecompUpdateHalosZ') :: c_update_halos_z

    interface
        integer(c_int) function c_init(handle, comm) bind(c, name='cudecompInit_F')
            import
            type(c_ptr), intent(out) :: handle
            integer(c_int), value :: comm
        end function

        integer(c_int) function c_finalize(handle) bind(c, name='cudecompFinalize')
            import
            type(c_ptr), value :: handle
        end function

        integer(c_int) function c_config_defaults(config) bind(c, name='cudecompGridDescConfigSetDefaults')
            import
            type(cudecompGridDescConfig), intent(out) :: config
        end function

        integer(c_int) function c_options_defaults(options) bind(c, name='cudecompGridDescAutotuneOptionsSetDefaults')
            import
            type(cudecompGridDescAutotuneOptions), intent(out) :: options
        end function

        integer(c_int) function c_create(handle, grid_desc, config, config_size, config_version, options, &
                                         options_size, options_version) bind(c, name='cudecompGridDescCreateVersioned')
            import
            type(c_ptr), value :: handle, options
            integer(c_int64_t), value :: config_size, options_size
            integer(c_int32_t), value :: config_version, options_version
            type(c_ptr), intent(out) :: grid_desc
            type(cudecompGridDescConfig), intent(inout) :: config
        end function

        integer(c_int) function c_destroy(handle, grid_desc) bind(c, name='cudecompGridDescDestroy')
            import
            type(c_ptr), value :: handle, grid_desc
        end function

        integer(c_int) function c_get_config(handle, grid_desc, config) bind(c, name='cudecompGetGridDescConfig')
            import
            type(c_ptr), value :: handle, grid_desc
            type(cudecompGridDescConfig), intent(out) :: config
        end function

        integer(c_int) function c_pencil_info(handle, grid_desc, pencil_info, axis, halo_extents, padding) &
            bind(c, name='cudecompGetPencilInfo')
            import
            type(c_ptr), value :: handle, grid_desc
            type(cudecompPencilInfo), intent(out) :: pencil_info
            integer(c_int32_t), value :: axis
            integer(c_int32_t), intent(in) :: halo_extents(3), padding(3)
        end function

        integer(c_int) function c_shifted_rank(handle, grid_desc, axis, dim, displacement, periodic, shifted_rank) &
            bind(c, name='cudecompGetShiftedRank')
            import
            type(c_ptr), value :: handle, grid_desc
            integer(c_int32_t), value :: axis, dim, displacement
            logical(c_bool), value :: periodic
            integer(c_int32_t), intent(out) :: shifted_rank
        end function

        integer(c_int) function c_transpose_workspace(handle, grid_desc, workspace_size) &
            bind(c, name='cudecompGetTransposeWorkspaceSize')
            import
            type(c_ptr), value :: handle, grid_desc
            integer(c_int64_t), intent(out) :: workspace_size
        end function

        integer(c_int) function c_halo_workspace(handle, grid_desc, axis, halo_extents, workspace_size) &
            bind(c, name='cudecompGetHaloWorkspaceSize')
            import
            type(c_ptr), value :: handle, grid_desc
            integer(c_int32_t), value :: axis
            integer(c_int32_t), intent(in) :: halo_extents(3)
            integer(c_int64_t), intent(out) :: workspace_size
        end function

        integer(c_int) function c_dtype_size(dtype, dtype_size) bind(c, name='cudecompGetDataTypeSize')
            import
            integer(c_int), value :: dtype
            integer(c_int64_t), intent(out) :: dtype_size
        end function

        integer(c_int) function c_malloc(handle, grid_desc, buffer, buffer_size) bind(c, name='cudecompMalloc')
            import
            type(c_ptr), value :: handle, grid_desc
            type(c_ptr), intent(out) :: buffer
            integer(c_size_t), value :: buffer_size
        end function

        integer(c_int) function c_free(handle, grid_desc, buffer) bind(c, name='cudecompFree')
            import
            type(c_ptr), value :: handle, grid_desc, buffer
        end function

        logical(c_bool) function c_shape_fits(rank, array, layout) bind(c, name='support_shape_fits')
            import
            integer(c_int), value :: rank
            integer(c_int64_t), intent(in) :: array(*), layout(4)
        end function

        logical(c_bool) function c_shape_complain(name, rank, array, layout) bind(c, name='support_shape_complain')
            import
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int), value :: rank
            integer(c_int64_t), intent(in) :: array(*), layout(4)
        end function

        integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
            import
            type(c_ptr), value :: text
        end function
    end interface
contains
    !> Halos or padding that may be absent.
    pure function widths(given)
        integer, intent(in), optional :: given(3)
        integer(c_int32_t) :: widths(3)

        widths = 0
        if (present(given)) widths = given
    end function

    !> C's true is 1, where some compilers' has every bit set.
    elemental logical(c_bool) function c_flag(flag)
        logical(c_bool), intent(in) :: flag

        c_flag = transfer(merge(1_c_int8_t, 0_c_int8_t, flag), c_flag)
    end function
end module
