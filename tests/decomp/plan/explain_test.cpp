/* The printout of a plan's steps. */
#include "tests/support/fixture.h"

#include <regex>

namespace
{

class Explain : public Fixture
{
protected:
    static std::string text_of(penna_plan *plan)
    {
        const char *text = nullptr;

        OK(penna_plan_explain(plan, &text));
        return text;
    }

    static int count(const std::string &text, const std::string &pattern)
    {
        const std::regex expression(pattern);

        return int(std::distance(std::sregex_iterator(text.begin(), text.end(), expression),
                                 std::sregex_iterator()));
    }

    /** Of an FFT on slabs, with one exchange each way. */
    std::string fft_text(const char *backend, int recipe) const
    {
        penna_fft_options options = fft_options();
        penna_plan *plan = nullptr;

        options.backend = backend;
        options.recipe = recipe;
        OK(penna_plan_fft(pencil(grid({16, 12, 12}, {1, ranks}), PENNA_X), PENNA_C128, &options, &plan));
        return text_of(plan);
    }
};

IN_EVERY_MEMORY(Explain);

TEST_P(Explain, ATransposeGivesItsBytesAndPeers)
{
    const int64_t n = 8 * int64_t(ranks);
    penna_grid *made = grid({16, n, n}, {1, ranks});
    const std::string text = text_of(transpose(pencil(made, PENNA_Y), pencil(made, PENNA_Z), PENNA_F64));
    const int peers = ranks - 1;

    EXPECT_EQ(count(text, "\n  [0-9]\\. "), 1) << text;
    EXPECT_EQ(count(text, "in -> out +sends " + std::to_string(8 * peers) + "\\.0 KiB to " +
                              std::to_string(peers) + " peer"),
              1)
        << text;
}

TEST_P(Explain, AnFftSaysWhatIsFusedAndWhatTheRecipeUndoes)
{
    if (ranks == 1 || crosses_network())
        GTEST_SKIP() << "it needs peers that are all mapped";
    const Setting fusion("PENNA_FFT_FUSION", "always");

    reopen();
    const std::string fused = fft_text("pgas", 0);
    EXPECT_GT(count(fused, "adding 2 to the recipe separates them"), 0) << fused;
    EXPECT_EQ(count(fused, "fused with the next"), count(fused, "exchange .*no pass of its own")) << fused;
    // cuFFT's plan with callbacks may want a larger work area than there is. The host always fuses.
    const int declined = on_gpu() ? count(fused, "would need a larger work area.*\n.* exchange") : 0;
    EXPECT_EQ(count(fused, "(fused with the next.*|as its work area)\n.* exchange") + declined,
              count(fused, "\\. exchange"))
        << fused;

    const std::string apart = fft_text("pgas", 2);
    EXPECT_GT(count(apart, "not fused, because of the 2 in the recipe"), 0) << apart;
    EXPECT_EQ(count(apart, "adding 2 "), 0) << apart;

    const std::string messages = fft_text("mpi-p2p", 0);
    EXPECT_EQ(count(messages, "fused"), 0) << messages;
    EXPECT_EQ(count(messages, "3 passes: pack, send, unpack"), count(messages, "\\. exchange")) << messages;
}

TEST_P(Explain, BadArgumentsAreNamed)
{
    penna_grid *made = grid({8, 8, 8}, squarest());
    const char *text = nullptr;

    EXPECT_FAILS(penna_plan_explain(nullptr, &text), PENNA_INVALID_ARGUMENT, "plan");
    EXPECT_STREQ(text, "");
    EXPECT_FAILS(
        penna_plan_explain(transpose(pencil(made, PENNA_X), pencil(made, PENNA_Y), PENNA_F32), nullptr),
        PENNA_INVALID_ARGUMENT, "text");
}

} // namespace
