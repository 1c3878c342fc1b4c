#include "decomp/fft/roots.h"

#include <math.h>

void table_store(bool single, void *table, int64_t index, long double re, long double im)
{
    if (single) {
        ((float *)table)[2 * index] = (float)re;
        ((float *)table)[2 * index + 1] = (float)im;
    } else {
        ((double *)table)[2 * index] = (double)re;
        ((double *)table)[2 * index + 1] = (double)im;
    }
}

/* The angle is measured from the nearest quarter turn, at which the root is then exact. */
void root_store(bool single, void *table, int64_t index, int64_t power, int64_t order)
{
    const int64_t quarters = (4 * power + order / 2) / order;
    const long double angle = M_PI_2l * (long double)(4 * power - quarters * order) / (long double)order;
    const long double c = cosl(angle);
    const long double s = sinl(angle);
    const long double turned[] = {c, -s, -c, s, c};

    table_store(single, table, index, turned[quarters % 4], turned[quarters % 4 + 1]);
}
