#include "pgas/rma/merge.h"

#include "pgas/base/shares.h"

#include <string.h>

/* Shares begin on multiples of this, so that none splits a number or a vector. */
enum { SHARE_UNIT = 256 };

/** Sets `result` to `first` and `second` combined, or to `first` if it `copies`. */
struct pass {
    char *result;
    const char *first;
    const char *second;
    int64_t bytes;
    enum pgas_number number;
    enum pgas_op op;
    bool copies;
    int shares;
};

/** Inlined with a constant @p number, the loop has no choice of type in it. */
static inline void combine_as(enum pgas_number number, struct pass pass, int64_t begin, int64_t end)
{
    for (int64_t at = begin; at < end; at += (int64_t)pgas_number_bytes(number))
        pgas_combine(number, pass.op, pass.result + at, pass.first + at, pass.second + at);
}

static void run_range(const struct pass *pass, int64_t begin, int64_t end)
{
    if (pass->copies)
        memcpy(pass->result + begin, pass->first + begin, (size_t)(end - begin));
    else if (pass->number == PGAS_FLOAT)
        combine_as(PGAS_FLOAT, *pass, begin, end);
    else if (pass->number == PGAS_DOUBLE)
        combine_as(PGAS_DOUBLE, *pass, begin, end);
    else if (pass->number == PGAS_INT32)
        combine_as(PGAS_INT32, *pass, begin, end);
    else
        combine_as(PGAS_INT64, *pass, begin, end);
}

static void run_share(const void *data, int thread, int64_t share)
{
    const struct pass *pass = data;
    const int64_t each = round_up(divide_up(pass->bytes, pass->shares), SHARE_UNIT);

    (void)thread;
    run_range(pass, each * share, min64(pass->bytes, each * (share + 1)));
}

static void run_pass(const struct pgas_threads *threads, struct pass pass)
{
    pass.shares = pgas_shares(threads->count, pass.bytes);
    if (pass.shares > 1)
        threads->parallel_for(threads->count, pass.shares, run_share, &pass);
    else
        run_range(&pass, 0, pass.bytes);
}

void pgas_copy_values(const struct pgas_threads *threads, char *to, const char *from, size_t bytes)
{
    run_pass(threads, (struct pass){.result = to, .first = from, .bytes = (int64_t)bytes, .copies = true});
}

void pgas_merge_values(const struct pgas_threads *threads, const struct pgas_reduction *reduction,
                       enum pgas_merge merge, char *own, const char *arrived, size_t bytes)
{
    struct pass pass = {.bytes = (int64_t)bytes, .number = reduction->number, .op = reduction->op};

    pass.result = own;
    pass.first = merge == PGAS_OWN_FIRST ? own : arrived;
    pass.second = merge == PGAS_OWN_FIRST ? arrived : own;
    pass.copies = merge == PGAS_REPLACE;
    run_pass(threads, pass);
}
