/* What cxi and efa demand, and the providers over TCP do not: support/strict_provider.h. */
#include "tests/support/mixed_workload.h"
#include "tests/support/rma.h"
#include "tests/support/strict_provider.h"

#include <rdma/fabric.h>

namespace
{

class Ofi : public Rma
{
protected:
    std::optional<StrictProvider> provider;

    void SetUp() override
    {
        Rma::SetUp();
        if (!crosses_network() || team()->node.local_size > 1 ||
            std::string(team()->network.ops->name) != "ofi")
            GTEST_SKIP() << "it needs PENNA_NODE_SIZE=1, PENNA_TRANSPORT=ofi and FI_PROVIDER=tcp";
        provider.emplace();
    }

    void reconnect()
    {
        reopen();
        connect();
    }

    penna_feature row()
    {
        auto feature = sized<penna_feature>();

        for (int i = 0; i == 0 || std::string(feature.name) != "ofi"; i++)
            OK(penna_context_feature(context, i, &feature));
        return feature;
    }

    void check_signals()
    {
        constexpr size_t bytes = 100001;
        char *out = zeroed(bytes);
        char *in = zeroed(bytes);
        auto *flag = zeroed<uint64_t>(1);

        for (int turn = 1; turn <= 10; turn++) {
            store(out, pattern(bytes, rank + turn));
            OK(pgas_put_signal(team(), above(1), in, out, bytes, flag, turn));
            OK(pgas_wait(team(), below(1), flag, turn));
            EXPECT_TRUE(same_bytes(fetch(in, bytes), pattern(bytes, below(1) + turn)));
            barrier();
        }
    }

    void check_plans() const
    {
        const MixedWorkload workload(*this, {"pgas"});

        for (int turn = 0; turn < 4; turn++)
            OK(workload.run(turn, turn));
        EXPECT_EQ(workload.count_wrong(0, 4), 0);
    }
};

TEST_P(Ofi, EachModeIsHonoured)
{
    for (const int mr_mode : {FI_MR_ENDPOINT | FI_MR_ALLOCATED, // as cxi, and then as efa
                              FI_MR_VIRT_ADDR | FI_MR_PROV_KEY | FI_MR_ALLOCATED}) {
        provider->mr_mode = mr_mode;
        provider->max_msg = 1000;
        provider->reordered = 0;
        reconnect();
        check_signals();
        EXPECT_GT(provider->reordered, 100);
        EXPECT_EQ(pgas_network_peer(&team()->network, above(1))->lanes[0]->largest_message, 1000U);
        put_and_get(5001, Kind::plain, 1);

        auto *word = zeroed<uint64_t>(1);
        EXPECT_EQ(fetch_add(above(1), word, 7), 0U);
        EXPECT_EQ(fetch_add(above(1), word, 1), 7U);
        check_plans();
    }
}

TEST_P(Ofi, AModeThatPennaLacksIsAnError)
{
    penna_context *refused = nullptr;

    provider->mr_mode = FI_MR_RAW;
    EXPECT_ALL_FAIL(penna_context_create(MPI_COMM_WORLD, nullptr, &refused), PENNA_UNSUPPORTED,
                    "libfabric has no provider in FI_PROVIDER with RMA");
}

TEST_P(Ofi, PlansNeedNoAtomics)
{
    uint64_t old = 0;

    provider->has_atomics = false;
    reconnect();
    EXPECT_NE(std::string(row().detail).find("no atomics"), std::string::npos);
    EXPECT_FAILS(pgas_fetch_add(team(), above(1), zeroed<uint64_t>(1), 1, &old), PENNA_UNSUPPORTED,
                 "has no atomics");
    check_signals();
    check_plans();
}

TEST_P(Ofi, NoSignalFollowsAWriteThatFailed)
{
    reconnect();
    auto *words = zeroed<uint64_t>(3);

    if (rank == 0) {
        provider->fails_a_write = true;
        EXPECT_FAILS(pgas_put_signal(team(), 1, &words[0], &words[1], 8, &words[2], 1), PENNA_SYSTEM_ERROR,
                     "a write to rank 1 over tcp");
    }
    EXPECT_ALL_FAIL(penna_context_synchronize(context, nullptr), PENNA_SYSTEM_ERROR, "No route to host");
    EXPECT_EQ(words[2], 0U);
    penna_context_destroy(std::exchange(context, nullptr));
}

TEST_P(Ofi, AutoTakesSlingshotOrEfaAndNothingElse)
{
    const Setting any("PENNA_TRANSPORT", "auto");

    reopen();
    EXPECT_FALSE(crosses_network());
    EXPECT_NE(std::string(row().detail).find("no Slingshot or EFA adapter"), std::string::npos);
    for (const auto &[name, driver] : {std::pair{"cxi", "/sys/class/cxi"}, {"efa", "/sys/module/efa"}}) {
        provider->driver = driver;
        provider->name = "tcp";
        reopen();
        EXPECT_FALSE(crosses_network());
        provider->name = name;
        reopen();
        EXPECT_TRUE(row().chosen) << row().detail;
    }
    check_plans();
}

TEST_P(Ofi, WhatIsNamedAndMissingIsAnError)
{
    penna_context *refused = nullptr;
    {
        const Setting unnamed("FI_PROVIDER", "");
        EXPECT_ALL_FAIL(penna_context_create(MPI_COMM_WORLD, nullptr, &refused), PENNA_UNSUPPORTED,
                        "its name in FI_PROVIDER");
    }
    const Setting adapters("PENNA_ADAPTERS", rank == 1 ? "no_such_adapter" : "lo");
    EXPECT_ALL_FAIL(penna_context_create(MPI_COMM_WORLD, nullptr, &refused), PENNA_UNSUPPORTED,
                    "on rank 1: PENNA_ADAPTERS allows none");
}

/* Host memory stands in for that of GPU 3. */
TEST_P(Ofi, GpuMemoryNeedsAProviderThatMakesNoCudaCalls)
{
    const pgas_net_ops *ops = team()->network.ops;
    pgas_space gpu_memory = pgas_space_host;
    pgas_device gpu{};
    std::array<char, PGAS_MESSAGE_BYTES> text{};
    std::array<char, PGAS_KEY_BYTES> key{};
    const auto try_to_register = [&] {
        void *state = nullptr;
        void *region = nullptr;

        OK(ops->open(&context->platform.settings.pgas, &gpu, &team()->network.port, &state, text.data(),
                     text.size()));
        const penna_status status = ops->reg_device(state, text.data(), text.size(), -1, &region, key.data());
        if (region != nullptr)
            ops->dereg(state, region);
        ops->close(state);
        return status;
    };

    gpu_memory.asynchronous = true;
    gpu.space = &gpu_memory;
    gpu.ordinal = 3;
    EXPECT_FAILS(try_to_register(), PENNA_UNSUPPORTED, "no FI_HMEM");
    provider->has_hmem = provider->needs_cuda_calls = true;
    EXPECT_FAILS(try_to_register(), PENNA_UNSUPPORTED, "by CUDA calls");
    provider->needs_cuda_calls = false;
    OK(try_to_register());
    EXPECT_EQ(provider->registered_gpu, 3);
}

INSTANTIATE_TEST_SUITE_P(host, Ofi, testing::Values(Target{PENNA_MEMORY_HOST, "auto"}), target_name);

} // namespace
