/* A cuDecomp program's surroundings. The arrays are on the GPU if there is one, as the library expects. */
#ifndef TESTS_CUDECOMP_FIXTURE_H
#define TESTS_CUDECOMP_FIXTURE_H

#include "benchmarks/machine.h"
#include "tests/support/labels.h"

#include <array>
#include <cudecomp.h>
#include <functional>
#include <gtest/gtest.h>
#include <string>
#include <vector>

#define OK(call) EXPECT_EQ(call, CUDECOMP_RESULT_SUCCESS)

/** The call gives that result, and says the text on standard error. */
#define FAILS(name, call, text) EXPECT_TRUE(fails([&] { return call; }, CUDECOMP_RESULT_##name, text))
#define MISUSE(call, text) FAILS(INVALID_USAGE, call, text)

using Triple = std::array<int32_t, 3>;
using Grid = std::array<int32_t, 2>;
using Config = cudecompGridDescConfig_t;
using Options = cudecompGridDescAutotuneOptions_t;
using Pencil = cudecompPencilInfo_t;
using Words = std::vector<uint32_t>;

constexpr Triple none = {0, 0, 0};
constexpr std::array<int, 5> stops = {0, 1, 2, 1, 0}; /* the pencils of a cycle */
inline constexpr std::array transposes = {cudecompTransposeXToY, cudecompTransposeYToZ, cudecompTransposeZToY,
                                          cudecompTransposeYToX};
inline constexpr std::array updates = {cudecompUpdateHalosX, cudecompUpdateHalosY, cudecompUpdateHalosZ};

Triple triple(const int32_t values[3]);
void set(int32_t to[3], Triple from);
const machine &the_machine();
std::string standard_error_of(const std::function<void()> &action);
testing::AssertionResult fails(const std::function<cudecompResult_t()> &call, cudecompResult_t expected,
                               const std::string &text);

/** A variable of the environment, for as long as this lives. */
class Setting
{
public:
    Setting(const char *name, const char *value) : name(name) { setenv(name, value, 1); }
    Setting(const Setting &) = delete;
    ~Setting() { unsetenv(name); }

private:
    const char *name;
};

/** From cudaMalloc() or malloc(), unless it is given its memory. */
class Array
{
public:
    explicit Array(const Words &words, void *given = nullptr);
    Array(const Array &) = delete;
    ~Array();
    void *data() const { return memory; }
    Words read() const;

private:
    size_t count;
    void *memory;
    bool owned;
};

struct Side {
    Triple halo = none;
    Triple padding = none;
    void *memory = nullptr; /* for the array, in place of its own */
};

struct Transpose {
    int step = 0;
    cudecompDataType_t dtype = CUDECOMP_DOUBLE;
    Side in = {};
    Side out = {};
    bool in_place = false;
    void *work = nullptr; /* in place of one element that must stay as it is */
};

struct Update {
    int axis = 0;
    int dim = 1;
    cudecompDataType_t dtype = CUDECOMP_DOUBLE;
    Side side = {{1, 1, 1}};
    std::array<bool, 3> periods = {true, true, true};
};

class Fixture : public testing::Test
{
protected:
    void SetUp() override;
    void TearDown() override;
    void reopen(MPI_Comm comm = MPI_COMM_WORLD);

    std::vector<Grid> grids() const;
    Grid squarest() const;
    static Config config(Triple gdims, Grid pdims);
    static Options options();
    cudecompGridDesc_t describe(Config made) const;
    cudecompGridDesc_t describe(int transpose_backend = CUDECOMP_TRANSPOSE_COMM_NVSHMEM,
                                int halo_backend = CUDECOMP_HALO_COMM_NVSHMEM) const;
    Pencil pencil(cudecompGridDesc_t grid, int axis, const Side &side = {}) const;

    /** Each makes the call on numbered arrays, and compares every cell of them, and of `work`. */
    void expect_right(cudecompGridDesc_t grid, const Transpose &call) const;
    void expect_right(cudecompGridDesc_t grid, const Update &call) const;

    cudecompHandle_t handle = nullptr;
    int rank = 0;
    int ranks = 0;
};

/** A cell of an array, by its global index, which runs on into the halos. */
struct Cell {
    Triple index;
    std::array<bool, 3> inside;
    bool padding;
};

bool is_interior(const Cell &cell);

/** An array in which each cell holds words that follow from its @p label. */
Words labelled(const Pencil &info, cudecompDataType_t dtype,
               const std::function<uint32_t(const Cell &)> &label);
uint32_t label_of(Triple index, int owner = 0);

#endif
