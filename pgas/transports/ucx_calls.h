/* Calling UCP, which is loaded only when it is wanted. */
#ifndef PGAS_TRANSPORTS_UCX_CALLS_H
#define PGAS_TRANSPORTS_UCX_CALLS_H

#include "pgas/base/library.h"

#include <ucp/api/ucp.h>

#define UCP_CALLS(ROW)                  \
    ROW(ucp_am_send_nbx)                \
    ROW(ucp_atomic_op_nbx)              \
    ROW(ucp_cleanup)                    \
    ROW(ucp_config_modify)              \
    ROW(ucp_config_read)                \
    ROW(ucp_config_release)             \
    ROW(ucp_ep_close_nbx)               \
    ROW(ucp_ep_create)                  \
    ROW(ucp_ep_flush_nbx)               \
    ROW(ucp_ep_print_info)              \
    ROW(ucp_ep_rkey_unpack)             \
    ROW(ucp_get_nbx)                    \
    ROW(ucp_get_version)                \
    ROW(ucp_get_version_string)         \
    ROW(ucp_init_version)               \
    ROW(ucp_mem_map)                    \
    ROW(ucp_mem_unmap)                  \
    ROW(ucp_put_nbx)                    \
    ROW(ucp_request_check_status)       \
    ROW(ucp_request_free)               \
    ROW(ucp_rkey_buffer_release)        \
    ROW(ucp_rkey_destroy)               \
    ROW(ucp_rkey_pack)                  \
    ROW(ucp_worker_create)              \
    ROW(ucp_worker_destroy)             \
    ROW(ucp_worker_get_address)         \
    ROW(ucp_worker_progress)            \
    ROW(ucp_worker_release_address)     \
    ROW(ucp_worker_set_am_recv_handler) \
    ROW(ucs_status_string)

struct ucx_calls {
    UCP_CALLS(PGAS_CALL_MEMBER)
};

/** Valid once the transport is open. */
extern struct ucx_calls ucx;

/** Keeps in @p request what a call has @p started, unless that has completed or failed. */
static inline ucs_status_t ucx_keep(ucs_status_ptr_t started, void **request)
{
    *request = UCS_PTR_IS_ERR(started) ? NULL : started;
    return UCS_PTR_IS_ERR(started) ? UCS_PTR_STATUS(started) : UCS_OK;
}

/** Tests the @p request, and frees it if it has completed. UCS_OK once there is none left. */
static inline ucs_status_t ucx_test(void **request)
{
    const ucs_status_t status = *request ? ucx.ucp_request_check_status(*request) : UCS_OK;

    if (status == UCS_OK && *request) {
        ucx.ucp_request_free(*request);
        *request = NULL;
    }
    return status;
}

#endif
