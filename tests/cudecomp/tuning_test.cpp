/* The rules of the search are tested against a clock of the test's own,
 * and the whole against Penna's tuner. */
#include "tests/cudecomp/fixture.h"
#include "tests/cudecomp/spies.h"

#include <map>

namespace
{

using Names = std::vector<std::string>;

class Tuning : public Fixture
{
protected:
    void SetUp() override
    {
        Fixture::SetUp();
        if (handle)
            restart();
    }

    void restart(Grid pdims = {0, 0})
    {
        made = config({12, 12, 12}, pdims);
        tuning = options();
        set(tuning.halo_extents, {1, 1, 1});
    }

    cudecompResult_t create() { return cudecompGridDescCreate(handle, &grid, &made, &tuning); }

    void tune_both()
    {
        tuning.autotune_transpose_backend = tuning.autotune_halo_backend = true;
        made.transpose_comm_backend = {};
        made.halo_comm_backend = {};
    }

    std::string choice() const
    {
        Config known;

        OK(cudecompGetGridDescConfig(handle, grid, &known));
        EXPECT_EQ(summary(known), summary(made));
        return summary(made);
    }

    static std::string summary(const Config &c)
    {
        return std::to_string(c.pdims[0]) + "x" + std::to_string(c.pdims[1]) + " " +
               cudecompTransposeCommBackendToString(c.transpose_comm_backend) + ", " +
               cudecompHaloCommBackendToString(c.halo_comm_backend);
    }

    const Setting literal{"PENNA_CUDECOMP_LITERAL_NAMES", "yes"};
    Config made = {};
    Options tuning = {};
    cudecompGridDesc_t grid = nullptr;
};

class Search : public Tuning
{
protected:
    void SetUp() override
    {
        Tuning::SetUp();
        if (handle && ranks != 4)
            GTEST_SKIP() << "it needs 4 ranks";
    }

    /** Runs the search, in which a candidate takes 1 s unless @p times has it, and lists what was timed. */
    Names search(const std::map<std::string, double> &times = {})
    {
        Names timed;

        spies.clock = [&](const penna_workload &workload, const penna_tune_options &given) {
            const penna_operation &first = workload.operations[0];
            const std::string name = std::string(first.halo ? "halo " : "") +
                                     std::to_string(workload.grid->ranks[0]) + "x" +
                                     std::to_string(workload.grid->ranks[1]) + " " +
                                     (first.halo ? first.halo->backend : first.transpose->backend);

            timed.push_back(name + (given.trials == tuning.n_trials ? "" : " once"));
            return times.count(name) ? times.at(name) : 1;
        };
        OK(create());
        return timed;
    }
};

TEST_F(Tuning, GivesAllRanksOneChoiceThatWorks)
{
    std::vector<std::array<char, 64>> choices(ranks);

    tune_both();
    set(made.gdims_dist, {11, 10, 12});
    made.transpose_axis_contiguous[2] = true;
    made.rank_order = CUDECOMP_RANK_ORDER_COL_MAJOR;
    tuning.n_trials = 1;
    tuning.transpose_use_inplace_buffers[1] = true;
    tuning.transpose_op_weights[2] = tuning.transpose_op_weights[3] = 0;
    tuning.transpose_input_padding[0][1] = tuning.halo_padding[0] = rank;
    tuning.transpose_output_halo_extents[1][2] = 1;
    tuning.halo_periods[1] = true;
    OK(create());

    choice().copy(choices[rank].data(), 63);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, choices.data(), 64, MPI_BYTE, MPI_COMM_WORLD);
    EXPECT_TRUE(choices[rank] == choices[0]);
    EXPECT_EQ(made.pdims[0] * made.pdims[1], ranks);
    EXPECT_EQ(made.rank_order, CUDECOMP_RANK_ORDER_COL_MAJOR);
    EXPECT_TRUE(the_machine().is_gpu || choice().find("NCCL") == std::string::npos) << choice();
    expect_right(grid, Transpose{1});
    expect_right(grid, Update{});
}

TEST_F(Tuning, KeepsANameEvenWhereItsBackendCannotRun)
{
    const Setting rows("CUDECOMP_AUTOTUNE_P_ROW_RANGE", "1,1");

    made.transpose_comm_backend = CUDECOMP_TRANSPOSE_COMM_NCCL_PL;
    tuning.autotune_halo_backend = tuning.disable_mpi_backends = tuning.disable_nvshmem_backends = true;
    tuning.n_trials = 1;
    OK(create());
    EXPECT_EQ(choice(), "1x" + std::to_string(ranks) + " NCCL (pipelined), NCCL");
    expect_right(grid, Transpose{1});
}

TEST_F(Search, NothingIsTimedUnlessAsked)
{
    restart({2, 2});
    EXPECT_EQ(search(), Names{});
    EXPECT_EQ(choice(), "2x2 MPI_P2P, MPI");
}

