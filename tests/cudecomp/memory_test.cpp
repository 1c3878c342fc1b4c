/* The program's memory: `work` in place, and the arrays that peers come to store into. */
#include "tests/cudecomp/fixture.h"
#include "tests/cudecomp/spies.h"

#include <memory>

namespace
{

constexpr uint32_t kept = 0x600dcafe;

class Memory : public Fixture
{
protected:
    void SetUp() override
    {
        Fixture::SetUp();
        if (handle && ranks == 1)
            GTEST_SKIP() << "it needs peers";
    }

    /** Y to Z is then among all ranks. */
    Config slabs(int backend) const
    {
        Config made = config({12, 12, 12}, {1, ranks});

        made.transpose_comm_backend = cudecompTransposeCommBackend_t(backend);
        return made;
    }

    void *buffer(cudecompGridDesc_t grid, size_t bytes) const
    {
        void *memory = nullptr;

        OK(cudecompMalloc(handle, grid, &memory, bytes));
        return memory;
    }

    size_t work_bytes(cudecompGridDesc_t grid) const
    {
        int64_t elements = 0;

        OK(cudecompGetTransposeWorkspaceSize(handle, grid, &elements));
        return 8 * size_t(elements);
    }

    /** Whether a transpose in place overwrites the first @p bytes of @p work. */
    bool overwrites(cudecompGridDesc_t grid, void *work, size_t bytes, void *array = nullptr) const
    {
        const Words before(bytes / 4, kept);
        const Array contents(before, work);

        expect_right(grid, Transpose{1, CUDECOMP_DOUBLE, {none, none, array}, {}, true, work});
        return contents.read() != before;
    }

    static int64_t heap_used()
    {
        penna_context_info info = {sizeof info};

        EXPECT_EQ(penna_context_query(spies.context, &info), PENNA_OK);
        return info.heap_used;
    }

    /** Checks a transpose into @p output, and says whether the peers stored there. */
    bool is_direct(cudecompGridDesc_t grid, void *output) const
    {
        expect_right(grid, Transpose{1, CUDECOMP_DOUBLE, {}, {none, none, output}});
        return latest_plan().route == PENNA_ROUTE_DIRECT;
    }
};

/* Ordinary memory can be mapped only on a GPU. */
TEST_F(Memory, InPlaceAFullSizedWorkIsAllThatIsNeeded)
{
    for (const int backend : {CUDECOMP_TRANSPOSE_COMM_MPI_P2P, CUDECOMP_TRANSPOSE_COMM_NVSHMEM}) {
        reopen();
        cudecompGridDesc_t grid = describe(slabs(backend));
        const bool reachable = the_machine().is_gpu || backend == CUDECOMP_TRANSPOSE_COMM_NVSHMEM;
        void *work = buffer(grid, work_bytes(grid));
        const int64_t before = heap_used();

        EXPECT_EQ(overwrites(grid, work, work_bytes(grid)), reachable);
        EXPECT_EQ(heap_used() - before < 8 * pencil(grid, 2).size, reachable) << heap_used() - before;
        EXPECT_EQ(latest_plan().message_bytes, 0);

        /* Another takes its place, perhaps at its address. */
        OK(cudecompFree(handle, grid, work));
        EXPECT_EQ(overwrites(grid, buffer(grid, work_bytes(grid)), work_bytes(grid)), reachable);
    }
}

TEST_F(Memory, InPlaceMpiPacksIntoWork)
{
    const Setting literal("PENNA_CUDECOMP_LITERAL_NAMES", "yes");

    if (the_machine().is_gpu)
        GTEST_SKIP() << "on a GPU that needs an MPI that takes device pointers";
    reopen();
    for (const int backend : {1, 2, 3}) {
        cudecompGridDesc_t grid = describe(slabs(backend));

        EXPECT_TRUE(overwrites(grid, buffer(grid, work_bytes(grid)), work_bytes(grid)));
        EXPECT_EQ(latest_plan().message_bytes, 0);
    }
}

TEST_F(Memory, AnyOtherWorkIsLeftAlone)
{
    Config made = slabs(CUDECOMP_TRANSPOSE_COMM_NVSHMEM);
    cudecompGridDesc_t grid = describe(made);
    cudecompGridDesc_t of_first_release = nullptr;
    const size_t bytes = work_bytes(grid);
    const Array own(Words(bytes / 4));
    char *work = static_cast<char *>(buffer(grid, 2 * bytes));

    EXPECT_FALSE(overwrites(grid, own.data(), bytes));
    EXPECT_FALSE(overwrites(grid, work + bytes + 8, bytes - 8));
    EXPECT_FALSE(overwrites(grid, rank == 0 ? own.data() : work, bytes));
    EXPECT_FALSE(overwrites(grid, work, bytes - 8, work + bytes - 8));
    EXPECT_TRUE(overwrites(grid, work, bytes, work + bytes));
    EXPECT_TRUE(overwrites(grid, work + bytes - 8, bytes, work));
    expect_right(grid, Transpose{1, CUDECOMP_DOUBLE, {none, none, work}, {}, true, work});

    const Array contents(Words(bytes / 4, kept), work);
    expect_right(grid, Transpose{1, CUDECOMP_DOUBLE, {}, {}, false, work});
    EXPECT_TRUE(contents.read() == Words(bytes / 4, kept));

    OK((cudecompGridDescCreate)(handle, &of_first_release, &made, nullptr));
    EXPECT_FALSE(overwrites(of_first_release, work, bytes));
}

TEST_F(Memory, InPlaceATransposeThatChangesNothingNeedsNoWorkspace)
{
    cudecompGridDesc_t grid = describe(slabs(CUDECOMP_TRANSPOSE_COMM_MPI_P2P));

    expect_right(grid, Transpose{0, CUDECOMP_DOUBLE, {{1, 2, 1}}, {{1, 2, 1}}, true});
    EXPECT_EQ(latest_plan().workspace_bytes + latest_plan().message_bytes, 0);
    expect_right(grid, Transpose{0, CUDECOMP_DOUBLE, {{1, 2, 1}}, {{1, 1, 1}}, true});
    EXPECT_GT(latest_plan().workspace_bytes, 0);
}

TEST_F(Memory, ABufferIsRegisteredOnceAndFreedByEachRankInItsOwnTime)
{
    cudecompGridDesc_t grid = describe(slabs(CUDECOMP_TRANSPOSE_COMM_MPI_P2P));
    void *output = buffer(grid, 8 * pencil(grid, 2).size);

    EXPECT_EQ(spies.registrations, 0);
    for (int call = 0; call < 2; call++)
        EXPECT_EQ(is_direct(grid, output), the_machine().is_gpu);
    for (int late = 0; late < 2; late++) {
        EXPECT_EQ((Grid{spies.registrations, spies.unregistrations}), (Grid{1, 0}));
        if ((rank == 0) == late) {
            OK(cudecompFree(handle, grid, output));
            MISUSE(cudecompFree(handle, grid, output), "has been freed");
        }
        EXPECT_FALSE(is_direct(grid, nullptr));
    }
    EXPECT_EQ((Grid{spies.registrations, spies.unregistrations}), (Grid{1, 1}));
    spies.reductions = 0;
    EXPECT_FALSE(is_direct(grid, nullptr));
    EXPECT_EQ(spies.reductions, 1);
}

TEST_F(Memory, AProgramOfTheFirstReleaseHasNoBufferRegistered)
{
    Config made = slabs(CUDECOMP_TRANSPOSE_COMM_MPI_P2P);
    cudecompGridDesc_t grid = nullptr;

    OK((cudecompGridDescCreate)(handle, &grid, &made, nullptr));
    EXPECT_FALSE(is_direct(grid, buffer(grid, 8 * pencil(grid, 2).size)));
    EXPECT_EQ(spies.registrations, 0);
}

class Registering : public Memory
{
protected:
    void SetUp() override
    {
        Memory::SetUp();
        if (!IsSkipped() && handle)
            restart();
    }

