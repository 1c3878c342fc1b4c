#include "tests/support/resource_use.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <unistd.h>

static int64_t count_descriptors(bool with_sockets)
{
    return std::count_if(std::filesystem::directory_iterator("/proc/self/fd"), {}, [&](const auto &entry) {
        std::error_code closed;
        const std::string target = std::filesystem::read_symlink(entry, closed).string();

        return !closed && target.find("penna-library") == std::string::npos &&
               (with_sockets || target.rfind("socket:", 0) != 0);
    });
}

int64_t open_descriptors()
{
    return count_descriptors(true);
}

int64_t open_descriptors(const penna_context *context)
{
    const pgas_network &network = context->platform.team.network;
    int64_t count = count_descriptors(network.ops == nullptr);

    for (const pgas_peer *peer = network.peers; peer != nullptr; peer = peer->next)
        count++;
    return count;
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
