/* Seeded random index lists. */
#pragma once

#include "tests/support/shapes.h"

/** The lists of all ranks. */
struct Pulses {
    struct List {
        std::vector<int32_t> ranks;
        std::vector<int64_t> indices;
        std::vector<double> shifts;
    };

    /** What a ghost is a copy of. */
    struct Source {
        int rank;
        int64_t index;
        std::array<double, 3> shift;
    };

    std::vector<int64_t> owned;
    std::vector<int> needs;
    std::vector<std::vector<List>> lists;     // by pulse and rank
    std::vector<std::vector<int64_t>> counts; // of ghosts, likewise
    std::vector<std::vector<Source>> sources; // by rank and ghost

    Pulses(Dice &dice, int ranks, int most, int shifted_axes) : owned(ranks), sources(ranks)
    {
        for (int64_t &count : owned)
            count = dice.one_in(5) ? 0 : dice.roll(1, most);
        for (int pulse = dice.roll(0, 7) / 2; pulse >= 0; pulse--)
            add_pulse(dice, most, shifted_axes);
    }

    int64_t cells(int rank) const { return owned[rank] + int64_t(sources[rank].size()); }

    void add_pulse(Dice &dice, int most, int shifted_axes)
    {
        const int ranks = int(owned.size());
        const bool is_needs = dice.one_in(2);
        std::vector<std::vector<Source>> made(ranks);

        needs.push_back(int(is_needs));
        lists.emplace_back(ranks);
        for (int rank = 0; rank < ranks; rank++) {
            List &list = lists.back()[rank];
            const int run = dice.among({1, 1, 7, most}); // of entries with one peer and one shift
            std::array<double, 3> shift{};

            for (int i = 0, peer = 0, count = dice.one_in(4) ? 0 : dice.roll(1, most); i < count; i++) {
                peer = i % run == 0 ? dice.roll(0, ranks - 1) : peer;
                for (int axis = 0; axis < std::min(3, shifted_axes) && i % run == 0; axis++)
                    shift[axis] = dice.one_in(2) ? 0 : dice.roll(-4, 4) * 0.5;
                const int sender = is_needs ? peer : rank;
                if (cells(sender) == 0)
                    continue;
                list.ranks.push_back(peer);
                list.indices.push_back(dice.roll(0, int(cells(sender)) - 1));
                list.shifts.insert(list.shifts.end(), shift.begin(), shift.end());
                made[is_needs ? rank : peer].push_back({sender, list.indices.back(), shift});
            }
            list.shifts.resize(shifted_axes > 0 ? list.shifts.size() : 0);
        }
        counts.emplace_back();
        for (int rank = 0; rank < ranks; rank++) {
            counts.back().push_back(int64_t(made[rank].size()));
            sources[rank].insert(sources[rank].end(), made[rank].begin(), made[rank].end());
        }
    }

    /** The own cell that any cell comes from, and its shifts on the way. */
    Source origin(int rank, int64_t index) const
    {
        Source at = {rank, index, {}};

        while (at.index >= owned[at.rank]) {
            const Source &next = sources[at.rank][at.index - owned[at.rank]];

            at = {next.rank,
                  next.index,
                  {at.shift[0] + next.shift[0], at.shift[1] + next.shift[1], at.shift[2] + next.shift[2]}};
        }
        return at;
    }

    std::vector<penna_list> of(int rank) const
    {
        std::vector<penna_list> made;

        for (size_t pulse = 0; pulse < lists.size(); pulse++) {
            const List &list = lists[pulse][rank];

            made.push_back({sizeof(penna_list), int64_t(list.ranks.size()), list.ranks.data(),
                            list.indices.data(), list.shifts.empty() ? nullptr : list.shifts.data(),
                            needs[pulse]});
        }
        return made;
    }
};
