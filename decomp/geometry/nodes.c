#include "decomp/geometry/nodes.h"

#include <math.h>

/* A message and its handshake take about a microsecond, in which a rank's link could carry this much. */
static const double message_bytes = 8192;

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

double nodes_link_bytes(double bytes, double ranks, double mapped)
{
    return (ranks - mapped) * (bytes / ranks + message_bytes);
}
