/* A context in each memory space and for each backend, and arrays with guards around them. */
#pragma once

#include "tests/support/internal.h"
#include "tests/support/labels.h"

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

using Bytes = std::vector<unsigned char>;
using Index = std::array<int64_t, 3>;

/** Throws on a failure, which ends the test with the library's message. */
#define OK(call) require_ok(call, #call)
void require_ok(penna_status status, const char *call);

/** Expects @p call to fail so on this rank, with a message that holds @p words. */
#define EXPECT_FAILS(call, status, words) EXPECT_TRUE(fails_with(call, status, words))
testing::AssertionResult fails_with(penna_status found, penna_status expected, const std::string &words);

/** Collective. The same, and all ranks have the same message. */
#define EXPECT_ALL_FAIL(call, status, words) EXPECT_TRUE(all_fail_with(call, status, words))
testing::AssertionResult all_fail_with(penna_status found, penna_status expected, const std::string &words);

template <typename Struct>
Struct sized()
{
    Struct made{};

    made.size = sizeof made;
    return made;
}

/** Sets an environment variable for a scope. */
class Setting
{
public:
    Setting(const char *name, const std::string &value);
    Setting(const Setting &) = delete;
    ~Setting();

private:
    const char *name;
    std::optional<std::string> before;
};

/** A folder for a scope. Each rank has its own. */
class Folder
{
public:
    Folder();
    Folder(const Folder &) = delete;
    ~Folder();

    std::string operator/(const std::string &name) const { return path + "/" + name; }

private:
    std::string path;
};

std::string read_file(const std::string &path);
void write_file(const std::string &path, const std::string &text);

/** What @p work writes to standard error. */
std::string warnings_of(const std::function<void()> &work);

struct Target {
    int memory;
    std::string backend;
};

std::vector<Target> every_backend(int memory);
std::string target_name(const testing::TestParamInfo<Target> &info);
void PrintTo(const Target &target, std::ostream *out);

#define ON_TARGETS(suite, host_targets, cuda_targets)                                    \
    INSTANTIATE_TEST_SUITE_P(host, suite, testing::ValuesIn(host_targets), target_name); \
    INSTANTIATE_TEST_SUITE_P(cuda, suite, testing::ValuesIn(cuda_targets), target_name)
#define ON_EVERY_BACKEND(suite) \
    ON_TARGETS(suite, every_backend(PENNA_MEMORY_HOST), every_backend(PENNA_MEMORY_CUDA))
#define IN_EVERY_MEMORY(suite)                                            \
    ON_TARGETS(suite, (std::vector<Target>{{PENNA_MEMORY_HOST, "auto"}}), \
               (std::vector<Target>{{PENNA_MEMORY_CUDA, "auto"}}))

/** The last is a block for the network, which only the PGAS layer has. */
enum class Kind { heap, registered, plain, reachable };

constexpr unsigned char poison = 0xa5;

class Fixture;

/** An array in the context's memory space, poisoned at first. Making and dropping one is collective. */
class Array
{
public:
    Array(const Fixture &fixture, Kind kind, size_t bytes, size_t misalignment = 0);
    Array(Array &&other) noexcept;
    ~Array();

    /** NULL if it has no bytes. */
    void *data() const { return bytes > 0 ? memory + front : nullptr; }
    /** Sets the first bytes, and poisons the rest. */
    void write(const Bytes &values) const;
    /** Waits for the device. Expects the guards to be whole. */
    Bytes read() const;

private:
    static constexpr size_t guard = 256;
    const Fixture &fixture;
    Kind kind;
    size_t bytes;
    size_t front;
    char *memory = nullptr;
};

std::vector<void *> pointers(const std::vector<Array> &arrays);

class Fixture : public testing::TestWithParam<Target>
{
public:
    penna_context *context = nullptr;
    const pgas_space *space = nullptr;
    pgas_device device{};
    std::array<penna_stream, 2> streams{};
    int rank = 0;
    int ranks = 0;

    void SetUp() override;
    void TearDown() override;

    /** Replaces the context, and all that was made from it, so that it reads the settings again. */
    void reopen(penna_context_options options = sized<penna_context_options>(),
                MPI_Comm comm = MPI_COMM_WORLD);

    /** A copy of memory in the context's space. */
    Bytes fetch(const void *memory, size_t bytes) const;

    static bool is_pgas() { return GetParam().backend == "pgas"; }
    static bool is_a(const char *family) { return GetParam().backend.rfind(family, 0) == 0; }
    static bool on_gpu() { return GetParam().memory == PENNA_MEMORY_CUDA; }
    /** Whether a call returns before its peers have been heard. */
    static bool only_enqueues() { return on_gpu() && !is_a("mpi"); }
    /** FFTW or cuFFT. */
    bool has_fft_library() const;
    bool crosses_network() const { return context->platform.team.network.ops != nullptr; }

    /** The squarest process grid, with no more rows than columns. */
    std::array<int32_t, 2> squarest() const;
    penna_grid *grid(Index dims, std::array<int32_t, 2> parts) const;
    static penna_layout *pencil(penna_grid *grid, int axis,
                                penna_layout_options options = sized<penna_layout_options>());
    static penna_plan_options plan_options(int fields = 1, bool in_place = false);
    static penna_plan *transpose(const penna_layout *from, const penna_layout *to, penna_type type,
                                 penna_plan_options options = plan_options());
    static penna_fft_options fft_options(int fields = 1);
    /** Periodic along every axis. */
    static penna_halo_options halo_options(int fields = 1);
    static penna_plan *halo(const penna_layout *layout, penna_type type, const penna_halo_options &options);
    penna_context_info context_info() const;

    /** Makes one rank late, a different one from turn to turn. */
    void delay(int turn) const;
};

penna_layout_info info_of(const penna_layout *layout, int rank = PENNA_THIS_RANK);
penna_plan_info info_of(const penna_plan *plan);

/** Does @p work so many @p times, calling @p before ahead of each. With a backend that only enqueues, it
 *  is captured once as a graph and replayed. */
void replay(penna_stream stream, int times, const std::function<void(int)> &before,
            const std::function<void()> &work);

/** Copies within a memory space, in the order of @p stream. */
void copy_on(penna_stream stream, void *to, const void *from, size_t bytes);

/** The number of seeded cases in a random test: @p usual, a fifth of that with TEST_FEWER, or TEST_CASES. */
int case_count(int usual);
