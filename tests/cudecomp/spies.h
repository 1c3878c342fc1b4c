/* What the layer asks of Penna and MPI. The linker sends those calls through spies.cpp. */
#ifndef TESTS_CUDECOMP_SPIES_H
#define TESTS_CUDECOMP_SPIES_H

#include <functional>
#include <map>
#include <penna.h>
#include <string>
#include <vector>

struct Spies {
    int plans_made;
    int plans_destroyed;
    int reductions;
    int heap_arrays;
    int registrations;
    int unregistrations;
    std::map<const void *, uint64_t> allocations; /* of the program's own on the host, with their numbers */
    uint64_t allocations_made;
    penna_context *context; /* the latest */
    std::string backend;    /* of the latest plan */
    penna_plan *plan;
    /** If set, it stands in for penna_tune(), and gives the seconds; or less than 0, to refuse. */
    std::function<double(const penna_workload &, const penna_tune_options &)> clock;
};

extern Spies spies;

penna_plan_info latest_plan();

#endif
