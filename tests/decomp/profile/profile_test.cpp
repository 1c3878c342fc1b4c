#include "tests/support/fixture.h"

#include <regex>
#include <unistd.h>

namespace
{

class Profile : public Fixture
{
protected:
    const Folder folder;
    const std::string path = folder / "Profile";

    void open(const char *format)
    {
        const Setting profile("PENNA_PROFILE", format);
        const Setting file("PENNA_PROFILE_FILE", path);

        reopen();
    }

    /** A transpose in which each rank keeps 1 / ranks of its cells, called with 2 fields so many times. */
    penna_plan *transpose_often(int calls, int late_rank = -1) const
    {
        penna_grid *made = grid({4, 12, 12}, {1, ranks});
        penna_plan *plan =
            transpose(pencil(made, PENNA_Y), pencil(made, PENNA_Z), PENNA_F64, plan_options(2));
        std::vector<Array> arrays;

        arrays.reserve(4);
        for (int i = 0; i < 4; i++)
            arrays.emplace_back(*this, Kind::heap, 8 * 4 * 12 * 12 / ranks);
        const std::vector<void *> data = pointers(arrays);
        for (int call = 0; call < calls; call++) {
            if (late_rank >= 0 && rank != late_rank)
                usleep(200000);
            OK((call % 2 ? penna_transpose_start : penna_transpose)(plan, 2, data.data(), &data[2], nullptr));
            if (call % 2 != 0)
                OK(penna_transpose_finish(plan, nullptr));
        }
        return plan;
    }

    void expect_lines(const std::string &pattern) const
    {
        const std::string text = read_file(path);

        EXPECT_TRUE(std::regex_match(text, std::regex(rank == 0 ? pattern : ""))) << text;
    }
};

TEST_P(Profile, CountsEachPlansCallsSinceItWasLastPrinted)
{
    const std::string number = "[0-9][-+.e0-9]*";
    const auto line = [&](int plan, int calls) {
        return "\\{\"plan\": " + std::to_string(plan) +
               R"(, "op": "transpose", "dims": \[4, 12, 12\], "type": "f64", )" +
               R"("backend": "pgas", "route": "direct", "calls": )" + std::to_string(calls) +
               ", \"bytes\": " + std::to_string(calls * 2 * 8 * 4 * 12 * 12 / ranks * (ranks - 1)) +
               ", \"seconds\": " + number + ", \"mean_seconds\": " + number +
               ", \"gbytes_per_second\": " + number + ", \"slowest_rank\": \\d\\}\n";
    };

    open("json");
    OK(penna_plan_destroy(transpose_often(3)));
    transpose_often(0);
    transpose_often(70);
    OK(penna_context_print_profile(context));
    expect_lines(line(1, 3) + line(3, 70));
    EXPECT_EQ(read_file(path).find("\"seconds\": 0,"), std::string::npos);
    transpose_often(1);
    reopen();
    expect_lines(line(1, 3) + line(3, 70) + line(4, 1));
}

TEST_P(Profile, NamesTheRankThatSpentLongestInTheCalls)
{
    open("yes");
    transpose_often(1, ranks - 1); // all the others are late, so it waits
    reopen();
    expect_lines("plan +op +dims .* slowest\n +1 transpose 4x12x12 +f64 +pgas +direct +1 .* " +
                 std::to_string(ranks - 1) + "\n");
}

TEST_P(Profile, HasHalosAndFftsButNoTrialOfTheTuner)
{
    penna_tune_options options = {sizeof options, {}, {}, 0, 0, 1, 0, 0, "mpi-p2p", "off"};
    const penna_layout_options haloed = {sizeof haloed, {}, 0, {1, 1, 1}, {1, 1, 1}, {}};
    penna_plan *fft = nullptr;

    open("table");
    {
        const penna_layout *layout = pencil(grid({6, 6, 6}, squarest()), PENNA_X, haloed);
        penna_plan *update = halo(layout, PENNA_C64, halo_options());
        const Array array(*this, Kind::heap, 8 * 8 * 8 * 8);
        void *const data = array.data();

        OK(penna_plan_fft(layout, PENNA_C64, nullptr, &fft));
        OK(penna_plan_tune(update, PENNA_ARRAYS_HEAP, &options, nullptr));
        OK(penna_halo(update, 1, &data, nullptr));
        OK(penna_halo_accumulate(update, 1, &data, nullptr));
        OK(penna_fft_forward(fft, 1, &data, &data, nullptr));
    }
    reopen();
    expect_lines(
        "plan.*\n +1 halo +6x6x6 +c64 +mpi-p2p +messages +2 .*\n +2 fft +6x6x6 +c64 +pgas +direct +1 .*\n");
}

TEST_P(Profile, GoesToAStreamByItsNameOrToAFileInTheHome)
{
    const Setting profile("PENNA_PROFILE", "json");
    const Setting home("HOME", folder / ".");
    const auto has_row = [&](const std::string &text) {
        return (text.rfind("{\"plan\": 1", 0) == 0) == (rank == 0);
    };

    for (const std::string name : {"stderr", "STDOUT", "-", "~/Profile"}) {
        const Setting file("PENNA_PROFILE_FILE", name);

        reopen();
        transpose_often(1);
        testing::internal::CaptureStdout();
        const std::string errors = warnings_of([&] { reopen(); });
        const std::string output = testing::internal::GetCapturedStdout();

        EXPECT_TRUE(has_row(name == "stderr" ? errors : name[0] == '~' ? read_file(path) : output)) << name;
    }
}

TEST_P(Profile, IsOffUnlessAskedForAndSurvivesABadPath)
{
    const Setting file("PENNA_PROFILE_FILE", folder / "missing/profile");

    reopen();
    transpose_often(1);
    EXPECT_EQ(warnings_of([&] {
                  reopen({sizeof(penna_context_options), 0, 0, 0, 0, PENNA_PROFILE_JSON});
              }),
              "");
    transpose_often(1);
    const std::string printed = warnings_of([&] { reopen(); });
    EXPECT_TRUE(
        std::regex_match(printed, std::regex(rank == 0 ? ".*cannot be added to.*\n\\{\"plan\": 1.*\n" : "")))
        << printed;
}

TEST(Stopwatch, ASlowFirstCallIsNotTakenForTheRest)
{
    static double now = 0;
    struct clock seldom = *memory_spaces[PENNA_MEMORY_HOST].clock;
    stopwatch watch{};

    seldom.period = 31;
    seldom.mark = [](void *timer, bool end, void *) {
        return (static_cast<double *>(timer)[end] = now) >= 0;
    };
    OK(stopwatch_open(&watch, &seldom, ""));
    for (const int calls : {1, 2, 100}) {
        for (int call = 0; call < calls; call++) {
            stopwatch_start(&watch, nullptr);
            now += call == 0 ? 200 : 1;
            stopwatch_stop(&watch, nullptr);
        }
        EXPECT_LE(watch.timed, 5);
        EXPECT_EQ(stopwatch_take(&watch), 199 + calls);
    }
    stopwatch_close(&watch);
}

IN_EVERY_MEMORY(Profile);

} // namespace
