#include "pgas/transports/adapters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool pgas_adapter_is_allowed(const char *list, const char *name)
{
    const bool excludes = *list == '^';

    if (strcmp(list, "auto") == 0)
        return true;
    for (list += excludes; *list; list += strspn(list, ", ")) {
        const size_t length = strcspn(list, ", ");

        if (length == strlen(name) && strncasecmp(list, name, length) == 0)
            return !excludes;
        list += length;
    }
    return excludes;
}

static bool is_on_numa_node(const char *device_class, const char *adapter, unsigned node)
{
    char path[256];
    char line[16] = "";

    snprintf(path, sizeof path, "/sys/class/%s/%s/device/numa_node", device_class, adapter);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool known = fgets(line, sizeof line, file);
    fclose(file);
    return known && strtol(line, NULL, 10) == (long)node;
}

/** This cannot tell another NUMA node of the same package from one of another. */
static bool rate_by_numa_node(struct pgas_port ports[], int count, struct pgas_affinity affinity)
{
    for (int i = 0; i < count; i++)
        ports[i].locality = is_on_numa_node("infiniband", ports[i].adapter, affinity.numa_node) ||
                            is_on_numa_node("cxi", ports[i].adapter, affinity.numa_node);
    return true;
}

/* In the order that they are tried. The last always answers. */
static bool (*const raters[])(struct pgas_port[], int, struct pgas_affinity) = {
#if PENNA_HAVE_HWLOC
    pgas_ports_rate_by_hwloc,
#endif
    rate_by_numa_node,
};

static int score_of(const struct pgas_port *port)
{
    return port->score;
}

static int locality_of(const struct pgas_port *port)
{
    return port->locality;
}

/** Moves the ports with the highest @p key to the front, and returns how many they are. */
static int keep_best(struct pgas_port ports[], int count, int (*key)(const struct pgas_port *))
{
    int best = 1;

    for (int i = 1; i < count; i++) {
        if (key(&ports[i]) > key(&ports[0]))
            best = 0;
        if (key(&ports[i]) >= key(&ports[0]))
            ports[best++] = ports[i];
    }
    return best;
}

struct pgas_port pgas_port_choose(struct pgas_port ports[], int count, struct pgas_affinity affinity)
{
    count = keep_best(ports, count, score_of);

    bool rated = count == 1; /* discovering the topology takes a while */
    for (size_t i = 0; i < sizeof raters / sizeof *raters && !rated; i++)
        rated = raters[i](ports, count, affinity);
    return ports[affinity.local_rank % keep_best(ports, count, locality_of)];
}
