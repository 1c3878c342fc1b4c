#include "benchmarks/check/rows.h"

#include "benchmarks/bench.h"
#include "benchmarks/check/exchange.h"
#include "pgas/network/network.h"

#include <stdio.h>
#include <string.h>

static bool is_pgas(const char *backend)
{
    return strncmp(backend, "pgas", strlen("pgas")) == 0;
}

static bool admits(const char *wanted, const char *name)
{
    return strcmp(wanted, "auto") == 0 || strcmp(wanted, name) == 0;
}

bool rows_know_transport(const char *name)
{
    bool known = admits(name, "none");

    for (int i = 0; i < PGAS_NET_TRANSPORTS; i++)
        known |= admits(name, pgas_net_transports[i].name);
    return known;
}

/** The route is the mapping transport, the network's, or else the backend's library: its name up to a hyphen.
 */
static void name_route(const struct session *session, struct row *row)
{
    const char *route = row->backend;

    if (is_pgas(row->backend))
        route =
            row->peers == PEERS_MAPPED ? session_feature(session, "transport", NULL).name : row->transport;
    for (int i = 0; i < PGAS_NET_TRANSPORTS && route == row->transport; i++)
        if (session_feature(session, "transport", pgas_net_transports[i].name).chosen)
            route = pgas_net_transports[i].name;

    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(route, "-"), route);
    memcpy(row->route, name, sizeof name);
}

static struct row *add(const struct session *session, struct job_findings *findings, struct row like,
                       const char *backend, const char *transport)
{
    if (findings->row_count == MOST_ROWS)
        bench_abort("there are more than %d routes", MOST_ROWS);

    struct row *row = &findings->rows[findings->row_count++];
    *row = like;
    snprintf(row->backend, sizeof row->backend, "%s", backend);
    snprintf(row->transport, sizeof row->transport, "%s", transport);
    name_route(session, row);
    return row;
}

/** Between nodes, `pgas` has a row for each transport, and its variants do not run. */
static void add_backends(const struct session *session, struct job_findings *findings, struct row like,
                         const char *wanted)
{
    penna_feature feature = {.size = sizeof feature};

    for (int i = 0; must(penna_context_feature(session->context, i, &feature)), feature.name; i++) {
        if (strcmp(feature.kind, "backend") != 0 || !admits(wanted, feature.name) ||
            (is_pgas(feature.name) && like.peers == PEERS_REMOTE))
            continue;
        like.is_required = strcmp(wanted, "auto") != 0;
        like.arrays = is_pgas(feature.name) ? PENNA_ARRAYS_HEAP : PENNA_ARRAYS_PLAIN;
        add(session, findings, like, feature.name, "none");
        if (strcmp(feature.name, "pgas") == 0 && like.memory == PENNA_MEMORY_CUDA)
            add(session, findings, like, feature.name, "none")->arrays = PENNA_ARRAYS_REGISTERED;
    }
}

void rows_list(const struct session *session, int memory, struct request request,
               struct job_findings *findings)
{
    const struct row mapped = {.memory = memory, .peers = PEERS_MAPPED};
    const struct row remote = {.memory = memory, .peers = PEERS_REMOTE};
    bool has_mapped = false;
    bool has_remote = false;

    for (int rank = 0; rank < session->group.size; rank++) {
        has_mapped |= session->nodes[rank] != rank;
        has_remote |= session->nodes[rank] != 0;
    }
    if (has_mapped)
        add_backends(session, findings, mapped, request.backend);
    if (has_remote)
        add_backends(session, findings, remote, request.backend);
    for (int i = 0; i < PGAS_NET_TRANSPORTS && has_remote && admits(request.backend, "pgas"); i++)
        if (admits(request.transport, pgas_net_transports[i].name))
            add(session, findings, remote, "pgas", pgas_net_transports[i].name)->is_required =
                strcmp(request.transport, "auto") != 0;
    if (strcmp(request.backend, "auto") == 0) {
        struct row *row = add(session, findings, has_remote ? remote : mapped, "auto", request.transport);

        row->is_default = row->is_required = true;
    }
}

void row_fail(struct row *row, penna_status status)
{
    if (status == PENNA_OK || row_has_failed(row))
        return;
    row->outcome = status == PENNA_TIMED_OUT ? ROW_TIMED_OUT : ROW_FAILED;
    snprintf(row->detail, sizeof row->detail, "%s", pgas_message());
}

static penna_status check_available(struct session *session, const struct row *row)
{
    const penna_feature backend = session_feature(session, "backend", row->backend);

    return pgas_agree(&session->group, !backend.name || backend.available
                                           ? PENNA_OK
                                           : PGAS_FAIL(PENNA_UNSUPPORTED, "%s", backend.detail));
}

/** What the library says of the route: the adapter, or whether MPI takes device pointers. */
static void describe_route(const struct session *session, struct row *row, struct adapter *adapter)
{
    const bool mpi = strcmp(row->route, "mpi") == 0;
    const penna_feature feature = session_feature(session, "transport", mpi ? "cuda-aware-mpi" : row->route);

    if (!feature.name)
        return;

    const char *remark = strstr(feature.detail, "; ");
    if (!mpi && row->peers == PEERS_REMOTE)
        snprintf(adapter->text, sizeof adapter->text, "%s: %.*s", feature.name,
                 remark ? (int)(remark - feature.detail) : PGAS_MESSAGE_BYTES, feature.detail);
    if (row->outcome == ROW_PASSED)
        snprintf(row->detail, sizeof row->detail, "%s",
                 mpi || feature.available ? feature.detail : "among the ranks that still map each other");
}

void row_try(struct session *session, struct row *row, struct adapter *adapter)
{
    penna_status status = check_available(session, row);

    row_fail(row, status);
    if (status == PENNA_UNSUPPORTED && !row->is_required)
        row->outcome = ROW_UNAVAILABLE;
    if (status != PENNA_OK)
        return;
    status = exchange_measure(session, row);
    row->outcome = ROW_PASSED;
    row_fail(row, status);
    if (status == WRONG_DATA)
        row->outcome = ROW_WRONG;
    name_route(session, row);
    describe_route(session, row, adapter);
}
