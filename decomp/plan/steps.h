/* A plan is a list of steps, each of which takes every field from one buffer to another. The lists are made
 * when the plan is, and again when it is bound. Execution only walks one, and so do the count of the
 * workspace, the tuner, the profile and the printout. */
#ifndef DECOMP_PLAN_STEPS_H
#define DECOMP_PLAN_STEPS_H

#include "decomp/plan/chunks.h"

/* An FFT between bricks has four exchanges each way, and a product goes both ways in one list. */
enum { MOST_EXCHANGES = 8, MOST_STEPS = 20 };

/** The caller's arrays. Buffers from 0 on lie in the workspace: two for arrays, and then two small ones, for
 * a few numbers of each line. */
enum { BUFFER_IN = -2, BUFFER_OUT = -1, BUFFER_SMALL = 2, SMALL_BUFFERS = 2 };

/** Backward is an FFT's inverse, and a halo's accumulation. */
enum { FORWARD, BACKWARD, DIRECTIONS };

/** What may differ from call to call. A plan has a list for each set of these that matters to it. */
enum {
    CALL_IN_PLACE = 1,
    CALL_IN_UNALIGNED = 2,
    CALL_OUT_UNALIGNED = 4,
    CALL_OUT_UNREACHABLE = 8, /* by peers: neither on the heap nor registered */
    CALL_VARIANTS = 16
};

/** The bits of a recipe. Each departs from what the planner would choose. */
enum {
    RECIPE_OTHER_ORDER = 1, /* of the axes in the workspace */
    RECIPE_UNFUSED = 2, /* the first exchange and the step before it; the next bit is for the next exchange */
    RECIPE_LIBRARY = RECIPE_UNFUSED << MOST_EXCHANGES, /* FFTW or cuFFT, for Penna's own kernels */
    RECIPES = RECIPE_LIBRARY << 1,
    RECIPE_PLANNED = RECIPE_OTHER_ORDER | RECIPE_LIBRARY /* these are settled when the plan is made */
};

/** How a step is joined to the step after it. An exchange has only the first or the last of these. */
enum step_join {
    STEP_ALONE,
    STEP_FUSED,     /* it stores its results where the next would put them */
    STEP_PIPELINED, /* it works on each field while the one before is exchanged */
    STEP_CHUNKED    /* one of the two is an exchange in chunks, and the other works on rows meanwhile */
};

struct step;
struct execution;

/** A kind of local step: one that involves no other rank. */
struct step_kind {
    const char *name;
    /** Works on the execution's current fields, on its stream. */
    penna_status (*run)(const struct step *step, const struct execution *execution);
};

struct step {
    struct job *job;              /* an exchange has this, */
    const struct step_kind *kind; /* and a local step has this and the members after `fields` */
    int from;
    int to;
    int64_t to_offset; /* of an exchange: the bytes of each `to` array that come before its own */
    int fields;        /* that it gives, if the plan fixes that; 0 for those of the call */

    void *data;    /* the kind's own */
    int direction; /* of a transform */
    enum step_join join;
    int recipe_bit; /* that keeps it from being fused, or 0 if it never is */
    int passes;     /* over memory */
    int64_t bytes;  /* that it writes, of a field */
    const char *detail;
    const char *obstacle;   /* why it is not fused, though the recipe allows that; or NULL */
    bool uses_both_buffers; /* so that peers cannot store to one while it runs */
    bool takes_handshake;   /* see struct producer */
    bool needs_all_fields;  /* at once */
    bool takes_rows;        /* it can work on the execution's `rows` alone, */
    int row_axis;           /* if they are along this axis */
};

struct step_list {
    struct step steps[MOST_STEPS];
    int count;
};

static inline void steps_add(struct step_list *list, struct step step)
{
    list->steps[list->count++] = step;
}

/** What some steps add up to, on this rank. */
struct step_totals {
    int exchanges;
    int buffers;          /* of the workspace, but for the small ones */
    int fused_bits;       /* of a recipe, which would each undo a fusion, or chunks */
    int32_t peers;        /* summed over the exchanges, */
    int32_t remote_peers; /* of which so many are on other nodes */
    int64_t sent_bytes;   /* of a field */
};

struct step_totals steps_total(const struct step steps[], int count);

#endif