    void restart()
    {
        reopen();
        grid = describe(slabs(CUDECOMP_TRANSPOSE_COMM_MPI_P2P));
    }

    /** One of the program's own. On the host, the spies number it as CUDA would. */
    static std::unique_ptr<Array> allocate()
    {
        auto array = std::make_unique<Array>(Words(1 << 20));

        spies.allocations[array->data()] = ++spies.allocations_made;
        return array;
    }

    const Setting registers{"PENNA_CUDECOMP_REGISTER", " On "};
    cudecompGridDesc_t grid = nullptr;
};

TEST_F(Registering, IsNotTheDefault)
{
    setenv("PENNA_CUDECOMP_REGISTER", "", 1);
    restart();
    EXPECT_FALSE(is_direct(grid, allocate()->data()));
    EXPECT_EQ(spies.registrations, 0);
}

TEST_F(Registering, AnOutputIsRegisteredOnFirstSight)
{
    const auto first = allocate();
    const auto second = allocate();

    for (const auto *array : {first.get(), first.get(), rank == 0 ? second.get() : first.get()})
        EXPECT_EQ(is_direct(grid, array->data()), the_machine().is_gpu);
    EXPECT_EQ(spies.registrations, 2);
    expect_right(grid, Update{0, 2, CUDECOMP_DOUBLE, {{1, 1, 1}, none, second->data()}});
    EXPECT_EQ(latest_plan().route == PENNA_ROUTE_DIRECT, the_machine().is_gpu);
    EXPECT_EQ((Grid{spies.registrations, spies.unregistrations}), (Grid{3, 0}));
}

TEST_F(Registering, AnAddressThatIsFreedAndUsedAgainIsRegisteredAfresh)
{
    auto array = allocate();

    for (int turn = 0; turn < 4; turn++) {
        EXPECT_EQ(is_direct(grid, array->data()), the_machine().is_gpu);
        EXPECT_EQ((Grid{spies.registrations, spies.unregistrations}), (Grid{turn + 1, turn}));
        spies.allocations.erase(array->data());
        array.reset();
        array = allocate();
    }

    /* While the others keep theirs, rank 0's old array stays mapped, and no cell may go there. */
    for (int turn = 0; turn < 3; turn++) {
        is_direct(grid, array->data());
        if (rank == 0) {
            spies.allocations.erase(array->data());
            array.reset();
            array = allocate();
        }
    }
    EXPECT_EQ((Grid{spies.registrations, spies.unregistrations}), (Grid{7, 5}));
}

TEST_F(Registering, WithTrustedRepeatsThePlansFirstCallsStillRegister)
{
    const Setting trusts("PENNA_CUDECOMP_TRUST_REPEATS", "yes");
    const auto early = allocate();
    const auto late = allocate();

    restart();
    for (int call = 0; call < 64; call++)
        is_direct(grid, call < 63 && rank == 0 ? late->data() : early->data());
    EXPECT_EQ(spies.registrations, 2);
    spies.reductions = 0;
    EXPECT_EQ(is_direct(grid, late->data()), the_machine().is_gpu && rank == 0);
    EXPECT_EQ(spies.reductions, 0);
}

} // namespace
