/* Collects what a tuning reports. */
#pragma once

#include <penna.h>

#include <algorithm>
#include <string>
#include <vector>

struct Candidate : penna_candidate {
    std::string why;
};

struct Candidates : std::vector<Candidate> {
    static void collect(const penna_candidate *candidate, void *list)
    {
        static_cast<Candidates *>(list)->push_back({*candidate, candidate->reason});
    }

    /** Of the first that fits. */
    const Candidate &of(int rows, int operation, const std::string &backend) const
    {
        const auto found = std::find_if(begin(), end(), [&](const Candidate &one) {
            return one.ranks[0] == rows && one.operation == operation && one.backend == backend;
        });

        return at(size_t(found - begin()));
    }

    long count(int outcome) const
    {
        return std::count_if(begin(), end(), [&](const Candidate &one) { return one.outcome == outcome; });
    }
};
