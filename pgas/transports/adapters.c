#include "pgas/transports/adapters.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_on_numa_node(const char *adapter, unsigned node)
{
    char path[256];
    char line[16] = "";

    snprintf(path, sizeof path, "/sys/class/infiniband/%s/device/numa_node", adapter);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool known = fgets(line, sizeof line, file);
    fclose(file);
    return known && strtol(line, NULL, 10) == (long)node;
}

/** This cannot tell another NUMA node of the same package from one of another. */
static bool rate_by_numa_node(struct pgas_port ports[], int count, struct pgas_seat seat)
{
    for (int i = 0; i < count; i++)
        ports[i].nearness = is_on_numa_node(ports[i].adapter, seat.numa_node);
    return true;
}

/* In the order that they are tried. The last always answers. */
static bool (*const raters[])(struct pgas_port[], int, struct pgas_seat) = {
#if PENNA_HAVE_HWLOC
    pgas_ports_rate_by_hwloc,
#endif
    rate_by_numa_node,
};

static int merit_of(const struct pgas_port *port)
{
    return port->merit;
}

static int nearness_of(const struct pgas_port *port)
{
    return port->nearness;
}

/** Moves those with the highest score to the front, and returns how many they are. */
static int keep_best(struct pgas_port ports[], int count, int (*score)(const struct pgas_port *))
{
    int best = 1;

    for (int i = 1; i < count; i++) {
        if (score(&ports[i]) > score(&ports[0]))
            best = 0;
        if (score(&ports[i]) >= score(&ports[0]))
            ports[best++] = ports[i];
    }
    return best;
}

struct pgas_port pgas_port_choose(struct pgas_port ports[], int count, struct pgas_seat seat)
{
    count = keep_best(ports, count, merit_of);

    bool rated = count == 1; /* discovering the topology takes a while */
    for (size_t i = 0; i < sizeof raters / sizeof *raters && !rated; i++)
        rated = raters[i](ports, count, seat);
    return ports[seat.place % keep_best(ports, count, nearness_of)];
}
