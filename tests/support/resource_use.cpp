#include "tests/support/resource_use.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <unistd.h>

int64_t open_descriptors()
{
    return std::count_if(std::filesystem::directory_iterator("/proc/self/fd"), {}, [](const auto &entry) {
        std::error_code closed;

        return std::filesystem::read_symlink(entry, closed).string().find("penna-library") ==
               std::string::npos;
    });
}

int64_t heap_mappings()
{
    std::ifstream maps("/proc/self/maps");
    int64_t mappings = 0;

    for (std::string line; std::getline(maps, line);)
        mappings += line.find("penna-heap") != std::string::npos ? 1 : 0;
    return mappings;
}

int64_t resident_bytes()
{
    int64_t size = 0;
    int64_t resident = 0;

    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident * sysconf(_SC_PAGESIZE);
}
