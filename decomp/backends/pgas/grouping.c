#include "decomp/backends/pgas/grouping.h"

#include "decomp/backends/pgas/rounds.h"

/* A brick has so many neighbours. Gathering would save its halo few messages, and add two waits. */
enum { MOST_NEIGHBOURS = 26 };

struct grouping_needs grouping_needed(const struct exchange *exchange)
{
    const struct platform *platform = exchange->platform;
    const struct traffic *traffic = &exchange->traffic;
    struct grouping_needs needs = {.peers = traffic->count - 1,
                                   .node_ranks = platform->team.node.local_size,
                                   .always = platform->settings.two_levels == PGAS_ALWAYS,
                                   .never =
                                       platform->settings.two_levels == PGAS_NEVER || exchange->narrow_wire};

    for (const struct link *link = traffic->links; link < traffic->links + traffic->count; link++) {
        needs.remote_peers += link_is_remote(exchange, link);
        needs.piece_bytes = max64(needs.piece_bytes, link->sends.cells * (int64_t)exchange->element);
    }
    return needs;
}

/* A group of n ranks has peers in at least n others, so that each of its members has a message to send. */
int grouping_size(struct grouping_needs agreed)
{
    const bool gains = agreed.remote_peers > MOST_NEIGHBOURS && agreed.piece_bytes < LEAST_PUT_BYTES;
    int size = 2;

    if (agreed.never || agreed.remote_peers == 0 || agreed.node_ranks == 1 || !(gains || agreed.always))
        return 0;
    while (size < LARGEST_GROUP && (size + 1) * (size + 1) <= agreed.peers + 1)
        size++;
    return size;
}

struct rank_group grouping_group(const struct pgas_node *node, int size)
{
    const int even = (int)divide_up(node->local_size, divide_up(node->local_size, size));
    const int first = node->local_rank - node->local_rank % even;
    struct rank_group group = {.count = (int)min64(even, node->local_size - first)};

    for (int i = 0; i < group.count; i++)
        group.ranks[i] = node->members[first + i].rank;
    return group;
}

void grouping_assign(const struct pgas_node *node, const struct rank_group *group, struct group_move moves[],
                     size_t count)
{
    for (size_t i = 0; i < count; i++)
        moves[i].is_mapped = pgas_local_rank(node, moves[i].peer) >= 0;
    aggregation_assign(group, moves, count);
}

struct exchange grouping_exchange(const struct exchange *whole, int step, struct traffic traffic)
{
    return (struct exchange){
        .platform = whole->platform,
        .traffic = traffic,
        .element = whole->element,
        .fields = whole->fields,
        .always_peer_accessible = step != SCATTER || whole->always_peer_accessible,
    };
}
