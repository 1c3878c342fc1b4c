/* Verifies and times a row's exchanges, through penna.h. */
#ifndef BENCHMARKS_CHECK_EXCHANGE_H
#define BENCHMARKS_CHECK_EXCHANGE_H

#include "benchmarks/check/session.h"

/** The status of an exchange that ended, and delivered other words than were sent. */
#define WRONG_DATA PENNA_MISMATCH

/** Collective. Sets the row's latency and bandwidth, and the backend that ran. After a failure, close the
 * session. */
penna_status exchange_measure(struct session *session, struct row *row);

#endif
