/* The fixture of the tests of one-sided calls. */
#pragma once

#include "tests/support/shapes.h"

extern "C" {
#include "pgas/rma/collectives.h"
}

class Rma : public Fixture
{
protected:
    pgas_collectives collectives{};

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
        OK(pgas_collectives_open(&collectives, team()));
    }

    pgas_team *team() const { return &context->platform.team; }
    int above(int distance) const { return (rank + distance) % ranks; }
    int below(int distance) const { return above(ranks - distance % ranks); }
    void barrier() { OK(pgas_barrier(&collectives)); }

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

    uint64_t apply(int owner, uint64_t *word, pgas_atomic_kind kind, uint64_t value,
                   uint64_t expected = 0) const
    {
        uint64_t old = 0;

        OK(pgas_atomic_op(team(), owner, word, {kind, value, expected}, &old));
        return old;
    }

    /** Collective. All the ranks' @p values, in rising order. */
    std::vector<uint64_t> gathered(const std::vector<uint64_t> &values)
    {
        std::vector<uint64_t> all(values.size() * size_t(ranks));

        barrier();
        MPI_Allgather(values.data(), int(values.size()), MPI_UINT64_T, all.data(), int(values.size()),
                      MPI_UINT64_T, MPI_COMM_WORLD);
        std::sort(all.begin(), all.end());
        return all;
    }

    /** Puts the box to the rank @p distance up and gets it from there, in arrays of @p bytes. */
    void exchange_box(const pgas_box &box, size_t bytes, Kind kind, int distance, size_t misalignment = 0)
    {
        const Array source(*this, Kind::reachable, bytes);
        const Array target(*this, Kind::reachable, bytes, misalignment);
        const Array own(*this, kind, bytes);

        source.write(pattern(bytes, rank));
        own.write(pattern(bytes, ranks + rank));
        barrier();
        OK(pgas_put_box(team(), above(distance), target.data(), own.data(), &box));
        own.write({});
        OK(pgas_get_box(team(), above(distance), own.data(), source.data(), &box));
        EXPECT_TRUE(same_bytes(own.read(), placed(box, pattern(bytes, above(distance)))));
        barrier();
        EXPECT_TRUE(same_bytes(target.read(), placed(box, pattern(bytes, ranks + below(distance)))));
    }

    /** A poisoned array, after the box has been copied to it from @p source. */
    static Bytes placed(const pgas_box &box, const Bytes &source)
    {
        Bytes target(source.size(), poison);

        for (size_t plane = 0; plane < box.counts[1]; plane++)
            for (size_t row = 0; row < box.counts[0]; row++)
                std::copy_n(&source[plane * box.source_strides[1] + row * box.source_strides[0]], box.run,
                            &target[plane * box.target_strides[1] + row * box.target_strides[0]]);
        return target;
    }
};
