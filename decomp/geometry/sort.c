/* A radix sort: lists are sorted whenever they are replaced, and qsort() would be most of that time. */
#include "decomp/geometry/sort.h"

#include <stdlib.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(const uint32_t keys[], int shift, const uint32_t from[], int64_t count,
                          uint32_t to[])
{
    uint32_t places[DIGITS + 1] = {0};

    for (int64_t i = 0; i < count; i++)
        places[1 + (keys[i] >> shift) % DIGITS]++;
    for (int digit = 1; digit < DIGITS; digit++)
        places[digit] += places[digit - 1];
    for (int64_t i = 0; i < count; i++)
        to[places[(keys[from[i]] >> shift) % DIGITS]++] = from[i];
}

uint32_t *sorted_order(const uint32_t keys[], int64_t count)
{
    uint32_t *order = pgas_calloc((size_t)count, sizeof *order);
    uint32_t bits = 0;
    bool is_sorted = true;

    for (int64_t i = 0; i < count && order; i++) {
        order[i] = (uint32_t)i;
        bits |= keys[i];
        is_sorted &= i == 0 || keys[i - 1] <= keys[i];
    }
    for (int shift = 0; shift < 32 && bits >> shift && !is_sorted && order; shift += DIGIT_BITS) {
        uint32_t *next = pgas_calloc((size_t)count, sizeof *next);

        if (next)
            sort_by_digit(keys, shift, order, count, next);
        free(order);
        order = next;
    }
    return order;
}
