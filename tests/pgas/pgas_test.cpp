/* The PGAS layer on its own: the heap, and puts, signals and waits from the host and on streams. */
#include "tests/support/shapes.h"

namespace
{

class Pgas : public Fixture
{
protected:
    pgas_team *team() const { return &context->platform.team; }
    int next() const { return (rank + 1) % ranks; }
    int previous() const { return (rank + ranks - 1) % ranks; }

    char *zeroed(size_t bytes) const
    {
        pgas_block *block = nullptr;

        OK(pgas_heap_allocate_zeroed(&team()->heap, PENNA_OK, bytes, &block));
        return block->memory;
    }
};

TEST_P(Pgas, PointersSurviveTheHeapsGrowth)
{
    const penna_context_info before = context_info();
    {
        std::vector<Array> arrays;

        for (int i = 0; i < 9; i++) {
            arrays.emplace_back(*this, Kind::heap, (size_t(100) << (2 * i)) + size_t(rank));
            arrays.back().write(pattern(100, i));
            EXPECT_EQ(reinterpret_cast<uintptr_t>(arrays.back().data()) % 256, 0U);
        }
        EXPECT_GT(context_info().heap_size, before.heap_size);
        for (int i = 0; i < 9; i++)
            EXPECT_EQ(fetch(arrays[i].data(), 100), pattern(100, i));
    }
    EXPECT_EQ(context_info().heap_used, before.heap_used);
    EXPECT_EQ(context_info().heap_size, before.heap_size);
}

TEST_P(Pgas, BlocksNeverOverlapAsTheyComeAndGo)
{
    std::vector<std::pair<char *, size_t>> blocks;
    Dice dice(1);

    for (int turn = 0; turn < 120; turn++) {
        if (!blocks.empty() && dice.one_in(3)) {
            const auto gone = blocks.begin() + dice.roll(0, int(blocks.size()) - 1);

            OK(penna_free(context, gone->first));
            blocks.erase(gone);
            continue;
        }
        const size_t bytes = dice.roll(1, dice.one_in(4) ? 1 << 20 : 1 << 16);
        void *made = nullptr;
        OK(penna_alloc(context, bytes, &made));
        for (const auto &[other, other_bytes] : blocks)
            EXPECT_TRUE(static_cast<char *>(made) + bytes <= other || other + other_bytes <= made);
        blocks.emplace_back(static_cast<char *>(made), bytes);
    }
}

TEST_P(Pgas, AlignedBlocksAreAlignedAndApart)
{
    std::vector<pgas_block *> blocks;
    Dice dice(3);

    for (int turn = 0; turn < 42; turn++) {
        const size_t alignment = size_t(1) << turn * 5 % 22;
        pgas_block *made = nullptr;

        OK(pgas_heap_allocate_aligned(&team()->heap, PENNA_OK, dice.roll(0, dice.one_in(6) ? 3 << 20 : 5000),
                                      rank == turn % ranks ? alignment : 1, &made));
        EXPECT_EQ(reinterpret_cast<uintptr_t>(made->memory) % alignment, 0U);
        OK(pgas_transfer(&device, made->memory, nullptr, made->bytes));
        for (const pgas_block *other = team()->heap.blocks; other != nullptr; other = other->next)
            EXPECT_TRUE(other == made || made->memory + made->bytes <= other->memory ||
                        other->memory + other->bytes <= made->memory);
        blocks.push_back(made);
        if (dice.one_in(3))
            pgas_heap_free(&team()->heap, std::exchange(blocks[dice.roll(0, turn)], nullptr));
    }
    for (const size_t alignment : {0, 48, 2 * PGAS_MOST_ALIGNMENT})
        EXPECT_ALL_FAIL(
            pgas_heap_allocate_aligned(&team()->heap, PENNA_OK, 8, rank == 0 ? alignment : 8, blocks.data()),
            PENNA_INVALID_ARGUMENT, "alignment is " + std::to_string(alignment));
}

TEST_P(Pgas, AZeroedBlockIsZeroThroughoutAndNoFurther)
{
    for (const size_t bytes : {1, 257, 70001}) {
        std::optional<Array> used(std::in_place, *this, Kind::heap, bytes);
        const Array after(*this, Kind::heap, bytes);
        const void *dirty = used->data();

        used.reset();
        char *block = zeroed(bytes + 512); // as large as the array with its guards
        EXPECT_EQ(block + 256, dirty);
        EXPECT_TRUE(same_bytes(fetch(block, bytes + 512), Bytes(bytes + 512, 0)));
        EXPECT_TRUE(same_bytes(after.read(), Bytes(bytes, poison)));
        OK(penna_context_synchronize(context, nullptr));
        pgas_heap_free(&team()->heap, pgas_heap_find(&team()->heap, block));
    }
}

TEST_P(Pgas, ASignalNeverOvertakesItsPut)
{
    const size_t most = 70000;
    char *inbox = zeroed(most + 16);
    auto *flags = reinterpret_cast<uint64_t *>(zeroed(2 * sizeof(uint64_t)));
    const Array source(*this, Kind::plain, most);
    Dice dice(2);

    for (int epoch = 1; epoch <= case_count(60); epoch++) {
        const size_t bytes = dice.one_in(5) ? 0 : dice.roll(1, most) & dice.among({~0, ~3, ~15});
        char *target = inbox + dice.among({0, 0, 4, 1});

        source.write(pattern(bytes, epoch * ranks + rank));
        delay(epoch);
        OK(pgas_put_signal(team(), next(), target, source.data(), bytes, &flags[0], epoch));
        OK(pgas_wait(team(), previous(), &flags[0], epoch));
        EXPECT_TRUE(same_bytes(fetch(target, bytes), pattern(bytes, epoch * ranks + previous())));
        OK(pgas_put_signal(team(), previous(), inbox, nullptr, 0, &flags[1], epoch));
        OK(pgas_wait(team(), next(), &flags[1], epoch));
    }
}

TEST_P(Pgas, APutMustStayWithinABlock)
{
    char *block = zeroed(256);
    const Array source(*this, Kind::plain, 512);

    EXPECT_FAILS(pgas_put(team(), next(), block + 1, source.data(), 256), PENNA_INVALID_ARGUMENT,
                 "not on the heap");
    EXPECT_FAILS(pgas_put(team(), next(), source.data(), block, 8), PENNA_INVALID_ARGUMENT,
                 "not on the heap");
    EXPECT_FAILS(pgas_put(team(), ranks, block, source.data(), 8), PENNA_UNSUPPORTED,
                 "no transport reaches rank");
}

TEST_P(Pgas, AWaitHasADeadline)
{
    auto *flag = reinterpret_cast<uint64_t *>(zeroed(sizeof(uint64_t)));

    pgas_team_set_timeout(team(), 0.1);
    EXPECT_FAILS(pgas_wait(team(), ranks - 1, flag, 1), PENNA_TIMED_OUT,
                 "rank " + std::to_string(ranks - 1) + " was silent");
    EXPECT_FAILS(pgas_put(team(), rank, flag, flag, 0), PENNA_TIMED_OUT, "was silent");
    pgas_team_set_timeout(team(), 60);
    MPI_Barrier(MPI_COMM_WORLD);
}

IN_EVERY_MEMORY(Pgas);

} // namespace
