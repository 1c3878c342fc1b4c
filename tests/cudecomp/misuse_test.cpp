/* In a collective call only the last rank errs. All must hear of it, and the handle must go on working. */
#include "tests/cudecomp/fixture.h"

#include <cmath>
#include <cstring>
#include <unistd.h>

namespace
{

class Misuse : public Fixture
{
protected:
    void SetUp() override
    {
        Fixture::SetUp();
        if (!handle)
            return;
        errs = rank == ranks - 1;
        blame = "on rank " + std::to_string(ranks - 1) + ": ";
        grid = describe();
        expect_all_to_work(); /* so that the ranks which do not err find their plans */
    }

    void TearDown() override
    {
        if (handle)
            expect_all_to_work();
        Fixture::TearDown();
    }

    void expect_all_to_work() const
    {
        expect_right(grid, Transpose{});
        expect_right(grid, Update{});
    }

    template <class T>
    T wrongly(T wrong, T right) const
    {
        return errs ? wrong : right;
    }

    cudecompResult_t create(const std::function<void(Config &, Options &)> &spoil, bool tunes = false) const
    {
        Config made = config({8, 8, 8}, tunes ? Grid{0, 0} : squarest());
        Options tuning = options();
        cudecompGridDesc_t result = grid;

        tuning.autotune_transpose_backend = tuning.autotune_halo_backend = tunes;
        if (errs)
            spoil(made, tuning);
        const cudecompResult_t outcome = cudecompGridDescCreate(handle, &result, &made, &tuning);
        EXPECT_EQ(result, nullptr);
        return outcome;
    }

    struct Arguments {
        cudecompGridDesc_t grid;
        void *input, *output, *work;
        cudecompDataType_t dtype = CUDECOMP_DOUBLE;
        const int32_t *halo = nullptr, *out_halo = nullptr, *padding = nullptr, *out_padding = nullptr;
        const bool *periods = nullptr;
        int which = 0;
        int dim = 1;
    };

    /** A transpose or an update, which must leave its arrays as they were. */
    cudecompResult_t call(bool halos, const std::function<void(Arguments &)> &spoil) const
    {
        const Words words(4000, rank);
        const Array input(Words(4000, 77));
        const Array output(words);
        const std::array<bool, 3> periods = {true, true, true};
        Arguments a = {grid, halos ? output.data() : input.data(), output.data(), output.data()};

        a.halo = halos ? ones.data() : nullptr;
        a.periods = periods.data();
        if (errs)
            spoil(a);
        const cudecompResult_t result =
            halos ? updates[a.which](handle, a.grid, a.input, a.work, a.dtype, a.halo, a.periods, a.dim,
                                     a.padding, nullptr)
                  : transposes[a.which](handle, a.grid, a.input, a.output, a.work, a.dtype, a.halo,
                                        a.out_halo, a.padding, a.out_padding, nullptr);
        EXPECT_TRUE(output.read() == words);
        return result;
    }

