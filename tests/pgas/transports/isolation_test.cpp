/* Foreign processes at the socket over which a node's ranks pass the heap's descriptors. */
#include "tests/support/shapes.h"

extern "C" {
#include "pgas/transports/descriptors.h"
}

#include <cstring>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/** If it is set, every other read reports the end of its connection. */
static bool ends_come_early = false;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern "C" ssize_t __real_recvmsg(int connection, msghdr *message, int flags);

extern "C" ssize_t __wrap_recvmsg(int connection, msghdr *message, int flags)
{
    static bool is_end = false;

    is_end = ends_come_early && !is_end;
    if (!is_end)
        return __real_recvmsg(connection, message, flags);
    message->msg_controllen = 0;
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier)

namespace
{

/** A socket remembers the user that connected it, or began to listen on it. */
void as_user(uid_t user, const std::function<void()> &work)
{
    const uid_t own = geteuid();

    ASSERT_EQ(seteuid(user), 0);
    work();
    ASSERT_EQ(seteuid(own), 0);
    prctl(PR_SET_DUMPABLE, 1); /* which a change of user clears, and MPI's copies between ranks need */
}

constexpr uid_t nobody = 65534;
constexpr socklen_t name_offset = offsetof(sockaddr_un, sun_path);

class Isolation : public Fixture
{
protected:
    pgas_node &node() const { return context->platform.team.node; }

    void SetUp() override
    {
        Fixture::SetUp();
        if (IsSkipped() || node().local_size == 1)
            GTEST_SKIP() << "it needs ranks that map each other's memory";
    }

    /** Connects to this rank's own socket, and offers a descriptor as a member would. */
    int intrude(uint64_t token, int descriptor) const
    {
        const pgas_member &self = node().members[node().local_rank];
        const int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0);
        sockaddr_un address = {AF_UNIX, {}};
        uint64_t words[] = {token, 0};
        iovec body = {words, sizeof words};
        alignas(cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {};
        const msghdr message = {nullptr, 0, &body, 1, control, sizeof control, 0};

        *CMSG_FIRSTHDR(&message) = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
        std::memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), &descriptor, sizeof descriptor);
        std::memcpy(address.sun_path, self.name, self.name_bytes);
        EXPECT_EQ(connect(connection, reinterpret_cast<sockaddr *>(&address), name_offset + self.name_bytes),
                  0);
        EXPECT_GT(sendmsg(connection, &message, 0), 0);
        return connection;
    }

    /** No member sends anything, so the intruder's descriptor is the only one that could be taken. */
    bool is_admitted(uid_t user, uint64_t token) const
    {
        const int bait = memfd_create("bait", 0);
        int connection = -1;
        bool taken = false;
        char byte = 0;

        as_user(user, [&] { connection = intrude(token, bait); });
        OK(pgas_descriptors_share(
            &node(), -1, [](void *owner, int, int) { *static_cast<bool *>(owner) = true; }, &taken));
        EXPECT_LE(recv(connection, &byte, 1, 0), 0) << "it was sent something";
        for (const int descriptor : {bait, connection})
            close(descriptor);
        return taken;
    }
};

TEST_P(Isolation, AnEndThatIsReportedBeforeItsMessageLosesNoDescriptor)
{
    void *array = nullptr;

    ends_come_early = true;
    const penna_status status = penna_alloc(context, size_t{8} << 20, &array);
    ends_come_early = false;
    OK(status);
    OK(penna_free(context, array));
}

TEST_P(Isolation, AnotherJobsDescriptorIsNotTaken)
{
    EXPECT_TRUE(is_admitted(geteuid(), node().token));
    EXPECT_FALSE(is_admitted(geteuid(), node().token + 1));
}

TEST_P(Isolation, AnotherUsersDescriptorIsNotTakenEvenWithTheToken)
{
    if (geteuid() != 0)
        GTEST_SKIP() << "only root can act as another user";
    EXPECT_FALSE(is_admitted(nobody, node().token));
}

/* As if a member had died, and another user had taken the name of its socket. */
TEST_P(Isolation, AnotherUsersSocketIsSentNothing)
{
    if (geteuid() != 0)
        GTEST_SKIP() << "only root can act as another user";
    const int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0);
    pgas_member &next = node().members[(node().local_rank + 1) % node().local_size];
    const pgas_member real = next;
    sockaddr_un address = {AF_UNIX, {}};
    socklen_t length = sizeof address;
    void *array = nullptr;
    char byte = 0;

    ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr *>(&address), sizeof address.sun_family), 0);
    as_user(nobody, [&] { listen(listener, 8); });
    getsockname(listener, reinterpret_cast<sockaddr *>(&address), &length);
    next.name_bytes = length - name_offset;
    std::memcpy(next.name, address.sun_path, next.name_bytes);
    EXPECT_ALL_FAIL(penna_alloc(context, 64 << 20, &array), PENNA_SYSTEM_ERROR, "belongs to another user");

    const int connection = accept(listener, nullptr, nullptr);
    EXPECT_EQ(recv(connection, &byte, 1, 0), 0);
    close(connection);
    close(listener);
    next = real;
    EXPECT_EQ(penna_alloc(context, 64 << 20, &array), PENNA_OK);
}

IN_EVERY_MEMORY(Isolation);

} // namespace
