/* Descriptors travel over abstract Unix sockets, which leave nothing in the file system. Any process can
 * connect to one, so both ends check the other's user, and the receiver checks the node's token too.
 *
 * Linux lets a user have only `ulimit -n` descriptors in flight. So a rank takes those that have come
 * whenever it waits, and tries again later if it is refused. */
#include "pgas/transports/descriptors.h"

#include "pgas/base/collectives.h"

#include <errno.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    SOCKET_KIND = SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK,
    RETRY_SECONDS = 30 /* after which it must be another program that holds the user's share */
};

penna_status pgas_descriptors_listen(struct pgas_node *node, struct pgas_member *self)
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

static bool is_same_user(int connection)
{
    struct ucred peer = {0};
    socklen_t length = sizeof peer;

    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 && peer.uid == geteuid();
}

/** A message that holds one descriptor. */
struct packet {
    struct {
        uint64_t token;
        int64_t sender; /* its local rank */
    } words;
    struct iovec body;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
};

static void init_packet(struct packet *packet)
{
    memset(packet, 0, sizeof *packet);
    packet->body = (struct iovec){&packet->words, sizeof packet->words};
    packet->message.msg_iov = &packet->body;
    packet->message.msg_iovlen = 1;
    packet->message.msg_control = packet->control;
    packet->message.msg_controllen = sizeof packet->control;
}

/** PENNA_BUSY if it may succeed once the receivers have caught up. */
static penna_status send_descriptor(const struct pgas_node *node, const struct pgas_member *to,
                                    int descriptor)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const socklen_t length = (socklen_t)offsetof(struct sockaddr_un, sun_path) + to->name_bytes;
    const int connection = socket(AF_UNIX, SOCKET_KIND, 0);
    penna_status status = PENNA_OK;
    struct packet packet;

    init_packet(&packet);
    packet.words.token = node->token;
    packet.words.sender = node->local_rank;
    struct cmsghdr *header = (struct cmsghdr *)packet.control;
    header->cmsg_len = CMSG_LEN(sizeof descriptor);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    memcpy(address.sun_path, to->name, to->name_bytes);

    if (connection < 0 || connect(connection, (struct sockaddr *)&address, length) != 0)
        status = errno == EAGAIN ? PENNA_BUSY : pgas_errno("connecting to a rank on this node");
    else if (!is_same_user(connection))
        status = PGAS_FAIL(PENNA_SYSTEM_ERROR, "the socket of rank %d belongs to another user", to->rank);
    else if (sendmsg(connection, &packet.message, MSG_NOSIGNAL) < 0)
        status = errno == ETOOMANYREFS ? PENNA_BUSY : pgas_errno("sending a descriptor");
    if (connection >= 0)
        close(connection);
    return status;
}

struct receiver {
    const struct pgas_node *node;
    pgas_descriptor_taker *take;
    void *owner;
    int connection; /* accepted before its message came, or -1 */
    bool all_sent;  /* so a connection with no message is not a member's */
    struct pgas_error error;
    void (*progress)(void *owner); /* the group's own */
    void *progress_owner;
};

/** False if the connection's message is still to come. */
static bool read_connection(struct receiver *receiver)
{
    const struct pgas_node *node = receiver->node;
    struct packet packet;
    int descriptor = -1;
    ssize_t bytes = 0;

    if (!is_same_user(receiver->connection))
        return true;
    /* If the sender sends and closes during a read, Linux reports the end with the message still queued. */
    for (int reads = 0; reads < 2 && bytes == 0; reads++) {
        init_packet(&packet);
        bytes = recvmsg(receiver->connection, &packet.message, MSG_CMSG_CLOEXEC | MSG_DONTWAIT);
    }
    if (bytes < 0)
        return errno != EAGAIN || receiver->all_sent;

    const struct cmsghdr *header = CMSG_FIRSTHDR(&packet.message);
    if (!header || header->cmsg_type != SCM_RIGHTS)
        return true;
    memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
    if (packet.words.token == node->token && packet.words.sender >= 0 &&
        packet.words.sender < node->local_size)
        receiver->take(receiver->owner, (int)packet.words.sender, descriptor);
    close(descriptor);
    return true;
}

static void receive(void *own)
{
    struct receiver *receiver = own;

    if (receiver->progress)
        receiver->progress(receiver->progress_owner);
    for (;;) {
        if (receiver->connection < 0)
            receiver->connection = accept4(receiver->node->listener, NULL, NULL, SOCK_CLOEXEC);
        if (receiver->connection < 0 && errno != EAGAIN && receiver->all_sent)
            pgas_error_keep(&receiver->error, pgas_errno("receiving a descriptor"));
        if (receiver->connection < 0 || !read_connection(receiver))
            return;
        close(receiver->connection);
        receiver->connection = -1;
    }
}

static penna_status send_while_receiving(struct receiver *receiver, const struct pgas_member *to,
                                         int descriptor)
{
    const struct pgas_node *node = receiver->node;

    for (struct pgas_backoff backoff = {0}; pgas_waited(&backoff) < RETRY_SECONDS;) {
        const penna_status status = send_descriptor(node, to, descriptor);

        receive(receiver);
        if (status != PENNA_BUSY)
            return status;
        if (!pgas_pause(node->group, &backoff))
            return pgas_group_fail(node->group, PGAS_UNKNOWN_RANK);
    }
    return PGAS_FAIL(PENNA_SYSTEM_ERROR, "this user has too many descriptors in flight: raise ulimit -n");
}

penna_status pgas_descriptors_share(const struct pgas_node *node, int descriptor, pgas_descriptor_taker *take,
                                    void *owner)
{
    struct pgas_group *group = node->group;
    struct receiver receiver = {.node = node,
                                .take = take,
                                .owner = owner,
                                .connection = -1,
                                .progress = group->progress,
                                .progress_owner = group->owner};

    if (node->local_size == 1)
        return PENNA_OK;
    for (int distance = 1; distance < node->local_size && descriptor >= 0; distance++) {
        const struct pgas_member *to = &node->members[(node->local_rank + distance) % node->local_size];

        if (pgas_group_health(group) == PENNA_OK)
            pgas_error_keep(&receiver.error, send_while_receiving(&receiver, to, descriptor));
    }
    group->progress = receive;
    group->owner = &receiver;
    pgas_error_keep(&receiver.error, pgas_mpi_barrier(group, node->comm));
    group->progress = receiver.progress;
    group->owner = receiver.progress_owner;

    receiver.all_sent = true;
    receive(&receiver); /* which empties the queue, so that nothing stale is taken for a later segment */
    return pgas_error_take(&receiver.error);
}
