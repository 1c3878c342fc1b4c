/* What the NCCL backends take from newer versions of NCCL, and how they do without it. */
#include "tests/support/graph.h"
#include "tests/support/shapes.h"

#include <nccl.h> // which has templates, so not within the block below

extern "C" {
#include "decomp/backends/streamed/nccl_calls.h"
#include "decomp/backends/watchdog.h"
}

#include <set>
#include <unistd.h>

namespace
{

struct nccl_extras real;
int all_to_alls;

class Nccl : public Fixture
{
protected:
    void SetUp() override
    {
        Fixture::SetUp(); // which loads NCCL
        if (IsSkipped() || HasFailure())
            return;
        if (ranks == 1)
            GTEST_SKIP() << "one rank sends nothing";
        real = nccl_extras;
        watched = true;
        if (real.all_to_all != nullptr)
            nccl_extras.all_to_all = [](auto... arguments) {
                return all_to_alls++, real.all_to_all(arguments...);
            };
    }

    void TearDown() override
    {
        Fixture::TearDown();
        if (watched)
            nccl_extras = real;
    }

    /** Replays a transpose of slabs, with one field of two and then both. Returns its calls of ncclAlltoAll.
     */
    int check_slabs(Index dims, bool in_place = false) const
    {
        penna_grid *made = grid(dims, {1, ranks});
        const penna_layout *from = pencil(made, PENNA_Y);
        const penna_layout *to = pencil(made, PENNA_Z);
        penna_plan *plan = transpose(from, to, PENNA_F64, plan_options(2, in_place));
        std::vector<Array> in;
        std::vector<Array> out;

        all_to_alls = 0;
        for (int field = 0; field < 2; field++) {
            in.emplace_back(*this, Kind::plain, 8 * size_t(info_of(from).count));
            out.emplace_back(*this, Kind::plain, 8 * size_t(info_of(to).count));
        }
        for (const int fields : {1, 2}) {
            const auto run = [&] {
                OK(penna_transpose(plan, fields, pointers(in).data(), pointers(out).data(), streams[0]));
            };

            for (int field = 0; field < fields; field++)
                in[field].write(numbered(info_of(from), 8, 10 * fields + field));
            if (fields == 1)
                run();
            else
                replay(
                    streams[0], 2, [](int) {}, run);
            for (int field = 0; field < fields; field++)
                EXPECT_TRUE(same_bytes(out[field].read(), numbered(info_of(to), 8, 10 * fields + field)));
        }
        return all_to_alls;
    }

    /** Makes a transpose and its arrays, and returns what enqueues it. */
    std::function<void()> any_exchange() const
    {
        penna_grid *made = grid(even(), {1, ranks});
        penna_plan *plan = transpose(pencil(made, PENNA_Y), pencil(made, PENNA_Z), PENNA_F64);
        const size_t bytes = 8 * size_t(info_of(pencil(made, PENNA_Y)).count);
        std::array<void *, 2> arrays{};

        for (void *&array : arrays)
            OK(penna_alloc(context, int64_t(bytes), &array));
        return [=] { OK(penna_transpose(plan, 1, &arrays[0], &arrays[1], streams[0])); };
    }

    /** The last rank is the one that is silent or late. */
    bool is_prompt() const { return rank != ranks - 1; }

