#include "tests/support/fixture.h"

namespace
{

penna_status read_with(const char *name, const char *value, library_settings *settings)
{
    const Setting setting(name, value);

    return settings_read(settings);
}

TEST(Settings, SizesReadAsPeopleTypeThem)
{
    const std::vector<std::pair<const char *, int64_t>> sizes = {
        {"512M", 512 << 20}, {"1.5GiB", 3 << 29}, {"2g", 1LL << 31},   {" 64 kB ", 65536},
        {"1000", 1000},      {"7b", 7},           {"None", 0},         {"1T", 1LL << 40},
        {"off", 0},          {"unlimited", 0},    {"2e9", 2000000000},
    };
    library_settings settings{};

    for (const auto &[text, bytes] : sizes) {
        OK(read_with("PENNA_HEAP_LIMIT", text, &settings));
        EXPECT_EQ(settings.pgas.heap_limit, bytes) << text;
    }
}

TEST(Settings, TimesReadAsPeopleTypeThem)
{
    const std::vector<std::pair<const char *, double>> times = {
        {"5min", 300},       {"5 Minutes", 300}, {"10m", 600},     {"1h", 3600},
        {"1.5 hours", 5400}, {"1e3", 1000},      {"2.5E+2s", 250}, {"5e-1", 0.5},
        {"500ms", 0.5},      {"30 sec", 30},     {"1d", 86400},    {"never", 0},
    };
    library_settings settings{};

    for (const auto &[text, seconds] : times) {
        OK(read_with("PENNA_TIMEOUT", text, &settings));
        EXPECT_DOUBLE_EQ(settings.pgas.timeout, seconds) << text;
    }
}

TEST(Settings, TheDeadlineCanBeTurnedOff)
{
    library_settings settings{};

    OK(read_with("PENNA_TIMEOUT", "2.5s", &settings));
    EXPECT_EQ(settings.pgas.timeout, 2.5);
    OK(read_with("PENNA_TIMEOUT", "OFF", &settings));
    EXPECT_EQ(settings.pgas.timeout, 0);
    OK(read_with("PENNA_TIMEOUT", "", &settings));
    EXPECT_EQ(settings.pgas.timeout, 600);
}

TEST(Settings, TheTimerAndTheRetriesOfVerbsFitTheirFields)
{
    library_settings settings{};

    OK(read_with("PENNA_ACK_TIMEOUT", "31", &settings));
    EXPECT_EQ(settings.pgas.ack_timeout, 31);
    EXPECT_EQ(settings.pgas.retry_count, 7);
    for (const char *text : {"32", "30s", "auto"})
        EXPECT_FAILS(read_with("PENNA_ACK_TIMEOUT", text, &settings), PENNA_INVALID_ARGUMENT, "from 0 to 31");
    EXPECT_FAILS(read_with("PENNA_RETRY_COUNT", "8", &settings), PENNA_INVALID_ARGUMENT, "from 0 to 7");
}

TEST(Settings, ARangeHasOneEndOrTwo)
{
    library_settings settings{};

    for (const auto &[text, least, most] :
         {std::tuple("4", 4, 4), {"2-8", 2, 8}, {"2 , 8", 2, 8}, {"Any", 0, 0}}) {
        OK(read_with("PENNA_TUNE_ROWS", text, &settings));
        EXPECT_EQ(settings.tune_rows.least, least) << text;
        EXPECT_EQ(settings.tune_rows.most, most) << text;
    }
}

TEST(Settings, APathKeepsItsCase)
{
    const std::string path = "/Scratch/My Run/" + std::string(500, 'A');
    library_settings settings{};

    OK(read_with("PENNA_TUNE_CACHE", path.c_str(), &settings));
    EXPECT_EQ(settings.tune_cache, path);
}

TEST(Settings, AMalformedValueIsNamed)
{
    const std::vector<std::pair<const char *, const char *>> wrong = {
        {"PENNA_HEAP_LIMIT", "12Q"},    {"PENNA_HEAP_LIMIT", "-1"},     {"PENNA_HEAP_LIMIT", "1..2"},
        {"PENNA_HEAP_LIMIT", "G"},      {"PENNA_HEAP_LIMIT", "0"},      {"PENNA_HEAP_LIMIT", "99999999999T"},
        {"PENNA_TIMEOUT", "soon"},      {"PENNA_TIMEOUT", "5 weeks"},   {"PENNA_TIMEOUT", "1e"},
        {"PENNA_TIMEOUT", "1e999"},     {"PENNA_NODE_SIZE", "5e-1"},    {"PENNA_NODE_SIZE", "0"},
        {"PENNA_NODE_SIZE", "1.5"},     {"PENNA_CHECK_CALLS", "maybe"}, {"PENNA_PROFILE", "xml"},
        {"PENNA_TUNE_ROWS", "8-2"},     {"PENNA_TUNE_ROWS", "0"},       {"PENNA_TUNE_ROWS", "2-"},
        {"PENNA_TUNE_COLUMNS", "1.5"},  {"PENNA_TUNE_CACHE", " "},      {"PENNA_SERVICE_LEVEL", "16"},
        {"PENNA_TRAFFIC_CLASS", "256"},
    };
    library_settings settings{};

    for (const auto &[name, text] : wrong)
        EXPECT_FAILS(read_with(name, text, &settings), PENNA_INVALID_ARGUMENT,
                     std::string(name) + " is \"" + text);
}

TEST(Settings, AnUnknownOneGetsTheNearestName)
{
    const Setting typo("PENNA_TIME_OUT", "5");
    const Setting prefix("PENNA_ROOT", "/opt/penna");

    EXPECT_EQ(warnings_of(settings_warn_of_unknown),
              "penna: warning: PENNA_TIME_OUT is not a setting; the nearest is PENNA_TIMEOUT\n");
}

TEST(Settings, TheManualListsEachWithItsDefault)
{
    const std::string manual = read_file(PENNA_SOURCE_DIR "/docs/settings.md");

    for (const pgas_setting &setting : setting_list)
        EXPECT_NE(manual.find(std::string("| `") + setting.name + "` | `" + setting.fallback + "` |"),
                  std::string::npos)
            << setting.name;
}

} // namespace
