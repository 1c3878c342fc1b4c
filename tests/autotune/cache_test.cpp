/* The tuning cache's file. */
#include "tests/support/fixture.h"

#include <filesystem>
#include <regex>
#include <sys/file.h>
#include <sys/stat.h>
#include <thread>

namespace
{

const std::array<entry, 2> entries = {{
    {0xa1, {{2, 3}, PENNA_COLUMN_MAJOR}, 2, {"pgas", "mpi-p2p"}, 4096, 512, 1500},
    {0xfedcba9876543210, {{0, 0}, PENNA_ROW_MAJOR}, 1, {"nccl-pipelined"}, 0, 1L << 34, 7},
}};

class Cache : public testing::Test
{
protected:
    const Folder folder;
    const std::string version_1 = read_file(PENNA_SOURCE_DIR "/tests/data/tuning-1.txt");
    std::string path = folder / "tuning";
    std::string warnings;

    bool holds(const entry &expected)
    {
        entry found = {expected.key};
        bool has = false;

        warnings = warnings_of([&] { has = cache_find(path.c_str(), &found); });
        EXPECT_TRUE(!has || memcmp(&found, &expected, sizeof found) == 0) << read_file(path);
        return has;
    }

    void store(const entry &stored, const char *remark = "a workload")
    {
        warnings = warnings_of([&] { cache_store(path.c_str(), &stored, remark, 0.05); });
    }

