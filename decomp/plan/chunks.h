/* An exchange in *chunks*, each of which travels while the steps on either side work on other rows.
 *
 * The step before makes its rows in four parts, and the step after takes its own in four, usually along
 * another axis. So the step after can begin only when the step before has ended. The first four chunks are
 * what each part of the one has for the first half of the other, and the last two are the other's last two
 * parts. */
#ifndef DECOMP_PLAN_CHUNKS_H
#define DECOMP_PLAN_CHUNKS_H

#include "decomp/context/queue.h"

enum { ROW_PARTS = 4, CHUNKS = ROW_PARTS + ROW_PARTS / 2 };

/** The rows of a @p chunk of the @p job: at @p end 0 the sender's, and at 1 the receiver's. */
static inline struct rows chunk_rows(const struct job *job, int chunk, int end)
{
    const int part = chunk - ROW_PARTS / 2;
    const int early[2][2] = {{chunk, chunk + 1}, {0, ROW_PARTS / 2}};
    const int late[2][2] = {{0, ROW_PARTS}, {part, part + 1}};
    const int *parts = chunk < ROW_PARTS ? early[end] : late[end];

    return (struct rows){job->row_axes[end], parts[0], parts[1], ROW_PARTS};
}

/** The jobs that a bound exchange runs as, up to job_end(): its chunks, or itself. */
static inline struct job *job_first(struct job *job)
{
    return job->is_chunked ? job->chunks : job;
}

static inline struct job *job_end(struct job *job)
{
    return job->is_chunked ? job->chunks + CHUNKS : job + 1;
}

#endif
