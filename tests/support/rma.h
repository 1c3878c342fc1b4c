/* The fixture of the tests of one-sided calls. */
#pragma once

#include "tests/support/shapes.h"

extern "C" {
#include "pgas/rma/remote.h"
}

#include <numeric>

class Rma : public Fixture
{
protected:
    void SetUp() override
    {
        Fixture::SetUp();
        if (!IsSkipped())
            connect();
    }

    void connect()
    {
        std::vector<int> all(ranks);

        std::iota(all.begin(), all.end(), 0);
        OK(pgas_connect(team(), all.data(), all.size()));
    }

    pgas_team *team() const { return &context->platform.team; }
    int above(int distance) const { return (rank + distance) % ranks; }
    int below(int distance) const { return above(ranks - distance % ranks); }

    /** Returns once every rank has called it, and all that they have sent has arrived. */
    void barrier() const { OK(context_quiesce(context)); }

    template <typename T = char>
    T *zeroed(size_t count) const
    {
        pgas_block *block = nullptr;

        OK(pgas_heap_allocate_for_network(&team()->heap, PENNA_OK, count * sizeof(T), &block));
        return reinterpret_cast<T *>(block->memory);
    }

    uint64_t value_of(const uint64_t *word) const
    {
        uint64_t value = 0;

        OK(pgas_transfer(&device, &value, word, sizeof value));
        return value;
    }

    void store(void *memory, const Bytes &values) const
    {
        OK(pgas_transfer(&device, memory, values.data(), values.size()));
    }

    uint64_t fetch_add(int owner, uint64_t *word, uint64_t value) const
    {
        uint64_t old = 0;

        OK(pgas_fetch_add(team(), owner, word, value, &old));
        return old;
    }

    /** Collective. All the ranks' @p values, in rising order. */
    std::vector<uint64_t> gathered(const std::vector<uint64_t> &values) const
    {
        std::vector<uint64_t> all(values.size() * size_t(ranks));

        barrier();
        MPI_Allgather(values.data(), int(values.size()), MPI_UINT64_T, all.data(), int(values.size()),
                      MPI_UINT64_T, MPI_COMM_WORLD);
        std::sort(all.begin(), all.end());
        return all;
    }

    /** Puts so many @p bytes to the rank @p distance up, and gets as many from there. */
    void put_and_get(size_t bytes, Kind kind, int distance) const
    {
        const Array source(*this, Kind::reachable, bytes);
        const Array target(*this, Kind::reachable, bytes);
        const Array own(*this, kind, bytes);

        source.write(pattern(bytes, rank));
        own.write(pattern(bytes, ranks + rank));
        barrier();
        OK(pgas_put(team(), above(distance), target.data(), own.data(), bytes));
        OK(pgas_get(team(), above(distance), own.data(), source.data(), bytes));
        EXPECT_TRUE(same_bytes(own.read(), pattern(bytes, above(distance))));
        barrier();
        EXPECT_TRUE(same_bytes(target.read(), pattern(bytes, ranks + below(distance))));
    }

    /** As pgas_put_signal(), but over a network it takes that @p lane, and only posts them, as an exchange
     * does. */
    void post(int peer, int lane, void *target, const void *source, size_t bytes, uint64_t *flag,
              uint64_t value) const
    {
        pgas_rma_path data{};
        pgas_rma_path signal{};

        OK(pgas_path_to_bytes(team(), peer, target, bytes, &data));
        OK(pgas_path_to_word(team(), peer, flag, false, &signal));
        if (data.peer == nullptr)
            return OK(pgas_put_signal(team(), peer, target, source, bytes, flag, value));
        data.lane = signal.lane = lane;
        if (bytes > 0)
            OK(pgas_remote_of(&data)->put(&data, source, bytes));
        OK(pgas_remote_of(&signal)->signal(&signal, value));
    }
};
