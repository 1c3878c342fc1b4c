!> Handles, grid descriptors, and their queries.
module cudecomp_descriptors
    use cudecomp_bindings
    implicit none
    private
    public :: cudecompInit, cudecompFinalize
    public :: cudecompGridDescConfigSetDefaults, cudecompGridDescAutotuneOptionsSetDefaults
    public :: cudecompGridDescCreate, cudecompGridDescDestroy, cudecompGetGridDescConfig
    public :: cudecompGetPencilInfo, cudecompGetShiftedRank
    public :: cudecompGetTransposeWorkspaceSize, cudecompGetHaloWorkspaceSize, cudecompGetDataTypeSize
    public :: cudecompTransposeCommBackendToString, cudecompHaloCommBackendToString

    !> By the rules for interoperable types this is mpi_f08's own, and so the library needs none of MPI's modules.
    type, bind(c) :: MPI_Comm
        integer(c_int) :: MPI_VAL
    end type

    interface cudecompInit
        module procedure init_integer, init_f08
    end interface
contains
    integer function init_integer(handle, comm) result(res)
        type(cudecompHandle), intent(out) :: handle
        integer, intent(in) :: comm

        res = c_init(handle%address, comm)
    end function

    integer function init_f08(handle, comm) result(res)
        type(cudecompHandle), intent(out) :: handle
        type(MPI_Comm), intent(in) :: comm

        res = c_init(handle%address, comm%MPI_VAL)
    end function

    integer function cudecompFinalize(handle) result(res)
        type(cudecompHandle), intent(in) :: handle

        res = c_finalize(handle%address)
    end function

    integer function cudecompGridDescConfigSetDefaults(config) result(res)
        type(cudecompGridDescConfig), intent(out) :: config

        res = c_config_defaults(config)
    end function

    integer function cudecompGridDescAutotuneOptionsSetDefaults(options) result(res)
        type(cudecompGridDescAutotuneOptions), intent(out) :: options

        res = c_options_defaults(options)
        options%halo_axis = options%halo_axis + 1
    end function

    type(cudecompGridDescAutotuneOptions) function options_for_c(given) result(options)
        type(cudecompGridDescAutotuneOptions), intent(in) :: given

        options = given
        options%halo_axis = given%halo_axis - 1
        options%allow_uneven_decompositions = c_flag(given%allow_uneven_decompositions)
        options%disable_mpi_backends = c_flag(given%disable_mpi_backends)
        options%disable_nccl_backends = c_flag(given%disable_nccl_backends)
        options%disable_nvshmem_backends = c_flag(given%disable_nvshmem_backends)
        options%autotune_transpose_backend = c_flag(given%autotune_transpose_backend)
        options%transpose_use_inplace_buffers = c_flag(given%transpose_use_inplace_buffers)
        options%autotune_halo_backend = c_flag(given%autotune_halo_backend)
        options%halo_periods = c_flag(given%halo_periods)
    end function

    integer function cudecompGridDescCreate(handle, grid_desc, config, options) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(out) :: grid_desc
        type(cudecompGridDescConfig), intent(inout) :: config
        type(cudecompGridDescAutotuneOptions), intent(in), optional :: options
        type(cudecompGridDescAutotuneOptions), target :: c_options
        type(c_ptr) :: options_address
        integer(c_int32_t) :: given_order(3, 3)

        options_address = c_null_ptr
        if (present(options)) then
            c_options = options_for_c(options)
            options_address = c_loc(c_options)
        end if
        config%transpose_axis_contiguous = c_flag(config%transpose_axis_contiguous)
        given_order = config%transpose_mem_order
        where (given_order /= -1) config%transpose_mem_order = given_order - 1
        res = c_create(handle%address, grid_desc%address, config, c_sizeof(config), 1, options_address, &
                       c_sizeof(c_options), 1)
        config%transpose_mem_order = given_order
    end function

    integer function cudecompGridDescDestroy(handle, grid_desc) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc

        res = c_destroy(handle%address, grid_desc%address)
    end function

    integer function cudecompGetGridDescConfig(handle, grid_desc, config) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        type(cudecompGridDescConfig), intent(out) :: config

        res = c_get_config(handle%address, grid_desc%address, config)
        if (res /= CUDECOMP_RESULT_SUCCESS) return
        where (config%transpose_mem_order /= -1) config%transpose_mem_order = config%transpose_mem_order + 1
    end function

    integer function cudecompGetPencilInfo(handle, grid_desc, pencil_info, axis, halo_extents, padding) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        type(cudecompPencilInfo), intent(out) :: pencil_info
        integer, intent(in) :: axis
        integer, intent(in), optional :: halo_extents(3), padding(3)

        res = c_pencil_info(handle%address, grid_desc%address, pencil_info, axis - 1, widths(halo_extents), &
                            widths(padding))
        if (res /= CUDECOMP_RESULT_SUCCESS) return
        pencil_info%lo = pencil_info%lo + 1
        pencil_info%hi = pencil_info%hi + 1
        pencil_info%order = pencil_info%order + 1
    end function

    integer function cudecompGetShiftedRank(handle, grid_desc, axis, dim, displacement, periodic, shifted_rank) &
        result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        integer, intent(in) :: axis, dim, displacement
        logical, intent(in) :: periodic
        integer, intent(out) :: shifted_rank

        res = c_shifted_rank(handle%address, grid_desc%address, axis - 1, dim - 1, displacement, &
                             c_flag(logical(periodic, c_bool)), shifted_rank)
    end function

    integer function cudecompGetTransposeWorkspaceSize(handle, grid_desc, workspace_size) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        integer(c_int64_t), intent(out) :: workspace_size

        res = c_transpose_workspace(handle%address, grid_desc%address, workspace_size)
    end function

    integer function cudecompGetHaloWorkspaceSize(handle, grid_desc, axis, halo_extents, workspace_size) result(res)
        type(cudecompHandle), intent(in) :: handle
        type(cudecompGridDesc), intent(in) :: grid_desc
        integer, intent(in) :: axis, halo_extents(3)
        integer(c_int64_t), intent(out) :: workspace_size

        res = c_halo_workspace(handle%address, grid_desc%address, axis - 1, halo_extents, workspace_size)
    end function

    integer function cudecompGetDataTypeSize(dtype, dtype_size) result(res)
        integer, intent(in) :: dtype
        integer(c_int64_t), intent(out) :: dtype_size

        res = c_dtype_size(dtype, dtype_size)
    end function

    function cudecompTransposeCommBackendToString(comm_backend) result(text)
        integer, intent(in) :: comm_backend
        character(:), allocatable :: text

        call copy_string(c_transpose_backend_to_string(comm_backend), text)
    end function

    function cudecompHaloCommBackendToString(comm_backend) result(text)
        integer, intent(in) :: comm_backend
        character(:), allocatable :: text

        call copy_string(c_halo_backend_to_string(comm_backend), text)
    end function

    subroutine copy_string(address, text)
        type(c_ptr), intent(in) :: address
        character(:), allocatable, intent(out) :: text
        character(kind=c_char), pointer :: letters(:)
        integer :: i

        call c_f_pointer(address, letters, [c_strlen(address)])
        allocate (character(size(letters)) :: text)
        do i = 1, size(letters)
            text(i:i) = letters(i)
        end do
    end subroutine
end module
