#include "decomp/backends/survey.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { VALUE_BYTES = 1024 };

/** Copies the rest of the file's first line that begins with @p start, if there is one. */
static bool read_line(const char *path, const char *start, char rest[VALUE_BYTES])
{
    FILE *file = fopen(path, "re");
    char line[VALUE_BYTES];
    bool found = false;

    while (file && !found && fgets(line, sizeof line, file))
        found = strncmp(line, start, strlen(start)) == 0;
    if (found)
        snprintf(rest, VALUE_BYTES, "%.*s", (int)strcspn(line + strlen(start), "\n"), line + strlen(start));
    if (file)
        fclose(file);
    return found;
}

/** Whether a file matches the @p pattern and, unless @p start is NULL, has a line that begins so. */
static bool has_file(const char *root, const char *pattern, const char *start)
{
    char path[PATH_MAX];
    char rest[VALUE_BYTES];
    glob_t files = {0};
    bool found = false;

    snprintf(path, sizeof path, "%s%s", root, pattern);
    if (glob(path, GLOB_NOSORT, NULL, &files) == 0)
        for (size_t i = 0; i < files.gl_pathc && !found; i++)
            found = !start || read_line(files.gl_pathv[i], start, rest);
    globfree(&files);
    return found;
}

/* EFA's ports are among InfiniBand's, so it is looked for first. */
enum fast_network survey_network(const char *root)
{
    if (has_file(root, "/sys/class/cxi/cxi*", NULL))
        return NETWORK_SLINGSHOT;
    if (has_file(root, "/sys/bus/pci/drivers/efa/*:*", NULL))
        return NETWORK_EFA;
    return has_file(root, "/sys/class/infiniband/*/ports/*/state", "4: ACTIVE") ? NETWORK_VERBS
                                                                                : NETWORK_NONE;
}

/** NCCL reads a setting from the environment, or else the user's file, or else the system's. */
static bool read_nccl_setting(const char *root, const char *name, char value[VALUE_BYTES])
{
    const char *given = getenv(name);
    const char *file = getenv("NCCL_CONF_FILE");
    const char *home = getenv("HOME");
    char users[PATH_MAX];
    char systems[PATH_MAX];
    char start[32];

    snprintf(value, VALUE_BYTES, "%s", given ? given : "");
    if (file && *file)
        snprintf(users, sizeof users, "%s", file);
    else
        snprintf(users, sizeof users, "%s/.nccl.conf", home ? home : "");
    snprintf(systems, sizeof systems, "%s/etc/nccl.conf", root);
    snprintf(start, sizeof start, "%s=", name);
    return given || read_line(users, start, value) || read_line(systems, start, value);
}

/** It stays loaded, as NCCL will want it. */
static bool loads(const char *file)
{
    return dlopen(file, RTLD_NOW | RTLD_LOCAL) != NULL;
}

/** NCCL_NET_PLUGIN lists files, or suffixes of the usual name. */
static bool has_plugin(const char *root)
{
    char list[VALUE_BYTES];
    char file[VALUE_BYTES + 32];
    char *rest = NULL;

    if (!read_nccl_setting(root, "NCCL_NET_PLUGIN", list))
        return loads("libnccl-net.so");
    for (const char *name = strtok_r(list, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
        snprintf(file, sizeof file, "libnccl-net-%s.so", name);
        if (strcasecmp(name, "none") != 0 && (loads(name) || loads(file)))
            return true;
    }
    return false;
}

static bool has_verbs(const char *root)
{
    char disabled[VALUE_BYTES];

    read_nccl_setting(root, "NCCL_IB_DISABLE", disabled);
    return strtol(disabled, NULL, 0) == 0 && has_file(root, "/dev/infiniband/uverbs*", NULL) &&
           loads("libibverbs.so.1");
}

/* Nothing is loaded once the outcome is known. */
struct nccl_setup survey_nccl(const char *root, enum fast_network network)
{
    struct nccl_setup setup = {0};
    char named[VALUE_BYTES];

    read_nccl_setting(root, "NCCL_NET", named);
    setup.names_sockets = strcasecmp(named, "Socket") == 0;
    setup.names_another = *named && !setup.names_sockets;
    setup.has_verbs = !*named && network == NETWORK_VERBS && has_verbs(root);
    setup.has_plugin = !*named && !setup.has_verbs && has_plugin(root);
    return setup;
}

/** Collective over the machine. The proxy has this thread's affinity. */
static penna_status count_processors(const struct pgas_node *node, struct survey *survey)
{
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) /* there are more than the set holds */
        memset(&allowed, 0xff, sizeof allowed);
    survey->processors = CPU_COUNT(&allowed);

    const penna_status status = pgas_mpi_allreduce(node->group, node->machine, &allowed,
                                                   sizeof allowed / sizeof(uint64_t), MPI_UINT64_T, MPI_BOR);
    survey->machine_processors = CPU_COUNT(&allowed);
    return status;
}

penna_status survey_take(struct platform *platform)
{
    const struct pgas_team *team = &platform->team;
    const bool spans_machines = team->node.machine_ranks < platform->group.size;
    struct survey survey = {
        .ranks = platform->group.size,
        .machine_ranks = team->node.machine_ranks,
        .network = spans_machines ? survey_network("") : NETWORK_NONE,
        .wants_transport = strcmp(platform->settings.pgas.transport, "none") != 0,
        .has_transport = team->network.ops != NULL,
        .has_proxy = team->proxy.network != NULL,
    };
    penna_status status = survey.has_proxy ? count_processors(&team->node, &survey) : PENNA_OK;
    int64_t members[sizeof platform->findings / sizeof(int64_t)];

    if (survey.network != NETWORK_NONE && team->space->asynchronous)
        survey.nccl = survey_nccl("", survey.network);
    platform->findings = findings_of(&survey);
    memcpy(members, &platform->findings, sizeof members);
    status = pgas_agree_on_largest(&platform->group, status, members, PGAS_COUNT(members));
    memcpy(&platform->findings, members, sizeof members);
    return status;
}
