/* What an adapter is asked to do. Soft-RoCE keeps all writes in order, so it would not show a lack here. */
#include "tests/support/mutator.h"
#include "tests/support/shapes.h"

#include <map>

extern "C" {
#include "pgas/transports/adapters.h"
#include "pgas/transports/verbs_port.h"
}

namespace
{

struct Request {
    ibv_wr_opcode opcode;
    bool fenced;

    bool operator==(const Request &other) const { return opcode == other.opcode && fenced == other.fenced; }
};

verbs_calls real;
decltype(ibv_context_ops::post_send) real_post;
std::vector<Request> requests;
std::vector<uint32_t> remote_keys;
std::map<uint32_t, unsigned> access_of_key;
ibv_ah_attr path;
ibv_qp_attr ready_to_send;

int post(ibv_qp *pair, ibv_send_wr *work, ibv_send_wr **refused)
{
    requests.push_back({work->opcode, (work->send_flags & IBV_SEND_FENCE) != 0});
    remote_keys.push_back(work->opcode == IBV_WR_ATOMIC_FETCH_AND_ADD ? work->wr.atomic.rkey
                                                                      : work->wr.rdma.rkey);
    return real_post(pair, work, refused);
}

int modify(ibv_qp *pair, ibv_qp_attr *attributes, int mask)
{
    if (pair->context->ops.post_send != post)
        real_post = std::exchange(pair->context->ops.post_send, post);
    if ((mask & IBV_QP_AV) != 0)
        path = attributes->ah_attr;
    if ((mask & IBV_QP_TIMEOUT) != 0)
        ready_to_send = *attributes;
    return real.ibv_modify_qp(pair, attributes, mask);
}

ibv_mr *note_access(ibv_pd *domain, void *memory, size_t bytes, uint64_t address, unsigned access)
{
    ibv_mr *region = real.ibv_reg_mr_iova2(domain, memory, bytes, address, access);

    if (region != nullptr)
        access_of_key[region->rkey] = access;
    return region;
}

class Verbs : public Fixture
{
protected:
    pgas_network *network = nullptr;

    void SetUp() override
    {
        Fixture::SetUp();
        if (!crosses_network() || std::string(context->platform.team.network.ops->name) != "verbs")
            GTEST_SKIP() << "it needs PENNA_NODE_SIZE and an adapter";
    }

    /** To this rank itself. */
    pgas_peer *connect()
    {
        network = &context->platform.team.network;
        real = verbs;
        verbs.ibv_modify_qp = modify;
        const penna_status status = pgas_network_connect(network, &rank, 1);
        verbs = real;
        OK(status);
        return pgas_network_peer(network, rank);
    }
};

TEST_P(Verbs, ASignalIsFencedBehindAnAtomicThatFollowsTheWrites)
{
    pgas_peer *peer = connect();
    pgas_block *block = nullptr;

    OK(pgas_heap_allocate_zeroed(&context->platform.team.heap, PENNA_OK, 24, &block));
    requests.clear();
    pgas_network_put(network, peer, 0, block->address + 8, pgas_network_local(network, block->address + 16),
                     8);
    pgas_network_signal(network, peer, 0, block->address, 7);
    EXPECT_EQ(requests, (std::vector<Request>{{IBV_WR_RDMA_WRITE, false},
                                              {IBV_WR_ATOMIC_FETCH_AND_ADD, false},
                                              {IBV_WR_RDMA_WRITE, true}}));
    OK(pgas_network_quiet(network));
    EXPECT_EQ(*reinterpret_cast<uint64_t *>(block->memory), 7U);
}

TEST_P(Verbs, OnlyAPutHasRelaxedOrdering)
{
    for (const bool relaxes : {true, false}) {
        const Setting ordering("PENNA_RELAXED_ORDERING", relaxes ? "" : "no");
        pgas_block *block = nullptr;
        std::vector<bool> relaxed;

        reopen();
        pgas_peer *peer = connect();
        verbs.ibv_reg_mr_iova2 = note_access;
        const penna_status status =
            pgas_heap_allocate_zeroed(&context->platform.team.heap, PENNA_OK, 3 << 20, &block);
        verbs = real;
        OK(status);
        remote_keys.clear();
        pgas_network_put(network, peer, 0, block->address + 8,
                         pgas_network_local(network, block->address + 16), 8);
        pgas_network_signal(network, peer, 0, block->address, 7);
        relaxed.reserve(remote_keys.size());
        for (const uint32_t key : remote_keys)
            relaxed.push_back((access_of_key.at(key) & IBV_ACCESS_RELAXED_ORDERING) != 0);
        EXPECT_EQ(relaxed, (std::vector<bool>{relaxes, false, false}));
        OK(pgas_network_quiet(network));
    }
}

TEST_P(Verbs, APacketIsSentAgainAsWasSet)
{
    connect();
    EXPECT_EQ(ready_to_send.timeout, 20);
    EXPECT_EQ(ready_to_send.retry_cnt, 7);

    const Setting timer("PENNA_ACK_TIMEOUT", "22");
    const Setting retries("PENNA_RETRY_COUNT", "3");
    reopen();
    connect();
    EXPECT_EQ(ready_to_send.timeout, 22);
    EXPECT_EQ(ready_to_send.retry_cnt, 3);
}

TEST_P(Verbs, PacketsAreOfTheClassesThatWereSet)
{
    const Setting level("PENNA_SERVICE_LEVEL", "3");
    const Setting traffic("PENNA_TRAFFIC_CLASS", "106");

    reopen();
    connect();
    EXPECT_EQ(path.sl, 3);
    EXPECT_EQ(path.grh.traffic_class, 106);

    const Setting partition("PENNA_PKEY_INDEX", "255");
    penna_context *refused = nullptr;
    EXPECT_ALL_FAIL(penna_context_create(MPI_COMM_WORLD, nullptr, &refused), PENNA_UNSUPPORTED,
                    "PENNA_PKEY_INDEX is 255");
}

INSTANTIATE_TEST_SUITE_P(host, Verbs, testing::Values(Target{PENNA_MEMORY_HOST, "auto"}), target_name);

TEST(Fuzz, ListsOfAdapters)
{
    Mutator lists({"mlx5_0,mlx5_1", "MLX5_1 , rxe0"});

    EXPECT_TRUE(pgas_adapter_is_allowed("mlx5_0, MLX5_1", "mlx5_1"));
    EXPECT_FALSE(pgas_adapter_is_allowed("mlx5_10", "mlx5_1"));
    for (long turn = 0; turn < Mutator::turns(); turn++) {
        const std::string list = "none," + lists.next_word();

        ASSERT_NE(pgas_adapter_is_allowed(list.c_str(), "mlx5_1"),
                  pgas_adapter_is_allowed(("^" + list).c_str(), "mlx5_1"))
            << list;
    }
}

} // namespace
