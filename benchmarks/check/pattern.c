#include "benchmarks/check/pattern.h"

#include "pgas/base/arithmetic.h"

struct node {
    int64_t first_line;
    int64_t size;
};

static struct node find_node(const int nodes[], int ranks, int lowest)
{
    struct node node = {0};

    for (int rank = 0; rank < ranks; rank++) {
        node.first_line += nodes[rank] < lowest;
        node.size += nodes[rank] == lowest;
    }
    return node;
}

static int next_node(const int nodes[], int ranks, int lowest)
{
    for (int rank = lowest + 1; rank < ranks; rank++)
        if (nodes[rank] == rank)
            return rank;
    return 0;
}

static int64_t line_of(const int nodes[], int ranks, int rank)
{
    return find_node(nodes, ranks, nodes[rank]).first_line + find_node(nodes, rank, nodes[rank]).size;
}

struct pattern pattern_make(enum pattern_kind kind, const int nodes[], int ranks, int rank, int64_t words)
{
    const struct node own = find_node(nodes, ranks, nodes[rank]);
    const int64_t size = max64(1, own.size); /* which it is, since the node has this rank */
    const struct node next = find_node(nodes, ranks, next_node(nodes, ranks, nodes[rank]));
    const int64_t line = line_of(nodes, ranks, rank);
    const int64_t place = line - own.first_line;
    struct pattern pattern = {.dims = {words, ranks, 1}, .line = line, .extent = {words, 1, 1}};

    if (kind == PATTERN_ALL_PAIRS) {
        pattern.start[0] = place * words / size;
        pattern.extent[0] = (place + 1) * words / size - pattern.start[0];
        pattern.start[1] = own.first_line;
        pattern.extent[1] = size;
    } else if (kind == PATTERN_NEXT_RANK) {
        pattern.start[1] = own.first_line + (place + 1) % size;
    } else {
        pattern.start[1] = next.first_line + place * next.size / size;
        pattern.extent[1] = next.first_line + (place + 1) * next.size / size - pattern.start[1];
    }
    return pattern;
}

int pattern_owner(const int nodes[], int ranks, int64_t line)
{
    for (int lowest = 0; lowest < ranks; lowest++)
        for (int rank = lowest; rank < ranks && nodes[lowest] == lowest; rank++)
            if (nodes[rank] == lowest && line-- == 0)
                return rank;
    return -1;
}