    const Triple ones = {1, 1, 1};
    const Triple twos = {2, 2, 2};
    const Triple negative = {0, -1, 0};
    cudecompGridDesc_t grid = nullptr;
    bool errs = false;
    std::string blame;
};

#define CONFIG(statement) create([&](Config &c, Options &) { statement; })
#define TUNING(statement) create([&](Config &, Options &o) { statement; }, true)
#define TRANSPOSE(statement) call(false, [&](Arguments &a) { statement; })
#define UPDATE(statement) call(true, [&](Arguments &a) { statement; })

TEST_F(Misuse, NoHandle)
{
    Config made = config({8, 8, 8}, squarest());
    cudecompHandle_t other = handle;
    cudecompGridDesc_t result = nullptr;
    void *buffer = &made;

    MISUSE(cudecompInit(wrongly<cudecompHandle_t *>(nullptr, &other), MPI_COMM_WORLD),
           blame + "handle is NULL");
    MISUSE(cudecompInit(&other, MPI_COMM_NULL), "comm is MPI_COMM_NULL");
    EXPECT_EQ(other, nullptr);
    MISUSE(cudecompFinalize(nullptr), "cudecompFinalize: handle is NULL");
    MISUSE(cudecompGridDescCreate(nullptr, &result, &made, nullptr), "handle is NULL");
    MISUSE(cudecompGridDescDestroy(nullptr, grid), "handle is NULL");
    MISUSE(cudecompGetGridDescConfig(nullptr, grid, &made), "handle is NULL");
    MISUSE(cudecompFree(nullptr, grid, buffer), "handle is NULL");
    MISUSE(cudecompTransposeXToY(nullptr, grid, buffer, buffer, buffer, CUDECOMP_FLOAT, nullptr, nullptr,
                                 nullptr, nullptr, nullptr),
           "handle is NULL");
    MISUSE(cudecompUpdateHalosX(nullptr, grid, buffer, buffer, CUDECOMP_FLOAT, ones.data(), nullptr, 0,
                                nullptr, nullptr),
           "handle is NULL");
    MISUSE(cudecompMalloc(nullptr, grid, &buffer, 8), "handle is NULL");

    const Setting setting("PENNA_TIMEOUT", "soon");
    MISUSE(cudecompInit(&other, MPI_COMM_WORLD), "PENNA_TIMEOUT");
}

TEST_F(Misuse, Queries)
{
    const Triple huge = {1 << 30, 0, 0};
    Pencil info;
    int64_t size = 0;
    int32_t found = 0;

    MISUSE(cudecompGridDescConfigSetDefaults(nullptr), "config is NULL");
    MISUSE(cudecompGridDescAutotuneOptionsSetDefaults(nullptr), "options is NULL");
    MISUSE(cudecompGetDataTypeSize(cudecompDataType_t(0), &size), "dtype is 0");
    MISUSE(cudecompGetDataTypeSize(CUDECOMP_FLOAT, nullptr), "dtype_size is NULL");
    MISUSE(cudecompGetGridDescConfig(handle, grid, nullptr), "config is NULL");
    MISUSE(cudecompGetPencilInfo(handle, nullptr, &info, 0, nullptr, nullptr), "grid_desc is NULL");
    MISUSE(cudecompGetPencilInfo(handle, grid, nullptr, 0, nullptr, nullptr), "pencil_info is NULL");
    MISUSE(cudecompGetPencilInfo(handle, grid, &info, 3, nullptr, nullptr), "axis is 3");
    MISUSE(cudecompGetPencilInfo(handle, grid, &info, 0, negative.data(), nullptr),
           "halo_extents is (0, -1, 0)");
    MISUSE(cudecompGetPencilInfo(handle, grid, &info, 0, nullptr, negative.data()), "padding is (0, -1, 0)");
    MISUSE(cudecompGetPencilInfo(handle, grid, &info, 0, huge.data(), nullptr), "too large");
    MISUSE(cudecompGetShiftedRank(handle, grid, -1, 0, 1, true, &found), "axis is -1");
    MISUSE(cudecompGetShiftedRank(handle, grid, 0, 3, 1, true, &found), "dim is 3");
    MISUSE(cudecompGetShiftedRank(handle, grid, 0, 0, 1, true, nullptr), "shifted_rank is NULL");
    MISUSE(cudecompGetTransposeWorkspaceSize(handle, grid, nullptr), "workspace_size is NULL");
    MISUSE(cudecompGetHaloWorkspaceSize(handle, grid, 3, ones.data(), &size), "axis is 3");
    MISUSE(cudecompGetHaloWorkspaceSize(handle, grid, 0, nullptr, &size), "halo_extents is NULL");
    MISUSE(cudecompGetHaloWorkspaceSize(handle, grid, 0, ones.data(), nullptr), "workspace_size is NULL");
}

TEST_F(Misuse, Configs)
{
    Config made = config({8, 8, 8}, squarest());
    Config untuned = config({8, 8, 8}, {0, 0});
    cudecompGridDesc_t result = nullptr;

    MISUSE(cudecompGridDescCreate(handle, wrongly<cudecompGridDesc_t *>(nullptr, &result), &made, nullptr),
           blame + "grid_desc is NULL");
    MISUSE(cudecompGridDescCreate(handle, &result, wrongly<Config *>(nullptr, &made), nullptr),
           blame + "config is NULL");
    MISUSE(cudecompGridDescCreate(handle, &result, &untuned, nullptr), "there are no options");
    MISUSE(CONFIG(c = {}), blame + "config has not been through cudecompGridDescConfigSetDefaults");
    MISUSE(CONFIG(c.magic++), "has not been through");
    MISUSE(CONFIG(c.version++), "has not been through");
    MISUSE(CONFIG(c.struct_size--), "has not been through");
    MISUSE(CONFIG(c.gdims[1] = 0), "gdims is (8, 0, 8)");
    MISUSE(CONFIG(set(c.gdims_dist, {8, 9, 8})), "gdims_dist is (8, 9, 8)");
    MISUSE(CONFIG(c.pdims[0] = 0), "pdims is 0 x");
    MISUSE(CONFIG(c.pdims[1] = 0), " x 0, and must");
    MISUSE(CONFIG(c.pdims[1]++), "pdims is");
    MISUSE(CONFIG((c.pdims[0] = -1, c.pdims[1] = -ranks)), "pdims is -1 x");
    MISUSE(CONFIG(c.rank_order = cudecompRankOrder_t(3)), "rank_order is 3");
    MISUSE(CONFIG(c.transpose_comm_backend = {}), "transpose_comm_backend is 0");
    MISUSE(CONFIG(c.halo_comm_backend = cudecompHaloCommBackend_t(6)), "halo_comm_backend is 6");
    MISUSE(CONFIG(set(c.transpose_mem_order[0], {0, 1, 2})), "(-1, -1, -1) for the Y pencil");
    MISUSE(CONFIG(for (auto &order
                       : c.transpose_mem_order) set(order, {0, 1, 1})),
           "(0, 1, 1) for the X pencil");
}

TEST_F(Misuse, TuningOptions)
{
    const int32_t two = 2;

    MISUSE(TUNING(o = {}), blame + "options has not been through");
    MISUSE(TUNING(o.n_trials = 0), "n_trials is 0");
    MISUSE(TUNING(o.n_warmup_trials = -1), "n_warmup_trials is -1");
    MISUSE(TUNING(o.dtype = {}), "dtype is 0");
    MISUSE(TUNING(std::memcpy(&o.grid_mode, &two, sizeof two)), "grid_mode is 2");
    MISUSE(TUNING(o.skip_threshold = NAN), "skip_threshold has nan");
    MISUSE(TUNING(o.transpose_op_weights[2] = -1), "transpose_op_weights has -1");
    MISUSE(TUNING(o.transpose_output_padding[3][0] = -1), "transpose_output_padding is (-1, 0, 0)");
    MISUSE(TUNING(o.halo_axis = 3), "halo_axis is 3");
    MISUSE(TUNING(o.halo_extents[2] = -1), "halo_extents is (0, 0, -1)");
    MISUSE(TUNING(o.disable_mpi_backends = o.disable_nccl_backends = o.disable_nvshmem_backends = true),
           "leave no choice for transpose_comm_backend");
}

TEST_F(Misuse, TuningSettings)
{
    const std::vector<std::array<const char *, 2>> settings = {
        {"CUDECOMP_AUTOTUNE_TRANSPOSE_BACKENDS", "NCCL,MPI"},
        {"CUDECOMP_AUTOTUNE_HALO_BACKENDS", "^MPI_A2A"},
        {"CUDECOMP_AUTOTUNE_P_ROW_RANGE", "2"},
        {"CUDECOMP_AUTOTUNE_P_ROW_RANGE", "3,2"},
        {"CUDECOMP_AUTOTUNE_P_COL_RANGE", "1,2x"},
        {"CUDECOMP_AUTOTUNE_P_COL_RANGE", "-1,2"},
    };

    for (const auto &words : settings) {
        const Setting setting(words[0], errs ? words[1] : "");

        MISUSE(TUNING((void)o), blame + words[0] + " is \"" + words[1]);
    }
}

TEST_F(Misuse, Transposes)
{
    MISUSE(TRANSPOSE(a.grid = nullptr), "cudecompTransposeXToY: " + blame + "grid_desc is NULL");
    MISUSE(TRANSPOSE(a.input = nullptr), blame + "input is NULL");
    MISUSE(TRANSPOSE(a.output = nullptr), blame + "output is NULL");
    MISUSE(TRANSPOSE(a.work = nullptr), blame + "work is NULL");
    MISUSE(TRANSPOSE(a.dtype = {}), "dtype is 0");
    MISUSE(TRANSPOSE(a.halo = negative.data()), "input_halo_extents is (0, -1, 0)");
    MISUSE(TRANSPOSE(a.out_halo = negative.data()), "output_halo_extents is");
    MISUSE(TRANSPOSE(a.padding = negative.data()), "input_padding is");
    MISUSE(TRANSPOSE(a.out_padding = negative.data()), "output_padding is");
}

TEST_F(Misuse, Halos)
{
    MISUSE(UPDATE(a.grid = nullptr), "cudecompUpdateHalosX: " + blame + "grid_desc is NULL");
    MISUSE(UPDATE(a.input = nullptr), blame + "input is NULL");
    MISUSE(UPDATE(a.work = nullptr), "work is NULL");
    MISUSE(UPDATE(a.dtype = {}), "dtype is 0");
    MISUSE(UPDATE(a.dim = 3), "dim is 3");
    MISUSE(UPDATE(a.halo = nullptr), "halo_extents is NULL");
    MISUSE(UPDATE(a.halo = negative.data()), "halo_extents is (0, -1, 0)");
    MISUSE(UPDATE(a.padding = negative.data()), "padding is (0, -1, 0)");
}

/* Penna finds this after the vote, so only the rank that errs is sure to hear of it. */
TEST_F(Misuse, ArraysThatOverlap)
{
    const Array array(Words(4000));
    char *const start = static_cast<char *>(array.data());
    const auto transpose = [&] {
        return cudecompTransposeXToY(handle, grid, start, start + wrongly(8, 8000), start, CUDECOMP_DOUBLE,
                                     nullptr, nullptr, nullptr, nullptr, nullptr);
    };
    Config made = config({8, 8, 8}, {0, 0});
    const Options tuning = options();
    cudecompGridDesc_t tuned = nullptr;

    if (errs)
        MISUSE(transpose(), "overlaps");
    else
        standard_error_of(transpose);
    OK(cudecompGridDescCreate(handle, &tuned, &made, &tuning));
}

TEST_F(Misuse, RanksThatDisagree)
{
    if (ranks == 1)
        GTEST_SKIP() << "it needs 2 ranks";
    cudecompGridDesc_t second = describe();
    void *buffer = nullptr;

    expect_right(second, Transpose{});
    expect_right(grid, Transpose{3});
    MISUSE(CONFIG(c.gdims[2] = 9),
           blame + "the ranks disagree: here gdims is (8, 8, 9), and on rank 0 gdims is (8, 8, 8)");
    MISUSE(CONFIG(c.transpose_axis_contiguous[2] = true), "here the Z pencil's order is (2, 0, 1)");
    MISUSE(CONFIG(c.halo_comm_backend = CUDECOMP_HALO_COMM_NCCL), "here halo_comm_backend is NCCL");
    MISUSE(TUNING(o.disable_nccl_backends = true), "the ranks disagree");
    MISUSE(TUNING(o.transpose_op_weights[3] = 0), "the ranks disagree");
    MISUSE(TRANSPOSE(a.grid = second), "here grid_desc is number 2");
    MISUSE(TRANSPOSE(a.which = 3), "here the call is cudecompTransposeYToX");
    MISUSE(TRANSPOSE(a.dtype = CUDECOMP_FLOAT_COMPLEX), "here dtype is -3");
    MISUSE(TRANSPOSE(a.out_halo = ones.data()), "here the output's halo is (1, 1, 1)");
    MISUSE(UPDATE(a.halo = twos.data()), "here the input's halo is (2, 2, 2)");
    MISUSE(UPDATE(a.dim = 2), "here dim is z");
    MISUSE(UPDATE(a.periods = nullptr), "here dim is not periodic");
    MISUSE(errs ? cudecompFinalize(handle) : TRANSPOSE((void)a), "here the call is cudecompFinalize");
    MISUSE(cudecompMalloc(handle, wrongly(second, grid), &buffer, 8), "here grid_desc is number 2");
    MISUSE(cudecompGridDescDestroy(handle, wrongly(second, grid)), "here grid_desc is number 2");
}

TEST_F(Misuse, SettingsThatAreMalformedOrDiffer)
{
    cudecompHandle_t other = nullptr;

    for (const char *name :
         {"PENNA_CUDECOMP_LITERAL_NAMES", "PENNA_CUDECOMP_REGISTER", "PENNA_CUDECOMP_TRUST_REPEATS"}) {
        const Setting malformed(name, errs ? "maybe" : "no");
        MISUSE(cudecompInit(&other, MPI_COMM_WORLD), name + std::string(" is \"maybe\""));
        const Setting differs(name, errs ? "TRUE" : "no");
        if (ranks > 1) {
            MISUSE(cudecompInit(&other, MPI_COMM_WORLD), "here " + std::string(name) + " is yes");
        }
    }
}

TEST_F(Misuse, AnArrayThatNoMemoryHoldsHasADescriptorAndNoMore)
{
    cudecompGridDesc_t huge = describe(config({INT32_MAX, INT32_MAX, INT32_MAX}, squarest()));
    Pencil info;
    int64_t size = 0;

    MISUSE(cudecompGetPencilInfo(handle, huge, &info, 0, nullptr, nullptr), "too large");
    MISUSE(cudecompGetTransposeWorkspaceSize(handle, huge, &size), "too large");
    MISUSE(cudecompTransposeXToY(handle, huge, &info, &size, &size, CUDECOMP_FLOAT, nullptr, nullptr, nullptr,
                                 nullptr, nullptr),
           "too large");
    OK(cudecompGridDescDestroy(handle, huge));
}

TEST_F(Misuse, ADescriptorThatIsGone)
{
    cudecompGridDesc_t gone = describe();
    Config known;

    OK(cudecompGridDescDestroy(handle, gone));
    MISUSE(cudecompGetGridDescConfig(handle, gone, &known), "grid_desc has been destroyed");
    MISUSE(cudecompGridDescDestroy(handle, wrongly(gone, grid)), blame + "grid_desc has been destroyed");
    MISUSE(TRANSPOSE(a.grid = gone), "grid_desc has been destroyed");
}

TEST_F(Misuse, Buffers)
{
    for (cudecompGridDesc_t either : {grid, describe(1, 1)}) {
        void *buffer = nullptr;

        MISUSE(cudecompMalloc(handle, either, &buffer, wrongly(0, 8)), blame + "buffer_size is 0");
        MISUSE(cudecompMalloc(handle, either, wrongly<void **>(nullptr, &buffer), 8),
               blame + "buffer is NULL");
        FAILS(CUDA_ERROR, cudecompMalloc(handle, either, &buffer, wrongly<size_t>(SIZE_MAX, 8)), "bytes");
        EXPECT_EQ(buffer, nullptr);
        OK(cudecompMalloc(handle, either, &buffer, 8));
        MISUSE(cudecompFree(handle, nullptr, buffer), "grid_desc is NULL");
        if (either == grid) {
            MISUSE(cudecompFree(handle, either, wrongly<void *>(&buffer, buffer)), blame + "buffer is 0x");
        }
        OK(cudecompFree(handle, either, buffer));
        MISUSE(cudecompFree(handle, either, buffer), "has been freed");
    }
}

TEST_F(Misuse, APlanThatDoesNotFit)
{
    const Setting limit("PENNA_HEAP_LIMIT", "1M");

    reopen();
    grid = describe();
    Config made = config({128, 128, 128}, squarest());
    made.transpose_comm_backend = CUDECOMP_TRANSPOSE_COMM_NVSHMEM;
    made.transpose_axis_contiguous[1] = true;
    cudecompGridDesc_t large = describe(made);
    FAILS(CUDA_ERROR,
          cudecompTransposeXToY(handle, large, &made, &made, &made, CUDECOMP_DOUBLE, nullptr, nullptr,
                                nullptr, nullptr, nullptr),
          "PENNA_HEAP_LIMIT");
}

/* MPI cannot start again, so the test ends the process itself. */
LABELLED_TEST_F(Misuse, ACallAfterMpiHasEnded, "finalize")
{
    if (std::getenv("TEST_FINALIZE") == nullptr)
        GTEST_SKIP() << "host.cudecomp.finalized runs it";
    Config made = config({8, 8, 8}, squarest());
    cudecompGridDesc_t other = nullptr;
    void *buffer = nullptr;

    MPI_Finalize();
    MISUSE(TRANSPOSE(a.which = 0), "MPI is not running");
    MISUSE(UPDATE(a.which = 0), "MPI is not running");
    MISUSE(cudecompMalloc(handle, grid, &buffer, 8), "MPI is not running");
    MISUSE(cudecompGridDescCreate(handle, &other, &made, nullptr), "MPI is not running");
    std::fflush(nullptr);
    _exit(int(HasFailure()));
}

} // namespace
