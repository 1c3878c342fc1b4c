/* Every rank runs every test. Rank 0 reports, and the others speak only of their failures. */
#include "tests/support/labels.h"

#include <gtest/gtest.h>
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <sched.h>
#include <stdexcept>
#include <string>
#include <sys/mount.h>
#include <unistd.h>

namespace
{

class Listener : public testing::EmptyTestEventListener
{
public:
    explicit Listener(int rank) : rank(rank) {}

    /* The cases are chosen by now. GoogleTest would print the filter, in which labels list all the others. */
    void OnTestProgramStart(const testing::UnitTest & /*tests*/) override
    {
        testing::GTEST_FLAG(filter) = filter;
    }

    void OnTestPartResult(const testing::TestPartResult &result) override
    {
        if (result.skipped())
            reason = result.message();
        if (result.failed() && rank != 0)
            std::fprintf(stderr, "rank %d: %s:%d: %s\n", rank, result.file_name(), result.line_number(),
                         result.message());
    }

    void OnTestProgramEnd(const testing::UnitTest &tests) override
    {
        if (rank == 0 && tests.test_to_run_count() == 0)
            std::printf("No test is chosen\n");
        else if (rank == 0 && tests.skipped_test_count() == tests.test_to_run_count())
            std::printf("All skipped: %s\n", reason.c_str());
    }

private:
    int rank;
    std::string filter = testing::GTEST_FLAG(filter);
    std::string reason;
};

/** For tests/pgas/transports/namespaces.sh. UCX lists interfaces from /sys, so the rank mounts the one of
 *  its new namespace. */
void enter_namespace(const std::string &path)
{
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);

    if (descriptor < 0 || setns(descriptor, CLONE_NEWNET) != 0 || unshare(CLONE_NEWNS) != 0 ||
        mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0 ||
        mount("sysfs", "/sys", "sysfs", 0, nullptr) != 0) {
        std::perror(path.c_str());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    close(descriptor);
}

/** Applies each --labels=EXPRESSION. Returns false for a label that no case has. */
bool apply_labels(int argc, char **argv, int rank)
{
    const std::string option = "--labels=";
    std::vector<std::string> expressions;

    for (int i = 1; i < argc; i++)
        if (std::string(argv[i]).rfind(option, 0) == 0)
            expressions.emplace_back(argv[i] + option.size());
    try {
        if (!expressions.empty())
            choose_by_labels(expressions);
    } catch (const std::invalid_argument &error) {
        if (rank == 0)
            std::printf("%s\n", error.what());
        return false;
    }
    return true;
}

} // namespace

int main(int argc, char **argv)
{
    int rank = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (const char *prefix = std::getenv("TEST_NAMESPACES"))
        enter_namespace(prefix + std::to_string(rank));
    /* NCCL takes ranks that share a GPU only if it believes them to be on different hosts. */
    setenv("NCCL_HOSTID", ("rank-" + std::to_string(rank)).c_str(), 0);
    setenv("NCCL_SOCKET_IFNAME", "lo", 0);
    setenv("NCCL_IB_DISABLE", "1", 0);
    testing::InitGoogleTest(&argc, argv);
    auto &listeners = testing::UnitTest::GetInstance()->listeners();
    if (rank != 0)
        delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Listener(rank));

    int failed = apply_labels(argc, argv, rank) ? RUN_ALL_TESTS() : 1;
    failed |= int(testing::UnitTest::GetInstance()->test_to_run_count() == 0);
    MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    MPI_Finalize();
    return failed;
}
