/* `penna-bench check`: runs each row under the guard, and brings the ranks' outcomes together. */
#include "benchmarks/check/guard.h"
#include "benchmarks/check/placement.h"
#include "benchmarks/check/print.h"
#include "benchmarks/check/rows.h"
#include "benchmarks/commands.h"
#include "pgas/base/arithmetic.h"
#include "pgas/base/settings.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct check {
    const struct bench *bench;
    struct pgas_settings settings;
    struct request request;
    double deadline; /* of libpenna's waits */
    double
        limit; /* of a step, which may wait twice that and then fail, or block where libpenna cannot see it */

    struct pgas_group group;       /* for the main thread, between rows */
    struct pgas_device devices[2]; /* by PENNA_MEMORY_*; the space is NULL for one that is not checked */
    bool has_started;              /* those two are open */
    struct placement placement;
    struct adapter adapter;
    struct session *session;
    struct row *row;     /* that is running */
    const char *library; /* in which it has hung on this rank, if not libpenna */

    struct job_findings findings;
    struct warnings own_warnings;
    struct warnings warnings; /* of all ranks */
};

static int exit_code(const struct job_findings *findings)
{
    int code = 0;

    for (const struct row *row = findings->rows; row < findings->rows + findings->row_count; row++)
        if (row_has_failed(row) && code != EXIT_WRONG)
            code = row->outcome == ROW_WRONG ? EXIT_WRONG : EXIT_FAILED;
    return code;
}

/** Ends the job when MPI can no longer be called, or a rank no longer answers. The launcher would end rank 0
 * as soon as another exits, so the others give it time to find that out and to print. */
static _Noreturn void give_up(struct check *check)
{
    struct job_findings *findings = &check->findings;
    const bool json = check->bench->arguments.json;

    if (check->bench->rank != 0) {
        if (check->library)
            fprintf(stderr, "penna-bench: %s\n", check->row->detail);
        sleep((unsigned)(4 * check->limit));
        _exit(EXIT_FAILED);
    }
    pgas_describe("%s%ssome rank is stuck where MPI cannot go on",
                  row_has_failed(check->row) ? check->row->detail : "",
                  row_has_failed(check->row) ? "; " : "");
    snprintf(check->row->detail, sizeof check->row->detail, "%s", pgas_message());
    check->row->outcome = ROW_HUNG;
    for (const struct row *row = check->row; row < findings->rows + findings->row_count; row++)
        print_row(json, row);
    for (int i = 0; i < check->own_warnings.count; i++)
        warnings_add(&check->warnings, check->own_warnings.texts[i]);
    print_conclusion(json, findings, &check->warnings);
    _exit(exit_code(findings));
}

static void or_give_up(struct check *check, penna_status status)
{
    if (status != PENNA_OK)
        give_up(check);
}

/** Only a warning tells of these two probes' failure, since libpenna goes on by a slower route. */
static void fail_if_fallen_back(struct row *row)
{
    const bool is_survey = row->outcome == ROW_NOT_RUN;
    const char *warning =
        warnings_find_recent(is_survey ? "NVLink domain cannot map" : "GPUDirect has failed");

    if (warning)
        row_fail(row, PGAS_FAIL(PENNA_UNSUPPORTED, "%.*s", PGAS_MESSAGE_BYTES - 1, warning));
}

static void guarded(struct check *check, void (*function)(void *), double limit)
{
    const enum guard_result result = guard_run(function, check, limit, &check->own_warnings);
    struct row *row = check->row;
    int level = MPI_THREAD_SINGLE;

    check->library = NULL;
    if (result == GUARD_RETURNED) {
        fail_if_fallen_back(row);
        return;
    }
    check->library = guard_last_library();
    pgas_describe("%s%srank %d hung for %g s while %s%s%s", row_has_failed(row) ? row->detail : "",
                  row_has_failed(row) ? "; then " : "", check->bench->rank, limit, guard_last_step(),
                  check->library ? ", in " : "", check->library ? check->library : "");
    snprintf(row->detail, sizeof row->detail, "%s", pgas_message());
    row->outcome = ROW_HUNG;
    if (result == GUARD_STOPPED)
        MPI_Query_thread(&level);
    if (level < MPI_THREAD_SERIALIZED || !check->has_started)
        give_up(check);
}

/** Collective. The lowest of the ranks that have the largest @p value, which it replaces. */
static int find_largest(struct check *check, int *value)
{
    int pair[] = {*value, check->group.rank};

    or_give_up(check, pgas_mpi_allreduce(&check->group, check->group.comm, pair, 1, MPI_2INT, MPI_MAXLOC));
    *value = pair[0];
    return pair[1];
}

