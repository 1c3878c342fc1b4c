!> The constants and structs of cudecomp.h.
module cudecomp_types
    use, intrinsic :: iso_c_binding
    implicit none

    integer, parameter :: CUDECOMP_MAJOR = 0, CUDECOMP_MINOR = 7, CUDECOMP_PATCH = 0

    enum, bind(c)
        enumerator :: CUDECOMP_RESULT_SUCCESS = 0, CUDECOMP_RESULT_INVALID_USAGE, CUDECOMP_RESULT_NOT_SUPPORTED
        enumerator :: CUDECOMP_RESULT_INTERNAL_ERROR, CUDECOMP_RESULT_CUDA_ERROR, CUDECOMP_RESULT_CUTENSOR_ERROR
        enumerator :: CUDECOMP_RESULT_MPI_ERROR, CUDECOMP_RESULT_NCCL_ERROR, CUDECOMP_RESULT_NVSHMEM_ERROR
        enumerator :: CUDECOMP_RESULT_NVML_ERROR
    end enum

    enum, bind(c)
        enumerator :: CUDECOMP_TRANSPOSE_COMM_MPI_P2P = 1, CUDECOMP_TRANSPOSE_COMM_MPI_P2P_PL
        enumerator :: CUDECOMP_TRANSPOSE_COMM_MPI_A2A, CUDECOMP_TRANSPOSE_COMM_NCCL, CUDECOMP_TRANSPOSE_COMM_NCCL_PL
        enumerator :: CUDECOMP_TRANSPOSE_COMM_NVSHMEM, CUDECOMP_TRANSPOSE_COMM_NVSHMEM_PL
        enumerator :: CUDECOMP_TRANSPOSE_COMM_NVSHMEM_SM
    end enum

    enum, bind(c)
        enumerator :: CUDECOMP_HALO_COMM_MPI = 1, CUDECOMP_HALO_COMM_MPI_BLOCKING, CUDECOMP_HALO_COMM_NCCL
        enumerator :: CUDECOMP_HALO_COMM_NVSHMEM, CUDECOMP_HALO_COMM_NVSHMEM_BLOCKING
    end enum

    enum, bind(c)
        enumerator :: CUDECOMP_FLOAT = -1, CUDECOMP_DOUBLE = -2
        enumerator :: CUDECOMP_FLOAT_COMPLEX = -3, CUDECOMP_DOUBLE_COMPLEX = -4
    end enum

    enum, bind(c)
        enumerator :: CUDECOMP_AUTOTUNE_GRID_TRANSPOSE = 0, CUDECOMP_AUTOTUNE_GRID_HALO
    end enum

    enum, bind(c)
        enumerator :: CUDECOMP_RANK_ORDER_DEFAULT = 0, CUDECOMP_RANK_ORDER_ROW_MAJOR, CUDECOMP_RANK_ORDER_COL_MAJOR
    end enum

    type, bind(c) :: cudecompHandle
        type(c_ptr) :: address = c_null_ptr
    end type

    type, bind(c) :: cudecompGridDesc
        type(c_ptr) :: address = c_null_ptr
    end type

    !> This and the next start as zeros, so that one which skips its SetDefaults is refused every time.
    type, bind(c) :: cudecompGridDescConfig
        integer(c_int64_t) :: struct_size = 0
        integer(c_int32_t) :: magic = 0, version = 0
        integer(c_int32_t) :: gdims(3) = 0, gdims_dist(3) = 0, pdims(2) = 0
        integer(c_int) :: rank_order = 0, transpose_comm_backend = 0
        logical(c_bool) :: transpose_axis_contiguous(3) = .false.
        integer(c_int32_t) :: transpose_mem_order(3, 3) = 0 !< (i, axis); 0 and -1 both mean unset
        integer(c_int) :: halo_comm_backend = 0
    end type

    type, bind(c) :: cudecompGridDescAutotuneOptions
        integer(c_int64_t) :: struct_size = 0
        integer(c_int32_t) :: magic = 0, version = 0
        integer(c_int32_t) :: n_warmup_trials = 0, n_trials = 0
        integer(c_int) :: grid_mode = 0, dtype = 0
        logical(c_bool) :: allow_uneven_decompositions = .false., disable_mpi_backends = .false.
        logical(c_bool) :: disable_nccl_backends = .false., disable_nvshmem_backends = .false.
        real(c_double) :: skip_threshold = 0
        logical(c_bool) :: autotune_transpose_backend = .false., transpose_use_inplace_buffers(4) = .false.
        real(c_double) :: transpose_op_weights(4) = 0
        integer(c_int32_t) :: transpose_input_halo_extents(3, 4) = 0, transpose_output_halo_extents(3, 4) = 0
        integer(c_int32_t) :: transpose_input_padding(3, 4) = 0, transpose_output_padding(3, 4) = 0
        logical(c_bool) :: autotune_halo_backend = .false.
        integer(c_int32_t) :: halo_extents(3) = 0
        logical(c_bool) :: halo_periods(3) = .false.
        integer(c_int32_t) :: halo_axis = 0, halo_padding(3) = 0
    end type

    type, bind(c) :: cudecompPencilInfo
        integer(c_int64_t) :: struct_size
        integer(c_int32_t) :: magic, version
        integer(c_int32_t) :: shape(3), lo(3), hi(3), order(3), halo_extents(3), padding(3)
        integer(c_int64_t) :: size
    end type
end module