TEST_F(Search, TheGridAloneWithTheBackendsThatWereGiven)
{
    made.transpose_comm_backend = CUDECOMP_TRANSPOSE_COMM_NVSHMEM_SM;
    made.halo_comm_backend = CUDECOMP_HALO_COMM_MPI_BLOCKING;
    EXPECT_EQ(search({{"2x2 pgas", 0.5}}), (Names{"1x4 pgas", "2x2 pgas", "4x1 pgas"}));
    EXPECT_EQ(choice(), "2x2 NVSHMEM_SM, MPI (blocking)");
}

TEST_F(Search, BackendsAloneOnTheGridThatWasGiven)
{
    restart({4, 1});
    tune_both();
    EXPECT_EQ(search({{"4x1 mpi-alltoall", 0.5}, {"4x1 nccl", -1}, {"halo 4x1 pgas", 0.5}}),
              (Names{"4x1 mpi-p2p", "4x1 mpi-pipelined", "4x1 mpi-alltoall", "4x1 nccl", "4x1 nccl-pipelined",
                     "4x1 pgas", "halo 4x1 mpi-p2p", "halo 4x1 nccl", "halo 4x1 pgas"}));
    EXPECT_EQ(choice(), "4x1 MPI_A2A, NVSHMEM");
}

TEST_F(Search, NamesThatAreHintsAreTimedOnceWhereTheyAreAllPgas)
{
    const Setting nodes("PENNA_NODE_SIZE", "2");

    setenv("PENNA_CUDECOMP_LITERAL_NAMES", "no", 1);
    reopen();
    restart({2, 2});
    tuning.autotune_transpose_backend = tuning.disable_nccl_backends = true;
    EXPECT_EQ(search(), (Names{"2x2 mpi-p2p", "2x2 mpi-pipelined", "2x2 mpi-alltoall", "2x2 pgas"}));
    setenv("PENNA_NODE_SIZE", "4", 1);
    reopen();
    restart();
    tune_both();
    EXPECT_EQ(search({{"2x2 pgas", 0.5}}), (Names{"1x4 pgas", "2x2 pgas", "4x1 pgas", "halo 2x2 pgas"}));
    EXPECT_EQ(choice(), "2x2 MPI_P2P, MPI");
}

TEST_F(Search, RankZeroPrintsTheCandidatesAndTheChoice)
{
    const Setting allowed("CUDECOMP_AUTOTUNE_TRANSPOSE_BACKENDS", "MPI_P2P,MPI_A2A,NCCL,NVSHMEM");

    restart({2, 2});
    tuning.autotune_transpose_backend = true;
    tuning.skip_threshold = 0.5;
    testing::internal::CaptureStdout();
    search({{"2x2 mpi-alltoall", 3}, {"2x2 nccl", -1}, {"2x2 pgas", 0.25}});

    const std::string printed = testing::internal::GetCapturedStdout();
    for (const char *line :
         {"CUDECOMP: grid: 2 x 2, transpose backend: MPI_P2P (Penna's mpi-p2p), time: 1000.000000 ms\n",
          "MPI_A2A (Penna's mpi-alltoall), skipped after one trial of 3000.000000 ms\n",
          "CUDECOMP: not run: grid: 2 x 2, transpose backend: NCCL",
          "CUDECOMP: SELECTED: grid: 2 x 2, transpose backend: NVSHMEM (Penna's pgas), time: 250.000000 "
          "ms\n"})
        EXPECT_EQ(printed.find(line) != std::string::npos, rank == 0) << printed;
}

TEST_F(Search, TheGridModeSaysWhoseTimeDecides)
{
    const std::map<std::string, double> times = {
        {"4x1 pgas", 0.1}, {"2x2 nccl", 0.5}, {"halo 2x2 pgas", 0.1}, {"halo 4x1 nccl", 0.5}};

    tune_both();
    EXPECT_EQ(search(times).size(), 3 * 6 + 3U);
    EXPECT_EQ(choice(), "4x1 NVSHMEM, NCCL");
    restart();
    tune_both();
    tuning.grid_mode = CUDECOMP_AUTOTUNE_GRID_HALO;
    EXPECT_EQ(search(times).size(), 3 * 3 + 6U);
    EXPECT_EQ(choice(), "2x2 NCCL, NVSHMEM");
}

TEST_F(Search, SkipsGridsThatAreEmptyUnevenOrOutOfRange)
{
    made.gdims[2] = 3;
    EXPECT_EQ(search(), (Names{"2x2 mpi-p2p", "4x1 mpi-p2p"}));
    restart();
    set(made.gdims_dist, {3, 12, 12});
    EXPECT_EQ(search(), (Names{"1x4 mpi-p2p", "2x2 mpi-p2p"}));
    restart();
    made.gdims[1] = 10;
    tuning.allow_uneven_decompositions = false;
    EXPECT_EQ(search(), Names{"2x2 mpi-p2p"});

    const Setting rows("CUDECOMP_AUTOTUNE_P_ROW_RANGE", "2,4");
    restart();
    EXPECT_EQ(search(), (Names{"2x2 mpi-p2p", "4x1 mpi-p2p"}));
    const Setting columns("CUDECOMP_AUTOTUNE_P_COL_RANGE", "0,1");
    restart();
    EXPECT_EQ(search(), Names{"4x1 mpi-p2p"});
    restart();
    made.gdims[0] = 3;
    FAILS(NOT_SUPPORTED, create(), "every process grid of 4 ranks");
}