static void share_warnings(struct check *check)
{
    while (check->warnings.count < MOST_WARNINGS) {
        char text[TEXT_BYTES] = "";

        for (int i = check->own_warnings.count - 1; i >= 0; i--)
            if (!warnings_have(&check->warnings, check->own_warnings.texts[i]))
                memcpy(text, check->own_warnings.texts[i], sizeof text);

        int any = *text != '\0';
        const int root = find_largest(check, &any);
        if (!any)
            return;
        or_give_up(check, pgas_mpi_bcast(&check->group, check->group.comm, root, text, sizeof text));
        warnings_add(&check->warnings, text);
    }
}

/** Collective. Gives all ranks the worst outcome. A context that it has left open on some is never used
 * again. */
static void share_outcome(struct check *check)
{
    /* A rank that hangs in libpenna, or times out in a collective, is likely waiting for one that knows more.
     */
    const bool knows_cause =
        check->row->outcome == ROW_HUNG ? check->library != NULL : !strstr(check->row->detail, "some rank");
    int severity = 2 * (int)check->row->outcome + knows_cause;
    const int root = find_largest(check, &severity);

    or_give_up(check, pgas_mpi_bcast(&check->group, check->group.comm, root, check->row, sizeof *check->row));
    if (check->row->outcome == ROW_TIMED_OUT && !strstr(check->row->detail, "on rank ")) {
        pgas_describe("on rank %d: %s", root, check->row->detail);
        snprintf(check->row->detail, sizeof check->row->detail, "%s", pgas_message());
    }
    if (row_has_failed(check->row) && check->session->device)
        check->session = must_allocate(1, sizeof *check->session);
    share_warnings(check);
}

/** Collective. Returns each rank's @p bytes on rank 0. */
static void *gather(struct check *check, const void *mine, size_t bytes)
{
    void *all = must_allocate(check->group.rank == 0 ? (size_t)check->group.size : 0, bytes);
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Igather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, 0, check->group.comm, &request);
    or_give_up(check, pgas_mpi_waitall(&check->group, 1, &request));
    return all;
}

static void gather_ranks(struct check *check)
{
    struct placement *placements = gather(check, &check->placement, sizeof check->placement);
    struct adapter *adapters = gather(check, &check->adapter, sizeof check->adapter);

    free(check->findings.placements);
    free(check->findings.adapters);
    check->findings.placements = placements;
    check->findings.adapters = adapters;
}

static void report(const struct check *check)
{
    if (check->bench->rank == 0)
        print_row(check->bench->arguments.json, check->row);
}

/** Collective. For a step that has a row in the table only if it fails. */
static void run_unlisted(struct check *check, void (*function)(void *), int memory, const char *route,
                         double limit)
{
    struct job_findings *findings = &check->findings;
    struct row *row = check->row = &findings->rows[findings->row_count++];

    *row = (struct row){.memory = memory, .transport = "none", .is_required = true};
    snprintf(row->route, sizeof row->route, "%s", route);
    guarded(check, function, limit);
    share_outcome(check);
    gather_ranks(check);
    if (row_has_failed(row))
        report(check);
    else
        memmove(row, row + 1, (size_t)(findings->rows + --findings->row_count - row) * sizeof *row);
}

static void start(void *data)
{
    struct check *check = data;

    guard_step("making its first calls of MPI and CUDA");
    if (pgas_group_open(&check->group, MPI_COMM_WORLD, PENNA_OK) != PENNA_OK)
        bench_abort("%s", pgas_message());
    check->placement =
        placement_find(check->bench->arguments.memory != MEMORY_HOST, &check->devices[PENNA_MEMORY_CUDA]);
    if (check->bench->arguments.memory != MEMORY_CUDA)
        row_fail(check->row, pgas_space_host.open(&check->devices[PENNA_MEMORY_HOST]));
    check->group.timeout = 2 * check->limit;
    check->has_started = true;
}

/** Opens the row's context, unless it is open. A transport that cannot be opened is not a failure, unless it
 * is named. */
static bool open_session(struct check *check)
{
    struct row *row = check->row;
    const struct pgas_device *device = &check->devices[row->memory];

    device->space->activate(device);
    if (check->session->context)
        return true;

    const penna_status status = session_open(check->session, row, device, check->deadline);
    row_fail(row, status);
    if (status == PENNA_UNSUPPORTED && !row->is_required && strcmp(row->transport, "none") != 0)
        row->outcome = ROW_UNAVAILABLE;
    if (status != PENNA_OK)
        session_close(check->session);
    return status == PENNA_OK;
}

/** Where libpenna has fallen back from mapping a machine's ranks, that is a row that failed. */
static void survey(void *data)
{
    struct check *check = data;
    struct row *row = check->row;
    penna_context_info info = {.size = sizeof info};

    if (!open_session(check))
        return;

    const penna_feature mapping = session_feature(check->session, "transport", NULL);
    row_fail(row,
             pgas_agree(&check->session->group,
                        mapping.available ? PENNA_OK : PGAS_FAIL(PENNA_UNSUPPORTED, "%s", mapping.detail)));
    snprintf(row->route, sizeof row->route, "%s", mapping.name);
    snprintf(row->backend, sizeof row->backend, "pgas");
    must(penna_context_query(check->session->context, &info));
    if (row->memory == PENNA_MEMORY_HOST)
        check->placement.threads = (int)info.threads;
    rows_list(check->session, row->memory, check->request, &check->findings);
    row_fail(row, session_close(check->session));
}

