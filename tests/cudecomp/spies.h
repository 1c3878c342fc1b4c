/* What the layer asks of Penna and MPI. The linker sends those calls through spies.cpp. */
#ifndef TESTS_CUDECOMP_SPIES_H
#define TESTS_CUDECOMP_SPIES_H

#include <functional>
#include <penna.h>
#include <string>
#include <vector>

struct Spies {
    int plans_made;
    int plans_destroyed;
    int reductions;
    int heap_arrays;
    std::string backend; /* of the latest plan */
    penna_plan *plan;
    /** If set, it stands in for penna_tune(), and gives the seconds; or less than 0, to refuse. */
    std::function<double(const penna_workload &, const penna_tune_options &)> clock;
};

extern Spies spies;

#endif
