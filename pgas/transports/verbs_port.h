/* Calling rdma-core, and the ports of InfiniBand and RoCE adapters. */
#ifndef PGAS_TRANSPORTS_VERBS_PORT_H
#define PGAS_TRANSPORTS_VERBS_PORT_H

#include "pgas/base/library.h"
#include "pgas/base/settings.h"
#include "pgas/transports/adapters.h"

#include <infiniband/verbs.h>

/* The header wraps these in inline functions, which would need the library at link time. */
#undef ibv_query_port
#undef ibv_reg_mr

#define VERBS_CALLS(ROW)      \
    ROW(_ibv_query_gid_ex)    \
    ROW(ibv_alloc_pd)         \
    ROW(ibv_close_device)     \
    ROW(ibv_create_cq)        \
    ROW(ibv_create_qp)        \
    ROW(ibv_dealloc_pd)       \
    ROW(ibv_dereg_mr)         \
    ROW(ibv_destroy_cq)       \
    ROW(ibv_destroy_qp)       \
    ROW(ibv_free_device_list) \
    ROW(ibv_get_device_list)  \
    ROW(ibv_modify_qp)        \
    ROW(ibv_open_device)      \
    ROW(ibv_query_device)     \
    ROW(ibv_query_port)       \
    ROW(ibv_reg_dmabuf_mr)    \
    ROW(ibv_reg_mr)           \
    ROW(ibv_reg_mr_iova2)     \
    ROW(ibv_wc_status_str)

struct verbs_calls {
    VERBS_CALLS(PGAS_CALL_MEMBER)
};

/** Valid once verbs_ports_list() has succeeded. */
extern struct verbs_calls verbs;

struct verbs_port {
    struct ibv_context *context;
    uint8_t number;
    struct ibv_port_attr attributes;
    uint8_t gid_index;
    union ibv_gid gid;
    uint16_t pkey_index;
    uint8_t service_level;
    uint8_t traffic_class;
    uint8_t ack_timeout;
    uint8_t retry_count;
};

/** Adds the active ports that the settings allow, or fails if there is none. */
penna_status verbs_ports_list(const struct pgas_settings *settings, struct pgas_ports *ports);

/** Opens one of those. */
penna_status verbs_port_open(const struct pgas_settings *settings, const struct pgas_port *chosen,
                             struct verbs_port *port);

#endif
