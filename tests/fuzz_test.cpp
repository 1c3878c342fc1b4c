/* Each parser either refuses a text by name, or gives values that the rest of the code can take. The
 * sanitizers see to the rest. */
#include "tests/support/fixture.h"
#include "tests/support/mutator.h"

extern "C" {
#include "autotune/rules.h"
#include "benchmarks/arguments.h"
}

#include <algorithm>
#include <cmath>
#include <cstring>

namespace
{

/** A run in which nearly every text is taken, or nearly none, would show little. */
void expect_a_mix(long taken)
{
    EXPECT_GT(taken, Mutator::turns() / 100);
    EXPECT_LT(taken, Mutator::turns() / 100 * 99);
}

bool is_sane(const pgas_range &range)
{
    return range.least >= 0 && range.least <= range.most && range.most <= INT32_MAX;
}

bool is_sane(const library_settings &read)
{
    const auto is_count = [](int64_t count) { return count >= 0 && count <= INT32_MAX; };

    return read.pgas.timeout >= 0 && std::isfinite(read.pgas.timeout) && read.tune_seconds >= 0 &&
           std::isfinite(read.tune_seconds) && read.pgas.heap_limit >= 0 && read.ring_size >= 0 &&
           is_count(read.threads) && is_count(read.pgas.node_size) && is_count(read.tune_trials) &&
           (read.pgas.gid_index == -1 || is_count(read.pgas.gid_index)) && read.pgas.service_level < 16 &&
           is_sane(read.tune_rows) && is_sane(read.tune_columns);
}

TEST(Fuzz, Settings)
{
    Mutator texts(
        {"1.5GiB", "512M", "64 kB", "600", "0.25s", "off", "auto", "yes", "json", "never", "2-8", "3"});
    library_settings read{};
    long taken = 0;

    for (long turn = 0; turn < Mutator::turns(); turn++) {
        const char *name = setting_list[texts.below(SETTING_COUNT)].name;
        const std::string text = texts.next_word();
        const Setting setting(name, text);
        const penna_status status = settings_read(&read);

        taken += status == PENNA_OK ? 1 : 0;
        if (status == PENNA_OK)
            ASSERT_TRUE(is_sane(read)) << name << '=' << text;
        else
            ASSERT_TRUE(fails_with(status, PENNA_INVALID_ARGUMENT, std::string(name) + " is \""));
    }
    expect_a_mix(taken);
}

TEST(Fuzz, NamesOfSettings)
{
    Mutator names({"TIMEOUT", "HEAP_LIMIT", "TUNE_BACKENDS"});

    for (long turn = 0; turn < Mutator::turns() / 100; turn++) {
        std::string name = "PENNA_?" + names.next_word();

        std::replace(name.begin(), name.end(), '=', '_');
        const Setting setting(name.c_str(), "1");
        ASSERT_NE(warnings_of(settings_warn_of_unknown).find("PENNA_?"), std::string::npos) << name;
    }
}

std::string printed(const entry &choice)
{
    char *text = nullptr;
    size_t bytes = 0;
    FILE *file = open_memstream(&text, &bytes);

    cache_print_entry(file, &choice, "");
    std::fclose(file);
    std::string copy(text, bytes);
    std::free(text);
    return copy;
}

TEST(Fuzz, TheTuningCache)
{
    Mutator files({read_file(PENNA_SOURCE_DIR "/tests/data/tuning-1.txt"),
                   "0123456789abcdef rows 1 columns 4 row-major backends pgas,nccl recipes 0,5 heap 1 "
                   "workspace 2 step 3 ns\r\n"});
    long taken = 0;

    for (long turn = 0; turn < Mutator::turns(); turn++) {
        const std::string mutant = files.next();
        const std::vector<char> text(mutant.begin(), mutant.end()); // with nothing after its end
        bool whole = true;

        for (line read{}; cache_next_line(text.data(), text.size(), &read);) {
            ASSERT_LE(read.start + read.bytes, text.data() + text.size());
            whole &= read.kind != LINE_DAMAGED;
            if (read.kind != LINE_ENTRY)
                continue;
            const std::string written = printed(read.entry);
            line again{};

            ASSERT_TRUE(cache_next_line(written.data(), written.size(), &again));
            ASSERT_EQ(again.kind, LINE_ENTRY) << mutant;
            ASSERT_EQ(printed(again.entry), written);
        }
        taken += whole ? 1 : 0;
    }
    expect_a_mix(taken);
}

TEST(Fuzz, TheBenchmarksArguments)
{
    Mutator texts({"fft", "--dims=512x256x128", "--dims=512,256", "--dims", "64", "--ranks=2x2", "--type=f32",
                   "--fields=3", "--recipe=0", "--samples=5", "--backend=all", "--in-place"});
    long taken = 0;

    for (long turn = 0; turn < Mutator::turns(); turn++) {
        std::vector<std::string> words(2 + texts.below(3));
        std::vector<char *> line;
        std::array<char, 200> error{};
        arguments read{};

        for (std::string &word : words) {
            word = texts.next_word();
            line.push_back(word.data());
        }
        if (!arguments_parse(int(line.size()), line.data(), &read, error.data(), error.size())) {
            ASSERT_NE(error[0], '\0');
            continue;
        }
        taken++;
        ASSERT_TRUE(std::count(read.dims, read.dims + 3, 0) == 3 ||
                    *std::min_element(read.dims, read.dims + 3) > 0);
        if (read.command != nullptr && std::string(read.command) != "plan") {
            ASSERT_EQ(read.ranks[0] > 0, read.ranks[1] > 0);
        }
        ASSERT_LE(read.type, TYPE_C128);
        for (const int64_t count : {read.fields, read.width, read.samples, read.link})
            ASSERT_TRUE(count >= 1 && count <= 1 << 24);
    }
    expect_a_mix(taken);
}

TEST(Fuzz, ListsOfBackends)
{
    Mutator lists({"pgas,mpi-p2p", "^nccl*", " ^ pgas-ce, MPI*", "auto"});
    penna_context *context = nullptr;
    backend_set all = 0;
    long taken = 0;

    OK(penna_context_create(MPI_COMM_SELF, nullptr, &context));
    OK(backends_listed(&context->platform, "all", "*", &all));
    for (long turn = 0; turn < Mutator::turns() && !HasFailure(); turn++) {
        const std::string list = lists.next_word();
        backend_set set = 0;
        const penna_status status = backends_listed(&context->platform, "the list", list.c_str(), &set);

        taken += status == PENNA_OK ? 1 : 0;
        if (status == PENNA_OK)
            EXPECT_TRUE(set != 0 && (set & ~all) == 0) << list;
        else
            EXPECT_FAILS(status, PENNA_INVALID_ARGUMENT, "the list is \"");
    }
    expect_a_mix(taken);
    OK(penna_context_destroy(context));
}

} // namespace
