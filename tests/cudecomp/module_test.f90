!> module cudecomp, on 4 ranks. Kinds and iso_c_binding come through it, as programs expect.
program module_test
    use cudecomp
    use mpi_f08
    implicit none

    interface
        integer(c_int64_t) function layout_in_c(index) bind(c)
            import
            integer(c_int32_t), value :: index
        end function
        logical(c_bool) function open_machine(stream) bind(c)
            import
            integer(c_intptr_t), intent(out) :: stream
        end function
        type(c_ptr) function allocate_array(bytes) bind(c)
            import
            integer(c_size_t), value :: bytes
        end function
        subroutine release_array(array) bind(c)
            import
            type(c_ptr), value :: array
        end subroutine
        subroutine copy_array(to, from, bytes) bind(c)
            import
            type(c_ptr), value :: to, from
            integer(c_size_t), value :: bytes
        end subroutine
    end interface

    integer, parameter :: gdims(3) = [7, 9, 8], room = 4096
    real(real64), parameter :: poison = -1
    type(cudecompHandle) :: handle
    type(c_ptr) :: memory(2) ! on the GPU, if there is one
    real(real64), pointer :: a(:), b(:)
    integer(c_intptr_t) :: stream
    integer :: rank = 0, failures = 0
    logical :: on_gpu, for_gpu

    call refused(cudecompInit(handle, MPI_COMM_WORLD), 'before MPI has started')
    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    on_gpu = open_machine(stream)
    for_gpu = is_set('TEST_ON_GPU')
    if (on_gpu .or. .not. for_gpu) then
        call test_all()
    else if (is_set('TEST_NEEDS_GPU')) then
        call check(.false., 'there is a GPU')
    else if (rank == 0) then
        print '(a)', 'All skipped: there is no GPU, or no CUDA in this build'
    end if
    call MPI_Finalize()
    if (failures > 0) error stop 1
