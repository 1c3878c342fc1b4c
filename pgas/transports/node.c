/* Descriptors travel over abstract Unix sockets, which leave nothing in the file system. Any process can
 * connect to one, so both ends check the other's user, and the receiver checks the node's token too. */
#include "pgas/transports/node.h"

#include "pgas/base/agree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { SOCKET_KIND = SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK };

static penna_status listen_anonymously(struct pgas_node *node, struct pgas_member *self)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t length = sizeof address;

    /* Binding to no name makes the kernel choose an unused one. */
    node->listener = socket(AF_UNIX, SOCKET_KIND, 0);
    if (node->listener < 0 || bind(node->listener, (struct sockaddr *)&address, sizeof(sa_family_t)) != 0 ||
        listen(node->listener, SOMAXCONN) != 0 ||
        getsockname(node->listener, (struct sockaddr *)&address, &length) != 0)
        return pgas_errno("opening a Unix socket");
    if (getrandom(&node->token, sizeof node->token, 0) != sizeof node->token)
        return pgas_errno("getrandom");
    self->name_bytes = length - (socklen_t)offsetof(struct sockaddr_un, sun_path);
    if (self->name_bytes > sizeof self->name)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "the kernel gave a socket a name of %u bytes", self->name_bytes);
    memcpy(self->name, address.sun_path, self->name_bytes);
    return PENNA_OK;
}

/** Collective. Lists the members of @p comm in the node's table, which has room for the whole machine. */
static penna_status list_members(struct pgas_node *node, MPI_Comm comm, const struct pgas_member *self)
{
    return pgas_mpi_allgather(node->group, comm, self, node->members, sizeof *self);
}

static penna_status divide_machine(struct pgas_node *node, const struct pgas_member *self, int64_t most)
{
    const int position = node->machine_rank;
    penna_status status = list_members(node, node->machine, self);

    for (int i = 0; i < node->machine_ranks; i++)
        node->device_ranks += memcmp(node->members[i].device, self->device, sizeof self->device) == 0;
    if (status == PENNA_OK)
        status =
            pgas_mpi(MPI_Comm_split(node->machine, most ? (int)(position / most) : 0, position, &node->comm),
                     "MPI_Comm_split");
    if (status != PENNA_OK)
        return status;
    MPI_Comm_size(node->comm, &node->local_size);
    MPI_Comm_rank(node->comm, &node->local_rank);
    status = pgas_mpi_bcast(node->group, node->comm, 0, &node->token, sizeof node->token);
    return status == PENNA_OK ? list_members(node, node->comm, self) : status;
}

penna_status pgas_node_open(struct pgas_node *node, struct pgas_group *group,
                            const struct pgas_device *device, int64_t most)
{
    struct pgas_member self = {.rank = group->rank};
    MPI_Comm machine = MPI_COMM_NULL;
    penna_status status =
        pgas_mpi(MPI_Comm_split_type(group->comm, MPI_COMM_TYPE_SHARED, group->rank, MPI_INFO_NULL, &machine),
                 "MPI_Comm_split_type");

    *node = (struct pgas_node){.group = group, .comm = MPI_COMM_NULL, .machine = machine, .listener = -1};
    memcpy(self.device, device->id, sizeof self.device);
    if (status == PENNA_OK) {
        MPI_Comm_size(machine, &node->machine_ranks);
        MPI_Comm_rank(machine, &node->machine_rank);
        node->members = pgas_calloc((size_t)node->machine_ranks, sizeof *node->members);
        status = node->members ? PENNA_OK : PENNA_NO_MEMORY;
    }
    if (status == PENNA_OK && most != 1)
        status = listen_anonymously(node, &self);
    status = pgas_agree(group, status);
    if (status == PENNA_OK)
        status = pgas_agree(group, divide_machine(node, &self, most));
    return status;
}

penna_status pgas_node_widen(struct pgas_node *node, struct pgas_group *group, int domain)
{
    const struct pgas_member self = node->members[node->local_rank];

    MPI_Comm_free(&node->comm);
    free(node->members);
    node->members = NULL;
    node->by_fabric = true;

    penna_status status = pgas_mpi_split(group, domain, group->rank, &node->comm);
    if (status == PENNA_OK) {
        MPI_Comm_size(node->comm, &node->local_size);
        MPI_Comm_rank(node->comm, &node->local_rank);
        node->members = pgas_calloc((size_t)node->local_size, sizeof *node->members);
        status = node->members ? PENNA_OK : PENNA_NO_MEMORY;
    }
    status = pgas_agree(group, status);
    return status == PENNA_OK ? pgas_agree(group, list_members(node, node->comm, &self)) : status;
}

