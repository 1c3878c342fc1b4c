/* Which rows a job has, and one rank's part in a row. */
#ifndef BENCHMARKS_CHECK_ROWS_H
#define BENCHMARKS_CHECK_ROWS_H

#include "benchmarks/check/session.h"

/** What the job's settings and the command line ask for. Each is "auto" if nothing. */
struct request {
    const char *transport;
    const char *backend;
};

/** Whether PENNA_TRANSPORT may have that value. */
bool rows_know_transport(const char *name);

/** Local, with the same result on all ranks. Adds the rows of the session's memory space. Those that need no
 *  transport between nodes come first. */
void rows_list(const struct session *session, int memory, struct request request,
               struct job_findings *findings);

/** Collective. Sets the row's outcome on this rank, and the @p adapter if it has taken one. */
void row_try(struct session *session, struct row *row, struct adapter *adapter);

/** Sets the row's outcome from a failure and its message, unless the row has failed already. */
void row_fail(struct row *row, penna_status status);

#endif
