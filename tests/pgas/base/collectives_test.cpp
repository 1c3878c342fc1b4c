/* The collectives of set-up. tests/decomp/failure_test.cpp has their deadlines. */
#include "tests/support/fixture.h"

#include <cstring>

namespace
{

class SetUpCollectives : public Fixture
{
};

/* More than the group's scratch buffer holds, as many ranks or long names make. */
TEST_P(SetUpCollectives, WhatIsLongComesWhole)
{
    pgas_group *group = &context->platform.group;
    const auto words_of = [](int64_t factor) {
        std::vector<int64_t> words(PGAS_SCRATCH_BYTES / 3);

        for (size_t i = 0; i < words.size(); i++)
            words[i] = factor * int64_t(i + 1);
        return words;
    };
    std::vector<int64_t> words = words_of(rank + 1);
    const size_t bytes = words.size() * sizeof(int64_t);
    std::vector<int64_t> all(size_t(ranks) * words.size());

    OK(pgas_mpi_allgather(group, group->comm, words.data(), all.data(), bytes));
    for (int other = 0; other < ranks; other++)
        EXPECT_EQ(std::memcmp(&all[size_t(other) * words.size()], words_of(other + 1).data(), bytes), 0);
    OK(pgas_mpi_allreduce(group, group->comm, words.data(), int(words.size()), MPI_INT64_T, MPI_SUM));
    EXPECT_EQ(words, words_of(ranks * (ranks + 1) / 2));
    words = words_of(rank + 1);
    OK(pgas_mpi_bcast(group, group->comm, ranks - 1, words.data(), bytes));
    EXPECT_EQ(words, words_of(ranks));
}

IN_EVERY_MEMORY(SetUpCollectives);

} // namespace