TEST_F(Search, OptionsAndTheEnvironmentNarrowTheBackends)
{
    restart({2, 2});
    tune_both();
    tuning.disable_mpi_backends = tuning.disable_nccl_backends = true;
    EXPECT_EQ(search(), (Names{"2x2 pgas", "halo 2x2 pgas"}));

    const Setting transposes_only("CUDECOMP_AUTOTUNE_TRANSPOSE_BACKENDS", "MPI_A2A,NVSHMEM_PL");
    const Setting halos_not("CUDECOMP_AUTOTUNE_HALO_BACKENDS", "^MPI,NCCL");
    restart({2, 2});
    tune_both();
    EXPECT_EQ(search({{"2x2 pgas", 0.5}}),
              (Names{"2x2 mpi-alltoall", "2x2 pgas", "halo 2x2 mpi-p2p", "halo 2x2 pgas"}));
    EXPECT_EQ(choice(), "2x2 NVSHMEM (pipelined), MPI (blocking)");
    tuning.disable_nvshmem_backends = true;
    EXPECT_EQ(search(), (Names{"2x2 mpi-alltoall", "halo 2x2 mpi-p2p"}));
}

TEST_F(Search, TheSkipThresholdDropsACandidateAfterOneTrial)
{
    tuning.skip_threshold = 0.5;
    EXPECT_EQ(search({{"2x2 mpi-p2p", 2.1}, {"4x1 mpi-p2p", 1.9}}),
              (Names{"1x4 mpi-p2p", "2x2 mpi-p2p once", "4x1 mpi-p2p once", "4x1 mpi-p2p"}));
    EXPECT_EQ(choice(), "1x4 MPI_P2P, MPI");
}

TEST_F(Search, NoMoreTrialsAreAskedForThanPennaMakes)
{
    int32_t asked = 0;

    tuning.n_trials = 5000;
    spies.clock = [&](const penna_workload &, const penna_tune_options &given) {
        return asked = given.trials;
    };
    OK(create());
    EXPECT_EQ(asked, 1000);
}

TEST_F(Search, FailsWhenNothingCanRun)
{
    spies.clock = [](const penna_workload &, const penna_tune_options &) { return -1; };
    FAILS(NOT_SUPPORTED, create(), "cudecompGridDescCreate");
    EXPECT_EQ(made.pdims[0], 0);
}

TEST_F(Search, WithNothingToTimeItTakesTheFirst)
{
    tune_both();
    set(tuning.halo_extents, none);
    tuning.grid_mode = CUDECOMP_AUTOTUNE_GRID_HALO;
    EXPECT_EQ(search({{"1x4 pgas", 0.5}}).size(), 6U);
    EXPECT_EQ(choice(), "1x4 NVSHMEM, MPI");
}

TEST_F(Search, TheWorkloadIsThatOfTheOptions)
{
    std::string seen;
    const auto text = [](const penna_layout_options *layout) {
        return layout ? " " + std::to_string(layout->order[0]) + std::to_string(layout->halo_high[1]) +
                            std::to_string(layout->padding[2])
                      : "";
    };

    restart({2, 2});
    tune_both();
    set(made.gdims_dist, {12, 8, 12});
    made.transpose_axis_contiguous[2] = true;
    tuning.disable_mpi_backends = tuning.disable_nccl_backends = true;
    tuning.dtype = CUDECOMP_FLOAT_COMPLEX;
    tuning.transpose_op_weights[0] = 0;
    tuning.transpose_op_weights[3] = 4;
    tuning.transpose_use_inplace_buffers[2] = tuning.halo_periods[1] = true;
    tuning.transpose_input_halo_extents[1][1] = 3;
    tuning.transpose_output_halo_extents[1][1] = 4;
    tuning.transpose_input_padding[3][2] = 5;
    tuning.transpose_output_padding[3][2] = 6;
    tuning.halo_axis = 2;
    set(tuning.halo_extents, {0, 7, 1});
    tuning.halo_padding[2] = 8;
    spies.clock = [&](const penna_workload &workload, const penna_tune_options &) {
        EXPECT_EQ(workload.grid->y_over_rows[1], 8);
        for (const auto *op = workload.operations; op < workload.operations + workload.count; op++) {
            EXPECT_TRUE(op->type == PENNA_C64 && op->arrays == PENNA_ARRAYS_PLAIN);
            seen += "XYZ"[op->from] + text(op->from_layout) + text(op->to_layout);
            if (op->halo)
                seen += " sides " + std::to_string(op->halo->sides) +
                        (op->halo->periodic[1] ? " periodic;" : ";");
            else
                seen +=
                    " x" + std::to_string(int(op->weight)) + (op->transpose->in_place ? " in place;" : ";");
        }
        return 1;
    };
    OK(create());
    EXPECT_EQ(seen,
              "Y 030 240 x1;Z 200 000 x1 in place;Y 005 006 x4;Z 278 sides 12 periodic;Z 278 sides 48;");
}

} // namespace