void pgas_node_close(struct pgas_node *node)
{
    if (node->listener >= 0)
        close(node->listener);
    pgas_group_free_comm(node->group, &node->comm);
    pgas_group_free_comm(node->group, &node->machine);
    free(node->members);
    *node = (struct pgas_node){.comm = MPI_COMM_NULL, .machine = MPI_COMM_NULL, .listener = -1};
}

static int compare_ranks(const void *rank, const void *member)
{
    return *(const int *)rank - ((const struct pgas_member *)member)->rank;
}

int pgas_local_rank(const struct pgas_node *node, int rank)
{
    const struct pgas_member *found =
        bsearch(&rank, node->members, (size_t)node->local_size, sizeof *node->members, compare_ranks);

    return found ? (int)(found - node->members) : -1;
}

static bool is_same_user(int connection)
{
    struct ucred peer = {0};
    socklen_t length = sizeof peer;

    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 && peer.uid == geteuid();
}

/** A message that holds the node's token and one descriptor. */
struct packet {
    uint64_t token;
    struct iovec body;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
};

static void init_message(struct packet *packet, uint64_t token)
{
    memset(packet, 0, sizeof *packet);
    packet->token = token;
    packet->body = (struct iovec){&packet->token, sizeof packet->token};
    packet->message.msg_iov = &packet->body;
    packet->message.msg_iovlen = 1;
    packet->message.msg_control = packet->control;
    packet->message.msg_controllen = sizeof packet->control;
}

static penna_status send_descriptor(const struct pgas_node *node, const struct pgas_member *to,
                                    int descriptor)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const socklen_t length = (socklen_t)offsetof(struct sockaddr_un, sun_path) + to->name_bytes;
    const int connection = socket(AF_UNIX, SOCKET_KIND, 0);
    penna_status status = PENNA_OK;
    struct packet packet;

    init_message(&packet, node->token);
    struct cmsghdr *header = (struct cmsghdr *)packet.control;
    header->cmsg_len = CMSG_LEN(sizeof descriptor);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    memcpy(address.sun_path, to->name, to->name_bytes);

    if (connection < 0 || connect(connection, (struct sockaddr *)&address, length) != 0)
        status = pgas_errno("connecting to a rank on this node");
    else if (!is_same_user(connection))
        status = PGAS_FAIL(PENNA_SYSTEM_ERROR, "the socket of rank %d belongs to another user", to->rank);
    else if (sendmsg(connection, &packet.message, MSG_NOSIGNAL) < 0)
        status = pgas_errno("sending a descriptor");
    if (connection >= 0)
        close(connection);
    return status;
}

/** The descriptor that came over @p connection from a member, or -1. */
static int read_descriptor(const struct pgas_node *node, int connection)
{
    struct packet packet;
    int descriptor = -1;

    init_message(&packet, 0);
    if (!is_same_user(connection) ||
        recvmsg(connection, &packet.message, MSG_CMSG_CLOEXEC | MSG_DONTWAIT) < 0)
        return -1;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&packet.message);
    if (header && header->cmsg_type == SCM_RIGHTS)
        memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
    if (descriptor >= 0 && packet.token != node->token) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

/** Empties the listener's queue, so that nothing stale is taken for a later segment. */
static penna_status receive_descriptor(const struct pgas_node *node, int *received)
{
    int connection = -1;

    while ((connection = accept4(node->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0) {
        const int descriptor = read_descriptor(node, connection);

        close(connection);
        if (descriptor >= 0 && *received >= 0)
            close(*received);
        if (descriptor >= 0)
            *received = descriptor;
    }
    if (*received >= 0)
        return PENNA_OK;
    return errno == EAGAIN ? PGAS_FAIL(PENNA_SYSTEM_ERROR, "no descriptor came from a rank on this node")
                           : pgas_errno("receiving a descriptor");
}

/* The barriers keep one descriptor in flight to each member: the kernel limits how many a user may have. */
penna_status pgas_node_pass(const struct pgas_node *node, int distance, int descriptor, int *received)
{
    struct pgas_error error = {0};

    *received = -1;
    pgas_error_keep(
        &error,
        send_descriptor(node, &node->members[(node->local_rank + distance) % node->local_size], descriptor));
    pgas_error_keep(&error, pgas_mpi_barrier(node->group, node->comm));
    pgas_error_keep(&error, receive_descriptor(node, received));
    pgas_error_keep(&error, pgas_mpi_barrier(node->group, node->comm));
    return pgas_error_take(&error);
}
