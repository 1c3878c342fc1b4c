#include "decomp/backends/pgas/short_rows.h"

#include <string.h>

enum {
    PAGE_BYTES = 4096,
    MOST_TOUCHED_PER_BYTE = 8,
    LEAST_TOUCHED_BYTES = 32 << 20, /* below which nobody minds */
    SHORT_ROW_BYTES = 64,
    PACKET_BYTES = 128,     /* a link takes about as long over a shorter store */
    LEAST_SHORT_ROWS = 1024 /* fewer take less time than a further phase */
};

/** Some ranges of bytes that are all as long. */
struct ranges {
    int64_t count;
    int64_t bytes;
};

/** Where a @p move stores, if gaps of up to @p gap bytes are counted in. */
static struct ranges target_ranges(const struct move *move, int64_t element, int64_t gap)
{
    const int64_t *strides = move->to.stride;
    struct ranges ranges = {1, element};
    int axes[] = {0, 1, 2};

    for (int i = 1; i < 3; i++)
        for (int j = i; j > 0 && strides[axes[j]] < strides[axes[j - 1]]; j--) {
            const int axis = axes[j];

            axes[j] = axes[j - 1];
            axes[j - 1] = axis;
        }
    for (int i = 0; i < 3; i++) {
        const int64_t stride = strides[axes[i]] * element;

        if (ranges.count == 1 && stride - ranges.bytes <= gap)
            ranges.bytes += stride * (move->extent[axes[i]] - 1);
        else
            ranges.count *= move->extent[axes[i]];
    }
    return ranges;
}

/** Of the direct stores to mapped peers: on a GPU, only to those that have another one. */
struct stores {
    int64_t bytes;
    int64_t touched_bytes;
    int64_t short_rows;
};

static struct stores count_stores(const struct exchange *exchange, bool on_gpu)
{
    const struct pgas_node *node = &exchange->platform->team.node;
    const int64_t element = (int64_t)exchange->element;
    struct stores stores = {0};

    for (int i = 0; i < exchange->traffic.count; i++) {
        const struct move_list *sends = &exchange->traffic.links[i].sends;
        const int peer = pgas_local_rank(node, exchange->traffic.links[i].rank);

        if (peer < 0 || i == exchange->traffic.self ||
            (on_gpu && memcmp(node->members[peer].device, node->members[node->local_rank].device,
                              sizeof node->members->device) == 0))
            continue;
        stores.bytes += sends->cells * element;
        for (const struct move *move = sends->moves; move < sends->moves + sends->count; move++) {
            const struct ranges pages = target_ranges(move, element, PAGE_BYTES);
            const struct ranges rows = target_ranges(move, element, 0);

            stores.touched_bytes += pages.count * round_up(pages.bytes, PAGE_BYTES);
            stores.short_rows += rows.bytes < SHORT_ROW_BYTES ? rows.count : 0;
        }
    }
    return stores;
}

bool stores_short_rows(const struct exchange *exchange)
{
    const bool on_gpu = exchange->platform->team.space->asynchronous;
    const struct stores stores = count_stores(exchange, on_gpu);

    if (on_gpu)
        return stores.short_rows * exchange->fields >= LEAST_SHORT_ROWS &&
               stores.short_rows > stores.bytes / PACKET_BYTES;
    return stores.touched_bytes > LEAST_TOUCHED_BYTES / exchange->fields &&
           stores.touched_bytes / MOST_TOUCHED_PER_BYTE > stores.bytes;
}
