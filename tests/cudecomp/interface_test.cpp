/* Constants, defaults, strings, and what a descriptor says of itself. */
#include "tests/cudecomp/fixture.h"

#include <cstring>

namespace
{

using Interface = Fixture;

bool run_from(int first, int step, std::initializer_list<int> values)
{
    for (const int value : values) {
        if (value != first)
            return false;
        first += step;
    }
    return true;
}

TEST_F(Interface, Constants)
{
    EXPECT_EQ((Triple{CUDECOMP_MAJOR, CUDECOMP_MINOR, CUDECOMP_PATCH}), (Triple{0, 7, 0}));
    EXPECT_TRUE(run_from(1, 1,
                         {CUDECOMP_TRANSPOSE_COMM_MPI_P2P, CUDECOMP_TRANSPOSE_COMM_MPI_P2P_PL,
                          CUDECOMP_TRANSPOSE_COMM_MPI_A2A, CUDECOMP_TRANSPOSE_COMM_NCCL,
                          CUDECOMP_TRANSPOSE_COMM_NCCL_PL, CUDECOMP_TRANSPOSE_COMM_NVSHMEM,
                          CUDECOMP_TRANSPOSE_COMM_NVSHMEM_PL, CUDECOMP_TRANSPOSE_COMM_NVSHMEM_SM}));
    EXPECT_TRUE(run_from(1, 1,
                         {CUDECOMP_HALO_COMM_MPI, CUDECOMP_HALO_COMM_MPI_BLOCKING, CUDECOMP_HALO_COMM_NCCL,
                          CUDECOMP_HALO_COMM_NVSHMEM, CUDECOMP_HALO_COMM_NVSHMEM_BLOCKING}));
    EXPECT_TRUE(
        run_from(-1, -1, {CUDECOMP_FLOAT, CUDECOMP_DOUBLE, CUDECOMP_FLOAT_COMPLEX, CUDECOMP_DOUBLE_COMPLEX}));
    EXPECT_TRUE(run_from(0, 1, {CUDECOMP_AUTOTUNE_GRID_TRANSPOSE, CUDECOMP_AUTOTUNE_GRID_HALO}));
    EXPECT_TRUE(run_from(
        0, 1, {CUDECOMP_RANK_ORDER_DEFAULT, CUDECOMP_RANK_ORDER_ROW_MAJOR, CUDECOMP_RANK_ORDER_COL_MAJOR}));
    EXPECT_TRUE(
        run_from(0, 1,
                 {CUDECOMP_RESULT_SUCCESS, CUDECOMP_RESULT_INVALID_USAGE, CUDECOMP_RESULT_NOT_SUPPORTED,
                  CUDECOMP_RESULT_INTERNAL_ERROR, CUDECOMP_RESULT_CUDA_ERROR, CUDECOMP_RESULT_CUTENSOR_ERROR,
                  CUDECOMP_RESULT_MPI_ERROR, CUDECOMP_RESULT_NCCL_ERROR, CUDECOMP_RESULT_NVSHMEM_ERROR,
                  CUDECOMP_RESULT_NVML_ERROR}));
}

TEST_F(Interface, StringsAndSizes)
{
    std::string names;
    std::vector<int64_t> sizes(4);

    for (int value = 0; value <= 9; value++)
        names +=
            cudecompTransposeCommBackendToString(cudecompTransposeCommBackend_t(value)) + std::string(";");
    for (int value = 0; value <= 6; value++)
        names += cudecompHaloCommBackendToString(cudecompHaloCommBackend_t(value)) + std::string(";");
    EXPECT_EQ(names,
              "ERROR;MPI_P2P;MPI_P2P (pipelined);MPI_A2A;NCCL;NCCL (pipelined);NVSHMEM;NVSHMEM (pipelined);"
              "NVSHMEM_SM;ERROR;ERROR;MPI;MPI (blocking);NCCL;NVSHMEM;NVSHMEM (blocking);ERROR;");
    for (int i = 0; i < 4; i++)
        OK(cudecompGetDataTypeSize(cudecompDataType_t(-1 - i), &sizes[i]));
    EXPECT_EQ(sizes, (std::vector<int64_t>{4, 8, 8, 16}));
}

TEST_F(Interface, ConfigDefaults)
{
    Config made;

    std::memset(&made, 1, sizeof made);
    OK(cudecompGridDescConfigSetDefaults(&made));
    EXPECT_EQ(made.struct_size, int64_t(sizeof made));
    EXPECT_TRUE(triple(made.gdims) == none && triple(made.gdims_dist) == none && !made.pdims[0] &&
                !made.pdims[1]);
    EXPECT_EQ(made.rank_order, CUDECOMP_RANK_ORDER_DEFAULT);
    EXPECT_EQ(made.transpose_comm_backend, CUDECOMP_TRANSPOSE_COMM_MPI_P2P);
    EXPECT_EQ(made.halo_comm_backend, CUDECOMP_HALO_COMM_MPI);
    for (int axis = 0; axis < 3; axis++) {
        EXPECT_FALSE(made.transpose_axis_contiguous[axis]);
        EXPECT_EQ(triple(made.transpose_mem_order[axis]), (Triple{-1, -1, -1}));
    }
}

TEST_F(Interface, StructsThatTheFirstReleaseFilledAreStillTaken)
{
    Config made = config({8, 8, 8}, squarest());
    Options tuning = options();
    cudecompGridDesc_t grid = nullptr;

    made.magic = 0x50434647;
    tuning.magic = 0x504f5054;
    OK(cudecompGridDescCreate(handle, &grid, &made, &tuning));
}

TEST_F(Interface, OptionsDefaults)
{
    Options made;

    std::memset(&made, 1, sizeof made);
    OK(cudecompGridDescAutotuneOptionsSetDefaults(&made));
    EXPECT_EQ(made.struct_size, int64_t(sizeof made));
    EXPECT_EQ((Triple{made.n_warmup_trials, made.n_trials, made.dtype}), (Triple{3, 5, CUDECOMP_DOUBLE}));
    EXPECT_TRUE(made.allow_uneven_decompositions);
    EXPECT_FALSE(made.grid_mode || made.disable_mpi_backends || made.disable_nccl_backends ||
                 made.disable_nvshmem_backends || made.skip_threshold != 0 ||
                 made.autotune_transpose_backend || made.autotune_halo_backend || made.halo_axis ||
                 made.halo_periods[0] || made.halo_periods[1] || made.halo_periods[2]);
    EXPECT_TRUE(triple(made.halo_extents) == none && triple(made.halo_padding) == none);
    for (int i = 0; i < 4; i++) {
        EXPECT_TRUE(made.transpose_op_weights[i] == 1 && !made.transpose_use_inplace_buffers[i]);
        for (const int32_t *widths :
             {made.transpose_input_halo_extents[i], made.transpose_output_halo_extents[i],
              made.transpose_input_padding[i], made.transpose_output_padding[i]})
            EXPECT_EQ(triple(widths), none);
    }
}

TEST_F(Interface, QueriesFillTheirStructsFromNothing)
{
    Config given = config({7, 9, 8}, squarest());
    Config known;
    Pencil info;

    set(given.gdims_dist, {6, 9, 7});
    given.transpose_axis_contiguous[1] = true;
    given.transpose_comm_backend = CUDECOMP_TRANSPOSE_COMM_NCCL_PL;
    given.halo_comm_backend = CUDECOMP_HALO_COMM_NVSHMEM_BLOCKING;
    cudecompGridDesc_t grid = describe(given);
    std::memset(&known, 0xff, sizeof known);
    std::memset(&info, 0xff, sizeof info);
    OK(cudecompGetGridDescConfig(handle, grid, &known));
    OK(cudecompGetPencilInfo(handle, grid, &info, 0, nullptr, nullptr));

    EXPECT_EQ(info.struct_size, int64_t(sizeof info));
    EXPECT_TRUE(triple(info.halo_extents) == none && triple(info.padding) == none);
    EXPECT_TRUE(triple(known.gdims) == triple(given.gdims) &&
                triple(known.gdims_dist) == triple(given.gdims_dist));
    EXPECT_EQ((Grid{known.pdims[0], known.pdims[1]}), squarest());
    EXPECT_EQ(known.transpose_comm_backend, given.transpose_comm_backend);
    EXPECT_EQ(known.halo_comm_backend, given.halo_comm_backend);
    EXPECT_EQ(triple(pencil(describe(known), 1).order), (Triple{1, 2, 0})); /* it makes the same again */
}

TEST_F(Interface, TheRankOrderIsWrittenBackAndFollowsTheEnvironment)
{
    const auto settled = [&](cudecompRankOrder_t order) {
        Config made = config({8, 8, 8}, squarest());
        cudecompGridDesc_t grid = nullptr;
        int32_t next = 0;

        made.rank_order = order;
        OK(cudecompGridDescCreate(handle, &grid, &made, nullptr));
        OK(cudecompGetShiftedRank(handle, grid, 0, 1, 1, true, &next));
        const int32_t rows = made.pdims[0];
        EXPECT_EQ(next, made.rank_order == CUDECOMP_RANK_ORDER_COL_MAJOR
                            ? rank / rows * rows + (rank + 1) % rows
                            : (rank + made.pdims[1]) % ranks);
        return made.rank_order;
    };

    EXPECT_EQ(settled(CUDECOMP_RANK_ORDER_DEFAULT), CUDECOMP_RANK_ORDER_ROW_MAJOR);
    EXPECT_EQ(settled(CUDECOMP_RANK_ORDER_COL_MAJOR), CUDECOMP_RANK_ORDER_COL_MAJOR);
    const Setting setting("CUDECOMP_USE_COL_MAJOR_RANK_ORDER", "1");
    EXPECT_EQ(settled(CUDECOMP_RANK_ORDER_DEFAULT), CUDECOMP_RANK_ORDER_COL_MAJOR);
    EXPECT_EQ(settled(CUDECOMP_RANK_ORDER_ROW_MAJOR), CUDECOMP_RANK_ORDER_ROW_MAJOR);
}

TEST_F(Interface, AReportIsPrintedOnRequestWhenADescriptorIsDestroyed)
{
    const auto report = [&] {
        cudecompGridDesc_t grid = describe();

        expect_right(grid, Transpose{});
        return standard_error_of([&] { OK(cudecompGridDescDestroy(handle, grid)); });
    };

    EXPECT_EQ(report(), "");
    const Setting setting("CUDECOMP_ENABLE_PERFORMANCE_REPORT", "1");
    reopen();
    const std::string said = report();
    for (const char *part : {"performance report: 7 x 9 x 8", "transposes by NVSHMEM", "pgas"})
        EXPECT_EQ(said.find(part) != std::string::npos, rank == 0) << said;
}

TEST_F(Interface, HandlesLiveSideBySide)
{
    cudecompGridDesc_t grid = describe();
    cudecompHandle_t first = handle;

    OK(cudecompInit_F(&handle, MPI_Comm_c2f(MPI_COMM_SELF)));
    expect_right(describe(config({4, 5, 6}, {1, 1})), Transpose{});
    std::swap(first, handle);
    expect_right(grid, Transpose{});
    OK(cudecompFinalize(first));
    expect_right(grid, Transpose{});
}

} // namespace
