/* When an exchange takes two levels, and which ranks then form a group. Of the platform, these read only the
 * settings and the node's members. */
#ifndef DECOMP_BACKENDS_PGAS_GROUPING_H
#define DECOMP_BACKENDS_PGAS_GROUPING_H

#include "decomp/backends/backend.h"
#include "decomp/geometry/aggregation.h"

/** What one rank has. All ranks take the largest of each member. */
struct grouping_needs {
    int64_t remote_peers;
    int64_t peers;
    int64_t piece_bytes; /* of a field, for one peer or the rank itself */
    int64_t node_ranks;
    int64_t always; /* by the setting */
    int64_t never;  /* likewise, or for a narrow wire: an aggregator would round a rank's own cells too */
};

struct grouping_needs grouping_needed(const struct exchange *exchange);

/** The most ranks of a group, or 0 if the exchange is better in one level. */
int grouping_size(struct grouping_needs agreed);

/** The group of this rank, if its @p node is divided into groups of at most that @p size. */
struct rank_group grouping_group(const struct pgas_node *node, int size);

/** aggregation_assign(), for a @p group on that @p node. */
void grouping_assign(const struct pgas_node *node, const struct rank_group *group, struct group_move moves[],
                     size_t count);

/** One of the three exchanges that make up the @p whole. All of its input has been gathered before any output
 * is written, so none is in place. */
struct exchange grouping_exchange(const struct exchange *whole, int step, struct traffic traffic);

#endif
