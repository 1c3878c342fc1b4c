#include "tests/cudecomp/fixture.h"

#include "tests/cudecomp/spies.h"

#include <algorithm>

Triple triple(const int32_t values[3])
{
    return {values[0], values[1], values[2]};
}

void set(int32_t to[3], Triple from)
{
    std::copy(from.begin(), from.end(), to);
}

const machine &the_machine()
{
    static const machine *const opened = machine_open(true);

    return *opened;
}

std::string standard_error_of(const std::function<void()> &action)
{
    testing::internal::CaptureStderr();
    action();
    return testing::internal::GetCapturedStderr();
}

testing::AssertionResult fails(const std::function<cudecompResult_t()> &call, cudecompResult_t expected,
                               const std::string &text)
{
    cudecompResult_t result = CUDECOMP_RESULT_SUCCESS;
    const std::string said = standard_error_of([&] { result = call(); });

    if (result == expected && said.find("penna: cudecomp") == 0 && said.find(text) != std::string::npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the result is " << result << ", and the message: " << said;
}

Array::Array(const Words &words, void *given)
    : count(words.size()), memory(given ? given : machine_allocate(4 * count)), owned(!given)
{
    machine_copy(memory, words.data(), 4 * count);
    machine_wait_for_all();
}

Array::~Array()
{
    if (owned)
        machine_release(memory);
}

Words Array::read() const
{
    Words words(count);

    machine_wait_for_all();
    machine_copy(words.data(), memory, 4 * count);
    machine_wait_for_all();
    return words;
}

void Fixture::SetUp()
{
    const bool on_gpu = the_machine().is_gpu;

    if (std::getenv("TEST_ON_GPU") && !on_gpu && !std::getenv("TEST_NEEDS_GPU"))
        GTEST_SKIP() << "there is no GPU, or no CUDA in this build";
    ASSERT_TRUE(on_gpu || !std::getenv("TEST_ON_GPU"));
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    spies = {};
    reopen();
    ASSERT_NE(handle, nullptr);
}

void Fixture::TearDown()
{
    reopen(MPI_COMM_NULL);
}

void Fixture::reopen(MPI_Comm comm)
{
    if (handle) {
        OK(cudecompFinalize(handle));
    }
    handle = nullptr;
    if (comm != MPI_COMM_NULL) {
        OK(cudecompInit(&handle, comm));
    }
}

std::vector<Grid> Fixture::grids() const
{
    std::vector<Grid> all;

    for (int rows = 1; rows <= ranks; rows++)
        if (ranks % rows == 0)
            all.push_back({rows, ranks / rows});
    return all;
}

Grid Fixture::squarest() const
{
    return grids()[grids().size() / 2];
}

Config Fixture::config(Triple gdims, Grid pdims)
{
    Config made;

    OK(cudecompGridDescConfigSetDefaults(&made));
    set(made.gdims, gdims);
    std::copy(pdims.begin(), pdims.end(), made.pdims);
    return made;
}

Options Fixture::options()
{
    Options made;

    OK(cudecompGridDescAutotuneOptionsSetDefaults(&made));
    return made;
}

cudecompGridDesc_t Fixture::describe(Config made) const
{
    cudecompGridDesc_t grid = nullptr;

    OK(cudecompGridDescCreate(handle, &grid, &made, nullptr));
    return grid;
}

cudecompGridDesc_t Fixture::describe(int transpose_backend, int halo_backend) const
{
    Config made = config({7, 9, 8}, squarest());

    made.transpose_comm_backend = cudecompTransposeCommBackend_t(transpose_backend);
    made.halo_comm_backend = cudecompHaloCommBackend_t(halo_backend);
    return describe(made);
}

Pencil Fixture::pencil(cudecompGridDesc_t grid, int axis, const Side &side) const
{
    Pencil info = {};

    OK(cudecompGetPencilInfo(handle, grid, &info, axis, side.halo.data(), side.padding.data()));
    return info;
}