    Index even() const { return {12, 8 * int64_t(ranks), 8 * int64_t(ranks)}; }

private:
    bool watched = false;
};

TEST_P(Nccl, EvenSlabsTakeTheAllToAll)
{
    if (real.all_to_all == nullptr)
        GTEST_SKIP() << "this NCCL is older than 2.28";
    const Setting ring("PENNA_RING_SIZE", "4K");

    reopen();
    const int calls = check_slabs(even());
    if (GetParam().backend == "nccl")
        EXPECT_EQ(calls, 2);
    else
        EXPECT_GT(calls, 2); // one for each round
}

TEST_P(Nccl, OtherExchangesGoInPairs)
{
    EXPECT_EQ(check_slabs({12, 8 * int64_t(ranks) + 1, 8 * int64_t(ranks)}), 0);
    EXPECT_EQ(check_slabs(even(), true), 0);
}

TEST_P(Nccl, OneRankWithoutTheAllToAllKeepsAllFromIt)
{
    if (rank == ranks - 1)
        nccl_extras.all_to_all = nullptr;
    EXPECT_EQ(check_slabs(even()), 0);
}

std::set<void *> buffers; // that NCCL has made
std::set<void *> handles; // of registrations

ncclResult_t note(std::set<void *> &set, ncclResult_t result, void *const *made)
{
    if (result == ncclSuccess && *made != nullptr)
        set.insert(*made);
    return result;
}

void watch_memory()
{
    buffers.clear();
    handles.clear();
    nccl_extras.allocate = [](void **memory, size_t bytes) {
        return note(buffers, real.allocate(memory, bytes), memory);
    };
    nccl_extras.release = [](void *memory) {
        EXPECT_EQ(buffers.erase(memory), 1U);
        EXPECT_LE(handles.size(), buffers.size()) << "it was freed while registered";
        return real.release(memory);
    };
    nccl_extras.register_buffer = [](ncclComm_t comm, void *memory, size_t bytes, void **handle) {
        return note(handles, real.register_buffer(comm, memory, bytes, handle), handle);
    };
    nccl_extras.register_window = [](ncclComm_t comm, void *memory, size_t bytes, void **handle, int flags) {
        return note(handles, real.register_window(comm, memory, bytes, handle, flags), handle);
    };
    nccl_extras.deregister_buffer = [](ncclComm_t comm, void *handle) {
        EXPECT_EQ(handles.erase(handle), 1U);
        return real.deregister_buffer(comm, handle);
    };
    nccl_extras.deregister_window = [](ncclComm_t comm, void *handle) {
        EXPECT_EQ(handles.erase(handle), 1U);
        return real.deregister_window(comm, handle);
    };
}

TEST_P(Nccl, TheBufferIsRegisteredForAsLongAsItLives)
{
    if (real.register_window == nullptr)
        GTEST_SKIP() << "this NCCL is older than 2.27";
    watch_memory();
    penna_grid *made = grid(even(), {1, ranks});
    penna_plan *plan = transpose(pencil(made, PENNA_Y), pencil(made, PENNA_Z), PENNA_F64);
    EXPECT_EQ(handles.size(), 1U);
    OK(penna_plan_destroy(plan));
    EXPECT_EQ(buffers.size(), 0U);

    check_slabs(even());
    check_slabs({99, 8 * int64_t(ranks), 8 * int64_t(ranks)});
    EXPECT_EQ(handles.size(), 2U); // a graph has captured the one that was outgrown
    reopen();
    EXPECT_EQ(buffers.size(), 0U);
    EXPECT_EQ(handles.size(), 0U);
}

TEST_P(Nccl, ARefusalToRegisterIsPassedOver)
{
    if (real.register_window == nullptr)
        GTEST_SKIP() << "this NCCL is older than 2.27";
    watch_memory();
    nccl_extras.register_window = [](auto...) { return ncclSystemError; };
    check_slabs(even());
    EXPECT_EQ(handles.size(), 1U); // as a plain buffer

    if (rank == 0)
        nccl_extras.register_buffer = [](auto...) { return ncclSystemError; };
    reopen();
    check_slabs(even());
    EXPECT_EQ(buffers.size(), 0U);
    EXPECT_EQ(handles.size(), 0U);
}

TEST_P(Nccl, ASilentRankEndsItsKernelsAtTheDeadline)
{
    const auto exchange = any_exchange();

    {
        const Graph graph(streams[0], exchange);

        MPI_Barrier(MPI_COMM_WORLD);
        pgas_team_set_timeout(&context->platform.team, 0.3);
        if (is_prompt())
            graph.launch();
        EXPECT_FAILS(penna_context_synchronize(context, streams[0]), PENNA_TIMED_OUT, "within 0.3 s");
        if (is_prompt()) {
            EXPECT_FAILS(penna_context_status(context), PENNA_TIMED_OUT, "did not join NCCL's transfer");
        }
        MPI_Barrier(MPI_COMM_WORLD); // or NCCL would report the first rank to leave
    }
    EXPECT_EQ(penna_context_destroy(std::exchange(context, nullptr)), PENNA_TIMED_OUT);
    reopen();
    check_slabs(even());
}

TEST_P(Nccl, TheDeadlineHoldsInTheSolversOwnWait)
{
    const auto exchange = any_exchange();

    MPI_Barrier(MPI_COMM_WORLD);
    pgas_team_set_timeout(&context->platform.team, 0.3);
    if (is_prompt()) {
        exchange();
        EXPECT_EQ(cudaStreamSynchronize(static_cast<cudaStream_t>(streams[0])), cudaSuccess);
        EXPECT_NE(penna_context_status(context), PENNA_OK);
        EXPECT_NE(std::string(penna_error_message()).find("NCCL"), std::string::npos)
            << penna_error_message();
    }
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_NE(penna_context_destroy(std::exchange(context, nullptr)), PENNA_OK);
}

/* The first transfer fails, as it does where each task sees only its own GPU. */
TEST_P(Nccl, AutoGoesOnToMpiIfItFailsToPrepare)
{
    const Setting apart("PENNA_NODE_SIZE", "1");
    const Setting no_fabric("PENNA_FABRIC", "no");
    const Setting no_transport("PENNA_TRANSPORT", "none");
    const nccl_calls usual = nccl;
    penna_plan *plan = nullptr;

    reopen();
    penna_grid *made = grid(even(), {1, ranks});
    const penna_layout *from = pencil(made, PENNA_Y);
    const penna_layout *to = pencil(made, PENNA_Z);
    const penna_plan_options named = plan_options();

    nccl.ncclSend = [](auto...) { return ncclUnhandledCudaError; };
    const std::string said =
        warnings_of([&] { EXPECT_EQ(penna_plan_transpose(from, to, PENNA_F64, nullptr, &plan), PENNA_OK); });
    nccl = usual;
    EXPECT_STREQ(info_of(plan).backend, "mpi-p2p");
    EXPECT_EQ(said.find("--gpu-bind=none") != std::string::npos, rank == 0) << said;
    EXPECT_ALL_FAIL(penna_plan_transpose(from, to, PENNA_F64, &named, &plan), PENNA_UNSUPPORTED, "ncclSend");
}

TEST_P(Nccl, TheSolversOwnWorkMayTakeLongerThanTheDeadline)
{
    check_slabs(even());
    MPI_Barrier(MPI_COMM_WORLD);
    pgas_team_set_timeout(&context->platform.team, 0.2);
    ASSERT_EQ(cudaLaunchHostFunc(
                  static_cast<cudaStream_t>(streams[0]), [](void *) { usleep(500'000); }, nullptr),
              cudaSuccess);
    OK(watchdog_wait(&context->platform, streams[0]));
    pgas_team_set_timeout(&context->platform.team, 60);
    OK(penna_context_synchronize(context, streams[0]));
}

/* The prompt ranks spend nearly all of that time in NCCL's kernels. */
TEST_P(Nccl, EachTransferHasADeadlineOfItsOwn)
{
    const auto exchange = any_exchange();

    pgas_team_set_timeout(&context->platform.team, 0.8);
    replay(
        streams[0], 12, [&](int) { usleep(is_prompt() ? 0 : 100'000); }, exchange);
    OK(penna_context_synchronize(context, streams[0]));
    pgas_team_set_timeout(&context->platform.team, 60);
}

TEST_P(Nccl, AnErrorThatNcclMeetsEndsItsKernels)
{
    if (const auto exchange = any_exchange(); is_prompt())
        exchange();

    const auto asks = std::exchange(
        nccl.ncclCommGetAsyncError,
        +[](ncclComm_t, ncclResult_t *met) { return *met = ncclRemoteError, ncclSuccess; });
    EXPECT_FAILS(penna_context_synchronize(context, streams[0]), PENNA_SYSTEM_ERROR, "");
    nccl.ncclCommGetAsyncError = asks;
    EXPECT_FAILS(penna_context_status(context), PENNA_SYSTEM_ERROR, "NCCL: remote process");
    EXPECT_NE(penna_context_destroy(std::exchange(context, nullptr)), PENNA_OK);
}

INSTANTIATE_TEST_SUITE_P(cuda, Nccl,
                         testing::Values(Target{PENNA_MEMORY_CUDA, "nccl"},
                                         Target{PENNA_MEMORY_CUDA, "nccl-pipelined"}),
                         target_name);

} // namespace