static void run_row(void *data)
{
    struct check *check = data;
    struct row *row = check->row;
    const bool is_last = row + 1 == check->findings.rows + check->findings.row_count;
    struct adapter adapter = {""};

    if (!open_session(check))
        return;
    row_try(check->session, row, &adapter);
    if (*adapter.text && (row->is_default || !*check->adapter.text))
        check->adapter = adapter;
    if (row_has_failed(row) || is_last || strcmp(row[1].transport, row->transport) != 0)
        row_fail(row, session_close(check->session));
}

static void check_memory(struct check *check, int memory)
{
    struct job_findings *findings = &check->findings;
    const int before = findings->row_count;

    run_unlisted(check, survey, memory, "context", check->limit);

    /* Ranks that could not make the context have listed no rows. */
    int fewest = -findings->row_count;
    find_largest(check, &fewest);
    findings->row_count = -fewest;
    for (struct row *row = findings->rows + before; row < findings->rows + findings->row_count; row++) {
        if (row->outcome != ROW_NOT_RUN)
            continue;
        check->row = row;
        guarded(check, run_row, check->limit);
        share_outcome(check);
        gather_ranks(check);
        report(check);
    }
}

/** Collective. Ends the program if the settings or the command line cannot be met. */
static void read_request(struct check *check)
{
    const struct arguments *arguments = &check->bench->arguments;
    struct pgas_signature signature;
    penna_status status = pgas_settings_read(&check->settings);
    const char *transport = status == PENNA_OK ? check->settings.transport : "";

    if (status == PENNA_OK && !rows_know_transport(transport))
        status = PGAS_FAIL(PENNA_INVALID_ARGUMENT, "PENNA_TRANSPORT is \"%s\", which is not a transport",
                           transport);
    pgas_signature_begin(&signature, "penna-bench check");
    pgas_signature_add(&signature, "PENNA_TRANSPORT", "%s", transport);
    if (pgas_agree_on(&check->group, status, &signature) != PENNA_OK)
        bench_exit(EXIT_USAGE, "%s", pgas_message());
    if (arguments->memory == MEMORY_CUDA && !check->devices[PENNA_MEMORY_CUDA].space)
        bench_exit(EXIT_FAILED, "a rank has no GPU, or Penna was built without CUDA");
    check->request =
        (struct request){transport, strcmp(arguments->backend, "all") == 0 ? "auto" : arguments->backend};
}

static int final_code;

static void exit_at_once(int number)
{
    (void)number;
    _exit(final_code);
}

/** After a failure, MPI may wait for requests that were given up on, and other libraries for a thread that is
 * stopped. */
static _Noreturn void end_after_failure(const struct check *check)
{
    final_code = exit_code(&check->findings);
    signal(SIGALRM, exit_at_once);
    alarm((unsigned)check->deadline);
    MPI_Finalize();
    _exit(final_code);
}

static void release(struct check *check)
{
    for (int memory = 0; memory < PGAS_COUNT(check->devices); memory++)
        if (check->devices[memory].space)
            check->devices[memory].space->close(&check->devices[memory]);
    pgas_group_close(&check->group);
    free(check->findings.placements);
    free(check->findings.adapters);
    free(check->session);
    free(check);
}

void bench_check(const struct bench *bench)
{
    struct check *check = must_allocate(1, sizeof *check);

    check->bench = bench;
    check->deadline = (double)bench->arguments.deadline;
    check->limit = 3 * check->deadline + 3;
    check->session = must_allocate(1, sizeof *check->session);
    MPI_Comm_size(MPI_COMM_WORLD, &check->findings.ranks);
    if (bench->rank == 0)
        print_job(bench->arguments.json, check->findings.ranks, check->deadline);
    run_unlisted(check, start, PENNA_MEMORY_HOST, "mpi", 2 * check->limit);
    read_request(check);
    for (int memory = 0; memory < PGAS_COUNT(check->devices); memory++)
        if (check->devices[memory].space)
            check_memory(check, memory);
    if (check->findings.row_count == 0)
        bench_exit(EXIT_USAGE,
                   "this job has no route for the backend %s; penna-bench info lists the backends",
                   check->request.backend);
    if (bench->rank == 0)
        print_conclusion(bench->arguments.json, &check->findings, &check->warnings);
    check->group.timeout = 0; /* rank 0 may print for long, and the first rank to exit ends it */
    pgas_mpi_barrier(&check->group, check->group.comm);
    if (exit_code(&check->findings) != 0)
        end_after_failure(check);
    release(check);
}
