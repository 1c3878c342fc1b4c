/* The kernels that are kept on disk. */
#include "tests/support/transforms.h"

extern "C" {
#include "decomp/compile/compiler.h"
}

#include <climits>
#include <cstring>
#include <filesystem>
#include <map>

namespace
{

/** Counts the compilations that a context asks for. To save time, only the first of each is carried out. */
class CountingCompiler
{
public:
    static inline int count = 0;

    static void install(penna_context *context)
    {
        space = *context->platform.memory;
        original = space.compiler;
        counting = *original;
        counting.compile = compile;
        space.compiler = &counting;
        context->platform.memory = &space;
        count = 0;
    }

private:
    static inline memory_space space;
    static inline compiler counting;
    static inline const compiler *original = nullptr;

    static penna_status compile(const platform *platform, const program *wanted, image *made)
    {
        static std::map<std::pair<const compiler *, std::string>, std::string> images;
        std::string &kept = images[{original, wanted->parameters}];

        count++;
        if (!kept.empty()) {
            *made = {static_cast<char *>(std::malloc(kept.size())), kept.size()};
            kept.copy(made->data, kept.size());
            return PENNA_OK;
        }
        const penna_status status = original->compile(platform, wanted, made);
        if (status == PENNA_OK)
            kept.assign(made->data, made->bytes);
        return status;
    }
};

class KernelCache : public Transforms
{
protected:
    static constexpr int kernels = 2; // of the plan: forward and backward
    std::string folder;               // the same on all ranks, and not there yet

    void SetUp() override
    {
        std::array<char, PATH_MAX> path{};

        Transforms::SetUp();
        if (IsSkipped())
            return;
        if (ranks != 4)
            GTEST_SKIP() << "kernels are slow to compile, so one number of ranks will do";
        (parent / "cache/kernels").copy(path.data(), path.size() - 1);
        MPI_Bcast(path.data(), path.size(), MPI_CHAR, 0, MPI_COMM_WORLD);
        folder = path.data();
    }

    /** Plans and checks an FFT in a new context. Returns the compilations of all ranks. */
    int compilations(const std::string &cache)
    {
        const Setting setting("PENNA_KERNEL_CACHE", cache);
        penna_fft_options options = fft_options();
        int all = 0;

        reopen_with_kernels();
        CountingCompiler::install(context);
        options.kind[PENNA_Y] = options.kind[PENNA_Z] = PENNA_FFT_NONE;
        const penna_layout *input = pencil(grid({6, 3, 5}, {1, ranks}), PENNA_X);
        check(plan_fft(input, PENNA_C64, options), input, PENNA_C64, options, {});
        MPI_Allreduce(&CountingCompiler::count, &all, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        return all;
    }

    std::vector<std::string> files() const
    {
        std::vector<std::string> paths;

        for (const auto &entry : std::filesystem::directory_iterator(folder))
            paths.push_back(entry.path());
        return paths;
    }

    /** Rank 0 does the @p work while the others wait. */
    void alone(const std::function<void()> &work) const
    {
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank == 0)
            work();
        MPI_Barrier(MPI_COMM_WORLD);
    }

private:
    Folder parent;
};

TEST_P(KernelCache, EachKernelIsCompiledOnceAndHasOneFile)
{
    EXPECT_EQ(compilations(folder), kernels);
    EXPECT_EQ(compilations(folder), 0);
    alone([&] { EXPECT_EQ(files().size(), size_t(kernels)); });
}

TEST_P(KernelCache, ADamagedFileIsReplaced)
{
    const std::vector<std::function<void(std::string &)>> damages = {
        [](std::string &text) { text.clear(); },
        [](std::string &text) { text.pop_back(); },
        [](std::string &text) { text.resize(std::strlen(text.c_str()) + 1); },
        [](std::string &text) { text[text.size() / 2] ^= 1; },
        [](std::string &text) { text.assign(text.size(), 'x'); },
        [&](std::string &text) { text = read_file(files()[1]); },
    };

    EXPECT_EQ(compilations(folder), kernels);
    for (const auto &damage : damages) {
        SCOPED_TRACE(testing::Message() << "damage " << &damage - damages.data());
        alone([&] {
            std::string text = read_file(files()[0]);

            damage(text);
            write_file(files()[0], text);
        });
        EXPECT_EQ(compilations(folder), 1);
    }
    EXPECT_EQ(compilations(folder), 0);
    alone([&] { EXPECT_EQ(files().size(), size_t(kernels)); });
}

TEST_P(KernelCache, OffKeepsNothing)
{
    const Setting usual_place("XDG_CACHE_HOME", folder);

    for (int turn = 0; turn < 2; turn++)
        EXPECT_EQ(compilations("off"), kernels);
    EXPECT_FALSE(std::filesystem::exists(folder));
    EXPECT_FALSE(std::filesystem::exists("off"));
}

/* Not even root can make a folder in a file. */
TEST_P(KernelCache, AFolderThatCannotBeWrittenOnlyWarnsOnce)
{
    static bool has_warned = false;

    alone([&] {
        std::filesystem::create_directories(folder);
        write_file(folder + "/file", "");
    });
    for (int turn = 0; turn < 2; turn++) {
        const std::string warnings =
            warnings_of([&] { EXPECT_EQ(compilations(folder + "/file/kernels"), kernels); });

        if (rank == 0) {
            EXPECT_EQ(warnings.find("PENNA_KERNEL_CACHE") == std::string::npos,
                      std::exchange(has_warned, true))
                << warnings;
        }
    }
}

ON_PGAS(KernelCache);

} // namespace
