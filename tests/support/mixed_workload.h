/* Exchanges of several kinds on one small grid, each with its inputs and the results that they must give. */
#pragma once

#include "tests/support/shapes.h"

class MixedWorkload
{
public:
    /** Adds transposes that are direct, staged and in place, and a halo update, for each of the @p backends.
     */
    MixedWorkload(const Fixture &fixture, const std::vector<std::string> &backends);

    /** Enqueues the exchange of that @p turn, and keeps its result in a @p slot of the record. */
    penna_status run(int turn, int slot) const;
    /** Waits for the device, and counts the wrong results in the first slots, of the turns from @p first on.
     */
    int count_wrong(int first, int turns) const;

    static constexpr int slots = 200;

private:
    static constexpr int versions = 7; /* of each input */

    struct Item {
        penna_plan *plan;
        const Array *in;
        const Array *out; /* NULL for a halo update */
        Array inputs;
        size_t input_bytes;
        std::vector<Bytes> results;
    };

    void add(penna_plan *plan, const penna_layout *from, const penna_layout *to, const Array *in,
             const Array *out);
    const Item &item_of(int turn) const;

    const Fixture &fixture;
    Array first, second, plain, record;
    std::vector<Item> items;
};
