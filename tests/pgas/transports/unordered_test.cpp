/* A signal never overtakes its data, over a transport that reorders all that it may. */
#include "tests/support/rma.h"
#include "tests/support/unordered_transport.h"

namespace
{

class Unordered : public Rma
{
protected:
    void SetUp() override
    {
        Rma::SetUp();
        if (!IsSkipped() && (std::getenv("TEST_TRANSPORT") == nullptr || !crosses_network()))
            GTEST_SKIP() << "it needs TEST_TRANSPORT, PENNA_NODE_SIZE and PENNA_TRANSPORT";
    }

    /** Sends chunks around the ring, each with a flag, and counts those that a satisfied wait does not see.
     *  In each epoch some puts have no bytes, and leave the chunk as it was. */
    int count_stale_chunks(int epochs)
    {
        constexpr int chunks = 64;
        constexpr size_t chunk = 4096;
        char *out = zeroed(chunks * chunk);
        char *in = zeroed(chunks * chunk);
        auto *flags = zeroed<uint64_t>(chunks);
        const auto is_empty = [](int epoch, int i) { return (epoch + i) % 7 == 0; };
        const auto filling = [](int epoch, int i) {
            return Bytes(chunk, epoch == 0 ? 0 : 1 + (epoch + 3 * i) % 255);
        };
        int stale = 0;

        for (int epoch = 1; epoch <= epochs; epoch++) {
            for (int i = 0; i < chunks; i++) {
                const int lane = (epoch + i) % PGAS_LANES;

                store(out + i * chunk, filling(epoch, i));
                post(above(1), lane, in + i * chunk, out + i * chunk, is_empty(epoch, i) ? 0 : chunk,
                     &flags[i], epoch);
            }
            for (int i = 0; i < chunks; i++) {
                OK(pgas_wait(team(), below(1), &flags[i], epoch));
                stale += fetch(in + i * chunk, chunk) == filling(epoch - int(is_empty(epoch, i)), i) ? 0 : 1;
            }
            barrier();
        }
        return stale;
    }
};

TEST_P(Unordered, ASatisfiedWaitSeesThatChunkOfThatEpoch)
{
    const long before = reordered_operations();

    EXPECT_EQ(count_stale_chunks(case_count(on_gpu() ? 5 : 1000)), 0);
    if (pgas_local_rank(&team()->node, above(1)) < 0) {
        EXPECT_GT(reordered_operations() - before, 64);
    }
}

TEST_P(Unordered, ATransportThatBreaksItsPromiseIsFoundOut)
{
    if (on_gpu())
        GTEST_SKIP() << "a chunk could arrive in the time that it takes to look at it";
    const Setting wire("TEST_TRANSPORT", "broken");

    reopen();
    connect();
    int stale = 0;
    for (int turn = 0; turn < 20 && stale == 0; turn++) {
        stale = count_stale_chunks(10);
        MPI_Allreduce(MPI_IN_PLACE, &stale, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
    EXPECT_GT(stale, 0);
}

IN_EVERY_MEMORY(Unordered);

} // namespace