    bool warned(const std::string &words) const { return warnings.find(words) != std::string::npos; }
    long files() const { return std::distance(std::filesystem::directory_iterator(folder / ""), {}); }
};

TEST_F(Cache, Version1IsWhatItWritesAndReads)
{
    path = folder / "new/folders/tuning";
    EXPECT_FALSE(holds(entries[0]));
    EXPECT_EQ(warnings, "");
    store(entries[0]);
    store(entries[1], "an FFT");
    EXPECT_EQ(read_file(path), version_1);
    EXPECT_TRUE(holds(entries[0]) && holds(entries[1]));
    EXPECT_EQ(warnings, "");
}

TEST_F(Cache, AnEditedFileReadsTheSame)
{
    const auto with = [&](const char *from, const char *to) {
        return std::regex_replace(version_1, std::regex(from), to);
    };

    for (const std::string &text :
         {with("\n", "\r\n"), with("\n", "\r"), with("\n", " \t\n\n  "), with(" ", " \t "), with(",", " , "),
          with(" #.*\n$", ""), with("fedcba", "FEDCBA"), "\xef\xbb\xbf" + version_1, "\n# mine\n" + version_1,
          version_1 + version_1}) {
        write_file(path, text);
        EXPECT_TRUE(holds(entries[0]) && holds(entries[1])) << text;
        EXPECT_EQ(warnings, "") << text;
        store(entries[0]);
        EXPECT_TRUE(holds(entries[0]) && holds(entries[1])) << text;
    }
}

TEST_F(Cache, RecipesAreKeptAndOneOutOfRangeIsDamage)
{
    entry tuned = entries[0];

    tuned.recipes[1] = 1023;
    store(tuned);
    EXPECT_TRUE(holds(tuned));
    const std::string text = read_file(path);
    EXPECT_NE(text.find(" pgas,mpi-p2p recipes 0,1023 heap "), std::string::npos) << text;
    for (const char *recipes : {"0,1024", "0,-1", "0,x", "1023", "0,1023,0", ""}) {
        write_file(path, std::regex_replace(text, std::regex("0,1023"), recipes));
        EXPECT_FALSE(holds(tuned)) << recipes;
        EXPECT_TRUE(warned("damaged at line 3")) << recipes;
    }
}

TEST_F(Cache, ANewChoiceReplacesTheOldAndKeepsTheRest)
{
    entry changed = entries[0];

    write_file(path, version_1 + "# a note\nwhat is this\n");
    EXPECT_TRUE(holds(entries[0]));
    EXPECT_TRUE(warned("damaged at line 6"));
    changed.heap_bytes = 1;
    store(changed);
    EXPECT_TRUE(holds(changed) && holds(entries[1]));
    EXPECT_EQ(warnings, "");
    EXPECT_NE(read_file(path).find("# a note\n# damaged: what is this\n"), std::string::npos);
    EXPECT_EQ(read_file(path).find("heap 4096"), std::string::npos);
}

TEST_F(Cache, AFileThatIsCutShortNeverGivesAnotherChoice)
{
    for (size_t bytes = 0; bytes < version_1.size(); bytes++) {
        write_file(path, version_1.substr(0, bytes));
        EXPECT_EQ(holds(entries[1]), bytes >= version_1.rfind(" #"));
    }
}

TEST_F(Cache, AForeignFileIsLeftAlone)
{
    for (const auto &[text, words] :
         {std::pair<std::string, const char *>("my thesis\n", "not a tuning cache"),
          {std::string("\0\1\2", 3), "not a tuning cache"},
          {"penna-tuning 2\n" + version_1, "version 2"}}) {
        write_file(path, text);
        EXPECT_FALSE(holds(entries[0]));
        EXPECT_TRUE(warned(words) && warned(path)) << warnings;
        store(entries[0]);
        EXPECT_EQ(read_file(path), text);
    }
}

TEST_F(Cache, WhatIsNoFileCostsAWarning)
{
    mkfifo((folder / "pipe").c_str(), 0600);
    write_file(folder / "file", "");
    for (const std::string &place : {folder / "pipe", folder / "", folder / "file/below"}) {
        path = place;
        EXPECT_FALSE(holds(entries[0]));
        EXPECT_TRUE(warned("cannot be read")) << place;
        store(entries[0]);
    }
    EXPECT_EQ(files(), 2);
    EXPECT_TRUE(std::filesystem::is_fifo(folder / "pipe"));
}

TEST_F(Cache, AReadOnlyFileIsReadAndNotWritten)
{
    store(entries[0]);
    chmod(path.c_str(), 0444);
    store(entries[1]);
    EXPECT_TRUE(warned("cannot be written: Permission denied")) << warnings;
    EXPECT_TRUE(holds(entries[0]));
    EXPECT_FALSE(holds(entries[1]));
}

TEST_F(Cache, ALinkAndTheModeSurviveAWrite)
{
    write_file(folder / "shared", "");
    chmod((folder / "shared").c_str(), 0664);
    std::filesystem::create_symlink("shared", path);
    store(entries[0]);
    EXPECT_TRUE(std::filesystem::is_symlink(path) && holds(entries[0]));
    EXPECT_EQ(std::filesystem::status(path).permissions(), std::filesystem::perms(0664));
}

TEST_F(Cache, WritersAtTheSameTimeLoseNothing)
{
    std::vector<entry> many(24, entries[0]);
    std::vector<std::thread> writers;

    for (size_t i = 0; i < many.size(); i++) {
        many[i].key = i;
        writers.emplace_back(
            [&, i] { cache_store(path.c_str(), &many[i], "", 60); }); // each opens the file itself
    }
    for (std::thread &writer : writers)
        writer.join();
    for (const entry &one : many)
        EXPECT_TRUE(holds(one) && warnings.empty()) << one.key;
    EXPECT_EQ(files(), 1);
}

TEST_F(Cache, ALockThatIsNeverLetGoCostsAWarning)
{
    store(entries[0]);
    FILE *holder = fopen(path.c_str(), "r");
    flock(fileno(holder), LOCK_EX);
    EXPECT_TRUE(holds(entries[0]));
    store(entries[1]);
    EXPECT_TRUE(warned("holds its lock"));
    fclose(holder);
}

TEST_F(Cache, ItsPlaceFollowsTheUsersCacheFolder)
{
    const Setting home("HOME", "/home/u");
    std::array<char, PATH_MAX> place{};

    for (const auto &[variable, setting, expected] : {std::tuple("", "auto", "/home/u/.cache/penna/tuning"),
                                                      {"/fast", "auto", "/fast/penna/tuning"},
                                                      {"/fast", "ON", "/fast/penna/tuning"},
                                                      {"/fast", "1", "/fast/penna/tuning"},
                                                      {"/fast", "yes", "/fast/penna/tuning"},
                                                      {"/fast", "./on", "./on"},
                                                      {"/fast", "~/tune", "/home/u/tune"},
                                                      {"/fast", "~tune", "~tune"},
                                                      {"/fast", "Mine", "Mine"}}) {
        const Setting caches("XDG_CACHE_HOME", variable);

        EXPECT_TRUE(cache_locate(setting, "tuning", place.data()));
        EXPECT_STREQ(place.data(), expected);
    }
    EXPECT_FALSE(cache_locate("OFF", "tuning", place.data()));
}

} // namespace
