#include "pgas/start_up.h"

#include "pgas/heap/probe.h"

#include <stdio.h>

/** Collective. Copies the lowest rank's @p cause, if any has one, to the @p reason of all. */
static penna_status share_cause(struct pgas_group *group, struct pgas_error *cause,
                                char reason[PGAS_MESSAGE_BYTES])
{
    if (pgas_agree(group, pgas_error_take(cause)) != PENNA_OK)
        snprintf(reason, PGAS_MESSAGE_BYTES, "%s", pgas_message());
    return pgas_group_health(group);
}

/** Collective. Probes the nodes, and if any is not whole, has them all @p regroup and gives the @p reason. */
static penna_status keep_what_works(struct pgas_team *team, const struct pgas_settings *settings,
                                    penna_status (*regroup)(struct pgas_node *, int),
                                    char reason[PGAS_MESSAGE_BYTES])
{
    struct pgas_probe probe;
    penna_status status =
        pgas_probe_node(&team->node, team->transport, &team->device, settings->probe_timeout, &probe);
    int64_t is_divided = !probe.is_whole;

    if (status == PENNA_OK)
        status = pgas_agree_on_largest(team->group, status, &is_divided, 1);
    if (status != PENNA_OK || !is_divided)
        return status;
    status = share_cause(team->group, &probe.cause, reason);
    return status == PENNA_OK ? regroup(&team->node, probe.first) : status;
}

static penna_status find_islands(struct pgas_team *team, const struct pgas_settings *settings)
{
    penna_status status = pgas_node_open(&team->node, team->group, &team->device, settings->node_size);
    int64_t largest = team->node.local_size;

    if (status == PENNA_SYSTEM_ERROR) { /* as when a rank may open no socket */
        snprintf(team->isolation, sizeof team->isolation, "%s", pgas_message());
        pgas_node_close(&team->node);
        return pgas_node_open(&team->node, team->group, &team->device, 1);
    }
    if (status == PENNA_OK)
        status = pgas_agree_on_largest(team->group, status, &largest, 1);
    return status == PENNA_OK && largest > 1
               ? keep_what_works(team, settings, pgas_node_divide, team->isolation)
               : status;
}

static penna_status join_domains(struct pgas_team *team, const struct pgas_settings *settings)
{
    struct pgas_node *node = &team->node;
    struct pgas_error refusal = {0};
    int domain = 0;
    penna_status status =
        pgas_fabric_find_domain(team->transport->fabric, node, &team->device,
                                team->transport->granularity(&team->device), &domain, &refusal);
    int64_t any_joins = status == PENNA_OK && domain != node->members[0].rank;

    snprintf(team->no_fabric, sizeof team->no_fabric,
             "no domain is wider than a machine; where NVLink joins machines, their IMEX service must run");
    if (status == PENNA_OK)
        status = share_cause(team->group, &refusal, team->no_fabric);
    if (status == PENNA_OK)
        status = pgas_agree_on_largest(team->group, status, &any_joins, 1);
    if (status != PENNA_OK || !any_joins)
        return status;

    char lost[PGAS_MESSAGE_BYTES] = "";
    status = pgas_node_join(node, domain);
    if (status == PENNA_OK)
        status = keep_what_works(team, settings, pgas_node_join, lost);
    if (*lost)
        snprintf(team->no_fabric, sizeof team->no_fabric, "%s", lost);
    if (*lost && team->group->rank == 0)
        pgas_warn("some machines of an NVLink domain cannot map each other's memory, so their cells take the "
                  "slower network: %s",
                  lost);
    return status;
}

/** Collective. Forgets the `isolation` if the fabric has made up for it everywhere, and else warns of it. */
static penna_status warn_of_isolation(struct pgas_team *team)
{
    int64_t remains = !team->node.by_fabric;
    const penna_status status = pgas_agree_on_largest(team->group, PENNA_OK, &remains, 1);

    if (!remains)
        *team->isolation = '\0';
    else if (status == PENNA_OK && team->group->rank == 0)
        pgas_warn(
            "some ranks of a machine cannot map each other's memory, so cells between them take a slower "
            "way: %s",
            team->isolation);
    return status;
}

penna_status pgas_team_find_node(struct pgas_team *team, const struct pgas_settings *settings)
{
    penna_status status = find_islands(team, settings);

    if (status == PENNA_OK && team->transport->fabric) {
        if (team->node.local_size == team->group->size)
            snprintf(team->no_fabric, sizeof team->no_fabric, "not needed: all ranks are on one node");
        else if (!settings->fabric)
            snprintf(team->no_fabric, sizeof team->no_fabric, "PENNA_FABRIC is off");
        else
            status = join_domains(team, settings);
    }
    return status == PENNA_OK && *team->isolation ? warn_of_isolation(team) : status;
}
