#include "decomp/geometry/nodes.h"

#include <math.h>

/* A rank takes about a microsecond to post a message, in which its node's link could carry this much. The
 * ranks post side by side, and while earlier messages travel, so only one that is shorter than a rank's share
 * of this leaves the link idle. */
static const double posting_bytes = 32768;

/* What a message adds on the link: headers, its signal and its credit. */
static const double handshake_bytes = 512;

/* An adapter caches the state of only so many connections for a rank, and each further one stalls it. */
static const double cached_peers = 256;
static const double cache_miss_bytes = 8192;

/* Each peer also takes two queue pairs, and their memory and set-up. Beyond so many, the charge grows too. */
static const double many_peers = 1024;

static int greatest_common_divisor(int a, int b)
{
    while (b != 0) {
        const int remainder = a % b;

        a = b;
        b = remainder;
    }
    return a;
}

/** The ranks are cut into blocks of @p a, and also into blocks of @p b. The mean number that share both of a
 *  rank's blocks. */
static double shared_blocks(int a, int b)
{
    const double shorter = fmin(a, b);
    const double common = greatest_common_divisor(a, b);

    return shorter - (shorter * shorter - common * common) / (3 * fmax(a, b));
}

/** Of @p count consecutive numbers, the mean number that share one's remainder on division by @p period. */
static double shared_remainders(int count, int period)
{
    const int fewest = count / period;

    return fewest + (double)(count % period) * (fewest + 1) / count;
}

double nodes_mapped_ranks(struct nodes nodes, const int parts[2], bool column_major, int side)
{
    const bool consecutive = side != column_major;
    const int step = consecutive ? 1 : parts[1 - side];

    if (!nodes_are_several(nodes, parts[0] * parts[1]))
        return parts[side];
    if (nodes.stride > 1)
        return fmin(nodes.size, shared_remainders(
                                    parts[side], nodes.stride / greatest_common_divisor(nodes.stride, step)));
    return step == 1 ? shared_blocks(parts[side], nodes.size) : shared_remainders(nodes.size, step);
}

double nodes_link_bytes(struct nodes nodes, double bytes, double ranks, double mapped)
{
    const double remote = ranks - mapped;

    if (remote <= 0)
        return 0;
    return remote * (fmax(bytes / ranks, posting_bytes / nodes.size) + handshake_bytes) +
           fmax(0, remote - cached_peers) * cache_miss_bytes * fmax(1, remote / many_peers);
}
