#include "compat/team.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void compat_facts_begin(struct facts *facts, const char *call)
{
    *facts = (struct facts){""};
    compat_facts_add(facts, "the call is %s", call);
}

void compat_facts_add(struct facts *facts, const char *format, ...)
{
    const size_t used = strlen(facts->text);
    char line[160];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    snprintf(facts->text + used, sizeof facts->text - used, "%s\n", line);
}

void compat_facts_add_triple(struct facts *facts, const char *name, const int32_t values[3])
{
    compat_facts_add(facts, "%s is (%d, %d, %d)", name, values[0], values[1], values[2]);
}

cudecompResult_t compat_check_mpi(void)
{
    int started = 0;
    int ended = 0;

    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended ? CUDECOMP_RESULT_SUCCESS : COMPAT_MISUSE("MPI is not running");
}

cudecompResult_t compat_team_open(struct team *team, MPI_Comm comm)
{
    int between_groups = 0;

    if (comm != MPI_COMM_NULL)
        MPI_Comm_test_inter(comm, &between_groups);
    if (comm == MPI_COMM_NULL || between_groups)
        return COMPAT_MISUSE("comm is MPI_COMM_NULL or an intercommunicator");

    const cudecompResult_t result = compat_mpi(MPI_Comm_dup(comm, &team->comm));
    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;
    MPI_Comm_set_errhandler(team->comm, MPI_ERRORS_RETURN);
    MPI_Comm_rank(team->comm, &team->rank);
    MPI_Comm_size(team->comm, &team->ranks);
    return CUDECOMP_RESULT_SUCCESS;
}

void compat_team_close(struct team *team)
{
    MPI_Comm_free(&team->comm);
}

cudecompResult_t compat_vote(const struct team *team, uint64_t ballot[BALLOT_WORDS])
{
    const cudecompResult_t result = compat_check_mpi();

    if (result != CUDECOMP_RESULT_SUCCESS)
        return result;
    return compat_mpi(MPI_Allreduce(MPI_IN_PLACE, ballot, BALLOT_WORDS, MPI_UINT64_T, MPI_BAND, team->comm));
}

cudecompResult_t compat_any(const struct team *team, bool *flag)
{
    int any = *flag;
    const int error = MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_MAX, team->comm);

    *flag = any;
    return compat_mpi(error);
}

static cudecompResult_t spread_failure(const struct team *team, cudecompResult_t result)
{
    struct {
        cudecompResult_t result;
        char message[MESSAGE_BYTES];
    } failure = {.result = result};
    int first = result == CUDECOMP_RESULT_SUCCESS ? team->ranks : team->rank;
    int error = MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, team->comm);

    if (error != MPI_SUCCESS || first == team->ranks)
        return compat_mpi(error);
    memcpy(failure.message, compat_message(), sizeof failure.message);
    error = MPI_Bcast(&failure, sizeof failure, MPI_BYTE, first, team->comm);
    if (error != MPI_SUCCESS)
        return compat_mpi(error);
    compat_describe("on rank %d: %s", first, failure.message);
    return failure.result;
}

/** Names the first line on which @p mine differs from rank 0's @p theirs. */
static cudecompResult_t compare_facts(const char *mine, const char *theirs)
{
    size_t line = 0;

    if (strcmp(mine, theirs) == 0)
        return CUDECOMP_RESULT_SUCCESS;
    for (size_t i = 0; mine[i] == theirs[i]; i++)
        if (mine[i] == '\n')
            line = i + 1;
    return COMPAT_MISUSE("the ranks disagree: here %.*s, and on rank 0 %.*s", (int)strcspn(mine + line, "\n"),
                         mine + line, (int)strcspn(theirs + line, "\n"), theirs + line);
}

cudecompResult_t compat_settle(const struct team *team, cudecompResult_t result, const struct facts *facts)
{
    result = spread_failure(team, result);
    if (result != CUDECOMP_RESULT_SUCCESS || !facts)
        return result;

    struct facts first = *facts;
    result = compat_mpi(MPI_Bcast(first.text, sizeof first.text, MPI_CHAR, 0, team->comm));
    if (result == CUDECOMP_RESULT_SUCCESS)
        result = compare_facts(facts->text, first.text);
    return spread_failure(team, result);
}