contains
    subroutine test_all()
        memory(1) = allocate_array(8_c_size_t * room)
        memory(2) = allocate_array(8_c_size_t * room)
        call c_f_pointer(memory(1), a, [room])
        call c_f_pointer(memory(2), b, [room])
        call ok(cudecompInit(handle, MPI_COMM_WORLD%MPI_VAL), 'an integer communicator')
        call ok(cudecompFinalize(handle), 'finalize')
        call ok(cudecompInit(handle=handle, comm=MPI_COMM_WORLD), 'a communicator of mpi_f08')
        call test_constants()
        call test_structs()
        call test_queries()
        call test_memory_orders()
        call test_transposes()
        call test_assumed_size(a, b, b)
        call test_halos()
        call test_buffers()
        call test_tuning()
        call test_misuse()
        call ok(cudecompFinalize(handle), 'finalize')
        call release_array(memory(1))
        call release_array(memory(2))
    end subroutine

    logical function is_set(name)
        character(*), intent(in) :: name
        integer :: status

        call get_environment_variable(name, status=status)
        is_set = status == 0
    end function

    subroutine check(holds, what)
        logical, intent(in) :: holds
        character(*), intent(in) :: what

        if (holds) return
        failures = failures + 1
        print '(a, i0, 2a)', 'FAILED on rank ', rank, ': ', what
    end subroutine

    subroutine ok(res, what)
        integer, intent(in) :: res
        character(*), intent(in) :: what

        call check(res == CUDECOMP_RESULT_SUCCESS, what)
    end subroutine

    subroutine refused(res, what)
        integer, intent(in) :: res
        character(*), intent(in) :: what

        call check(res == CUDECOMP_RESULT_INVALID_USAGE, what)
    end subroutine

    type(cudecompGridDescConfig) function usual_config() result(config)
        call ok(cudecompGridDescConfigSetDefaults(config=config), 'defaults')
        config%gdims = gdims
        config%pdims = [2, 2]
        config%transpose_comm_backend = CUDECOMP_TRANSPOSE_COMM_NVSHMEM
    end function

    type(cudecompGridDesc) function describe(given) result(grid)
        type(cudecompGridDescConfig), intent(in) :: given
        type(cudecompGridDescConfig) :: config

        config = given
        call ok(cudecompGridDescCreate(handle, grid, config), 'create')
    end function

    !> Interior cells, or with `whole` those of the periodic halos too, hold the number of their global cell.
    function numbered(grid, axis, halo, padding, whole) result(values)
        type(cudecompGridDesc), intent(in) :: grid
        integer, intent(in) :: axis
        integer, intent(in), optional :: halo(3), padding(3)
        logical, intent(in), optional :: whole(3)
        real(real64) :: values(room)
        type(cudecompPencilInfo) :: info
        integer :: element, cell(3), global(3), reach(3)

        call ok(cudecompGetPencilInfo(handle, grid, info, axis, halo, padding), 'pencil')
        reach = 0
        if (present(whole)) reach = merge(info%halo_extents(info%order), 0, whole(info%order))
        values = poison
        do element = 0, int(info%size) - 1
            cell = modulo(element / [1, info%shape(1), info%shape(1) * info%shape(2)], info%shape)
            cell = cell + info%lo - info%halo_extents(info%order)
            global(info%order) = cell
            if (all(cell >= info%lo - reach .and. cell <= info%hi + reach)) &
                values(element + 1) = sum(modulo(global - 1, gdims) * [1, 100, 10000])
        end do
    end function

    subroutine put(array, values)
        real(real64), pointer, intent(in) :: array(:)
        real(real64), intent(in) :: values(room)
        real(real64), target :: held(room)

        held = values
        call copy_array(c_loc(array), c_loc(held), c_sizeof(held))
    end subroutine

    subroutine expect(array, values, what)
        real(real64), pointer, intent(in) :: array(:)
        real(real64), intent(in) :: values(room)
        character(*), intent(in) :: what
        real(real64), target :: held(room)

        call copy_array(c_loc(held), c_loc(array), c_sizeof(held))
        call check(all(nint(held) == nint(values)), what)
    end subroutine

    subroutine test_constants()
        integer(int64) :: bytes
        integer :: i

        call check(all([CUDECOMP_MAJOR, CUDECOMP_MINOR, CUDECOMP_PATCH] == [0, 7, 0]), 'the version')
        call check(all([CUDECOMP_RESULT_SUCCESS, CUDECOMP_RESULT_INVALID_USAGE, CUDECOMP_RESULT_NOT_SUPPORTED, &
                        CUDECOMP_RESULT_INTERNAL_ERROR, CUDECOMP_RESULT_CUDA_ERROR, CUDECOMP_RESULT_CUTENSOR_ERROR, &
                        CUDECOMP_RESULT_MPI_ERROR, CUDECOMP_RESULT_NCCL_ERROR, CUDECOMP_RESULT_NVSHMEM_ERROR, &
                        CUDECOMP_RESULT_NVML_ERROR] == [(i, i=0, 9)]), 'results')
        call check(all([CUDECOMP_TRANSPOSE_COMM_MPI_P2P, CUDECOMP_TRANSPOSE_COMM_MPI_P2P_PL, &
                        CUDECOMP_TRANSPOSE_COMM_MPI_A2A, CUDECOMP_TRANSPOSE_COMM_NCCL, &
                        CUDECOMP_TRANSPOSE_COMM_NCCL_PL, CUDECOMP_TRANSPOSE_COMM_NVSHMEM, &
                        CUDECOMP_TRANSPOSE_COMM_NVSHMEM_PL, CUDECOMP_TRANSPOSE_COMM_NVSHMEM_SM] == [(i, i=1, 8)]), &
                   'transpose backends')
        call check(all([CUDECOMP_HALO_COMM_MPI, CUDECOMP_HALO_COMM_MPI_BLOCKING, CUDECOMP_HALO_COMM_NCCL, &
                        CUDECOMP_HALO_COMM_NVSHMEM, CUDECOMP_HALO_COMM_NVSHMEM_BLOCKING] == [(i, i=1, 5)]), &
                   'halo backends')
        call check(all([CUDECOMP_FLOAT, CUDECOMP_DOUBLE, CUDECOMP_FLOAT_COMPLEX, CUDECOMP_DOUBLE_COMPLEX] == &
                       [-1, -2, -3, -4]), 'types')
        call check(all([CUDECOMP_AUTOTUNE_GRID_TRANSPOSE, CUDECOMP_AUTOTUNE_GRID_HALO, CUDECOMP_RANK_ORDER_DEFAULT, &
                        CUDECOMP_RANK_ORDER_ROW_MAJOR, CUDECOMP_RANK_ORDER_COL_MAJOR] == [0, 1, 0, 1, 2]), 'modes')
        call check(cudecompTransposeCommBackendToString(comm_backend=2)//'.' == 'MPI_P2P (pipelined).', 'a string')
        call check(cudecompHaloCommBackendToString(comm_backend=5)//'.' == 'NVSHMEM (blocking).', 'a halo string')
        call check(cudecompHaloCommBackendToString(0) == 'ERROR', 'no backend')
        call ok(cudecompGetDataTypeSize(dtype=CUDECOMP_DOUBLE_COMPLEX, dtype_size=bytes), 'a size')
        call check(bytes == 16, 'the size of a double complex')
    end subroutine

    function offsets(base, members)
        type(c_ptr), intent(in) :: base, members(:)
        integer(int64) :: offsets(size(members))

        offsets = transfer(members, [0_c_intptr_t]) - transfer(base, 0_c_intptr_t)
    end function

    subroutine test_structs()
        type(cudecompGridDescConfig), target :: c
        type(cudecompGridDescAutotuneOptions), target :: o
        type(cudecompPencilInfo), target :: p
        integer :: i

        call check(all([c_sizeof(c), c_sizeof(o), c_sizeof(p), &
            offsets(c_loc(c), [c_loc(c%gdims), c_loc(c%gdims_dist), c_loc(c%pdims), c_loc(c%rank_order), &
                c_loc(c%transpose_comm_backend), c_loc(c%transpose_axis_contiguous), c_loc(c%transpose_mem_order), &
                c_loc(c%halo_comm_backend)]), &
            offsets(c_loc(o), [c_loc(o%n_warmup_trials), c_loc(o%n_trials), c_loc(o%grid_mode), c_loc(o%dtype), &
                c_loc(o%allow_uneven_decompositions), c_loc(o%disable_mpi_backends), c_loc(o%disable_nccl_backends), &
                c_loc(o%disable_nvshmem_backends), c_loc(o%skip_threshold), c_loc(o%autotune_transpose_backend), &
                c_loc(o%transpose_use_inplace_buffers), c_loc(o%transpose_op_weights), &
                c_loc(o%transpose_input_halo_extents), c_loc(o%transpose_output_halo_extents), &
                c_loc(o%transpose_input_padding), c_loc(o%transpose_output_padding), c_loc(o%autotune_halo_backend), &
                c_loc(o%halo_extents), c_loc(o%halo_periods), c_loc(o%halo_axis), c_loc(o%halo_padding)]), &
            offsets(c_loc(p), [c_loc(p%shape), c_loc(p%lo), c_loc(p%hi), c_loc(p%order), c_loc(p%halo_extents), &
                c_loc(p%padding), c_loc(p%size)]), -1_int64] == [(layout_in_c(i), i=0, 39)]), 'the structs are C''s')
        call ok(cudecompGridDescAutotuneOptionsSetDefaults(options=o), 'options')
        call check(o%halo_axis == 1 .and. o%n_trials == 5 .and. logical(o%allow_uneven_decompositions), 'defaults')
        call check(all(shape(o%transpose_input_padding) == [3, 4]) .and. kind(o%halo_periods) == c_bool, 'members')
    end subroutine

    subroutine test_queries()
        integer, parameter :: y_lo(0:1) = [1, 6], y_hi(0:1) = [5, 9], z_lo(0:1) = [1, 5]
        type(cudecompGridDesc) :: grid
        type(cudecompPencilInfo) :: info
        integer(int64) :: elements
        integer :: other

        grid = describe(usual_config())
        call ok(cudecompGetPencilInfo(handle=handle, grid_desc=grid, pencil_info=info, axis=1, padding=[3, 0, 0]), 'x')
        call check(all(info%lo == [1, y_lo(rank / 2), z_lo(mod(rank, 2))]), 'lo counts from 1')
        call check(all(info%hi == [7, y_hi(rank / 2), z_lo(mod(rank, 2)) + 3]), 'hi counts from 1')
        call check(all(info%order == [1, 2, 3]) .and. info%shape(1) == 10, 'order counts from 1')
        call ok(cudecompGetShiftedRank(handle, grid, axis=1, dim=2, displacement=1, periodic=.false., &
                                       shifted_rank=other), 'shift')
        call check(other == merge(rank + 2, -1, rank < 2), 'ranks count from 0')
        call ok(cudecompGetShiftedRank(handle, grid, 3, 2, -1, .true., other), 'shift')
        call check(other == ieor(rank, 1), 'a periodic shift')
        call ok(cudecompGetTransposeWorkspaceSize(handle, grid, workspace_size=elements), 'workspace')
        call check(elements == 192 + 4 * 5 * 8, 'the workspace of transposes')
        call ok(cudecompGetHaloWorkspaceSize(handle, grid, axis=3, halo_extents=[0, 0, 4], workspace_size=elements), &
                'workspace')
        call check(elements == merge(512, 256, rank == 0), 'the workspace of halos')
        call ok(cudecompGridDescDestroy(handle=handle, grid_desc=grid), 'destroy')
    end subroutine

    subroutine test_memory_orders()
        integer, parameter :: orders(3, 3) = reshape([1, 3, 2, 3, 1, 2, 2, 1, 3], [3, 3])
        type(cudecompGridDescConfig) :: config, known
        type(cudecompGridDesc) :: grid
        type(cudecompPencilInfo) :: info
        integer :: unset

        config = usual_config()
        config%transpose_axis_contiguous = .true.
        do unset = -1, 0
            config%transpose_mem_order = unset
            call ok(cudecompGetPencilInfo(handle, describe(config), info, 2), 'y')
            call check(all(info%order == [2, 3, 1]), '0 and -1 both mean unset')
        end do
        config%transpose_mem_order = orders
        call ok(cudecompGridDescCreate(handle=handle, grid_desc=grid, config=config), 'create')
        call check(all(config%transpose_mem_order == orders), 'the order stays as given')
        call check(config%rank_order == CUDECOMP_RANK_ORDER_ROW_MAJOR, 'the rank order is written back')
        call ok(cudecompGetPencilInfo(handle, grid, info, 2), 'y')
        call check(all(info%order == orders(:, 2)), 'the order is (i, axis)')
        call ok(cudecompGetGridDescConfig(handle, grid, config=known), 'config')
        call check(all(known%transpose_mem_order == orders), 'the order comes back from 1')
    end subroutine

    subroutine test_transposes()
        integer, parameter :: halo(3) = [1, 2, 0]
        type(cudecompGridDescConfig) :: config
        type(cudecompGridDesc) :: grid
        real(real64), pointer :: cube(:, :, :)
        complex(real32), pointer :: other_type(:, :)
        integer :: padding(3)

        padding = [rank, 0, 1]
        config = usual_config()
        config%transpose_axis_contiguous = .true.
        grid = describe(config)
        call c_f_pointer(memory(1), cube, [16, 16, 16])
        call c_f_pointer(memory(2), other_type, [64, 64])
        call put(a, numbered(grid, 1))
        call put(b, spread(poison, 1, room))
        call ok(cudecompTransposeXToY(handle, grid, cube, other_type, a, CUDECOMP_DOUBLE, output_halo_extents=halo), &
                'xy')
        call expect(b, numbered(grid, 2, halo), 'X to Y')
        call expect(a, numbered(grid, 1), 'the input of X to Y')
        call put(a, spread(poison, 1, room))
        call ok(cudecompTransposeYToZ(handle=handle, grid_desc=grid, input=b, output=a, work=a, dtype=CUDECOMP_DOUBLE, &
                                      input_halo_extents=halo, output_padding=padding, stream=stream), 'yz')
        call expect(a, numbered(grid, 3, padding=padding), 'Y to Z')
        call ok(cudecompTransposeZToY(handle, grid, a, a, b, CUDECOMP_FLOAT_COMPLEX, input_padding=padding), 'zy')
        call put(b, spread(poison, 1, room))
        call ok(cudecompTransposeYToX(handle, grid, a(1), b, b, CUDECOMP_DOUBLE, [0, 0, 0], halo, [0, 0, 0], padding, &
                                      stream), 'yx')
        call expect(b, numbered(grid, 1, halo, padding), 'Z to Y in place, and Y to X')
    end subroutine

    subroutine test_assumed_size(input, output, work)
        real(real64), target :: input(*), output(4, 0:*), work(0:*)
        type(cudecompGridDesc) :: grid

        grid = describe(usual_config())
        call put(a, numbered(grid, 2))
        call put(b, spread(poison, 1, room))
        call ok(cudecompTransposeYToZ(handle, grid, input, output, work, CUDECOMP_DOUBLE), 'assumed size')
        call expect(b, numbered(grid, 3), 'arrays of assumed size')
    end subroutine

    subroutine test_halos()
        integer, parameter :: halo(3) = [1, 2, 1]
        logical, parameter :: periods(3) = .true.
        type(cudecompGridDesc) :: grid
        integer :: dim

        grid = describe(usual_config())
        call put(a, numbered(grid, 1, halo, [rank, 0, 0]))
        do dim = 1, 3
            call ok(cudecompUpdateHalosX(handle, grid, a, b, CUDECOMP_DOUBLE, halo, periods, dim, [rank, 0, 0], &
                                         stream), 'x')
        end do
        call expect(a, numbered(grid, 1, halo, [rank, 0, 0], periods), 'three calls fill the corners')
        call put(a, numbered(grid, 2, halo))
        call ok(cudecompUpdateHalosY(handle, grid, a, b, CUDECOMP_DOUBLE, halo, [.true., .false., .true.], 2), 'y')
        call expect(a, numbered(grid, 2, halo), 'an outer halo is left alone')
        call put(a, numbered(grid, 3, halo))
        call ok(cudecompUpdateHalosZ(handle=handle, grid_desc=grid, input=a, work=b, dtype=CUDECOMP_DOUBLE, &
                                     halo_extents=halo, halo_periods=periods, dim=1), 'z')
        call expect(a, numbered(grid, 3, halo, whole=[.true., .false., .false.]), 'dim counts from 1')
    end subroutine

    !> Penna knows the size of a buffer on its heap, and would refuse one with too few bytes.
    subroutine test_buffers()
        type(cudecompGridDesc) :: grid
        type(cudecompPencilInfo) :: info
        real(real32), pointer, contiguous :: r4(:)
        real(real64), pointer :: r8(:)
        complex(real32), pointer :: c4(:)
        complex(real64), pointer, contiguous :: c8(:)

        grid = describe(usual_config())
        call ok(cudecompGetPencilInfo(handle, grid, info, 2), 'y')
        call ok(cudecompMalloc(handle, grid, r4, info%size), 'real32')
        call ok(cudecompMalloc(handle=handle, grid_desc=grid, buffer=r8, buffer_size=info%size), 'real64')
        call ok(cudecompMalloc(handle, grid, c4, info%size), 'complex32')
        call ok(cudecompMalloc(handle, grid, c8, info%size), 'complex64')
        call check(all([size(r4), size(r8), size(c4), size(c8)] == info%size), 'sizes are in elements')
        call ok(cudecompTransposeXToY(handle, grid, a, r4, b, CUDECOMP_FLOAT), 'room for real32')
        call ok(cudecompTransposeXToY(handle, grid, a, r8, b, CUDECOMP_DOUBLE), 'room for real64')
        call ok(cudecompTransposeXToY(handle, grid, a, c4, b, CUDECOMP_FLOAT_COMPLEX), 'room for complex32')
        call ok(cudecompTransposeXToY(handle, grid, a, c8, b, CUDECOMP_DOUBLE_COMPLEX), 'room for complex64')
        call ok(cudecompFree(handle, grid, r4), 'free')
        call ok(cudecompFree(handle=handle, grid_desc=grid, buffer=r8), 'free')
        call ok(cudecompFree(handle, grid, c4), 'free')
        call ok(cudecompFree(handle, grid, c8), 'free')
        call check(.not. (associated(r4) .or. associated(r8) .or. associated(c4) .or. associated(c8)), 'nullified')
        call ok(cudecompFree(handle, grid, r8), 'free takes a null pointer')
        call refused(cudecompMalloc(handle, grid, r8, int(rank - 1, int64)), 'a size below 1')
        call check(cudecompMalloc(handle, grid, c8, 2_int64**60 + 1) == CUDECOMP_RESULT_CUDA_ERROR, 'too many bytes')
    end subroutine

    !> With x of length 1, only one row leaves no pencil empty.
    subroutine test_tuning()
        type(cudecompGridDescConfig) :: config
        type(cudecompGridDescAutotuneOptions) :: options
        type(cudecompGridDesc) :: grid

        config = usual_config()
        config%gdims(1) = 1
        config%pdims = 0
        config%halo_comm_backend = 0
        call ok(cudecompGridDescAutotuneOptionsSetDefaults(options), 'options')
        options%n_trials = 1
        options%autotune_halo_backend = .true.
        options%disable_mpi_backends = .true.
        options%disable_nccl_backends = .true.
        options%halo_extents = 1
        options%halo_axis = 0
        call refused(cudecompGridDescCreate(handle, grid, config, options), 'halo_axis 0')
        options%halo_axis = 3
        call ok(cudecompGridDescCreate(handle, grid, config, options=options), 'tuning')
        call check(all(config%pdims == [1, 4]) .and. config%halo_comm_backend == CUDECOMP_HALO_COMM_NVSHMEM, 'choice')
    end subroutine

    subroutine test_misuse()
        type(cudecompGridDescConfig) :: untouched
        type(cudecompGridDesc) :: grid, never_made
        type(cudecompPencilInfo) :: info

        grid = describe(usual_config())
        call refused(cudecompGridDescCreate(handle, never_made, untouched), 'a config without its defaults')
        call refused(cudecompGetPencilInfo(handle, never_made, info, 1), 'no descriptor')
        call refused(cudecompGetPencilInfo(handle, grid, info, 0), 'axis 0')
        call refused(cudecompUpdateHalosX(handle, grid, a, b, CUDECOMP_DOUBLE, [1, 1, 1], dim=4), 'dim 4')
        call refused(cudecompTransposeXToY(handle, grid, a(::merge(2, 1, rank == 3)), b, b, CUDECOMP_DOUBLE), &
                     'a section that is not contiguous on one rank')
    end subroutine
end program
