#include "tests/support/fixture.h"

#include "tests/support/emulation.h"

extern "C" {
#include "decomp/fft/engine.h"
}

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <unistd.h>
#include <utility>

void require_ok(penna_status status, const char *call)
{
    if (status != PENNA_OK)
        throw std::runtime_error(std::string(call) + ": " + penna_status_name(status) + ": " +
                                 penna_error_message());
}

testing::AssertionResult fails_with(penna_status found, penna_status expected, const std::string &words)
{
    const std::string message = found == PENNA_OK ? "" : penna_error_message();

    if (found == expected && message.find(words) != std::string::npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "got " << penna_status_name(found) << " \"" << message << "\", not "
                                       << penna_status_name(expected) << " with \"" << words << '"';
}

testing::AssertionResult all_fail_with(penna_status found, penna_status expected, const std::string &words)
{
    std::array<char, PGAS_MESSAGE_BYTES> first{};

    std::snprintf(first.data(), first.size(), "%s", penna_error_message());
    MPI_Bcast(first.data(), first.size(), MPI_CHAR, 0, MPI_COMM_WORLD);
    if (found != PENNA_OK && std::string(first.data()) != penna_error_message())
        return testing::AssertionFailure()
               << "rank 0 has \"" << first.data() << "\", not \"" << penna_error_message() << '"';
    return fails_with(found, expected, words);
}

Setting::Setting(const char *name, const std::string &value) : name(name)
{
    if (const char *old = std::getenv(name))
        before = old;
    setenv(name, value.c_str(), 1);
}

Setting::~Setting()
{
    if (before)
        setenv(name, before->c_str(), 1);
    else
        unsetenv(name);
}

Folder::Folder() : path(testing::TempDir() + "penna-XXXXXX")
{
    if (mkdtemp(path.data()) == nullptr)
        throw std::runtime_error("cannot make " + path);
}

Folder::~Folder()
{
    std::error_code ignored;

    std::filesystem::remove_all(path, ignored);
}

std::string read_file(const std::string &path)
{
    std::ifstream file(path, std::ios::binary);

    return {std::istreambuf_iterator<char>(file), {}};
}

void write_file(const std::string &path, const std::string &text)
{
    std::ofstream(path, std::ios::binary) << text;
}

std::string warnings_of(const std::function<void()> &work)
{
    testing::internal::CaptureStderr();
    try {
        work();
    } catch (...) {
        testing::internal::GetCapturedStderr();
        throw;
    }
    return testing::internal::GetCapturedStderr();
}

std::vector<Target> every_backend(int memory)
{
    const pgas_transport *transport = memory_spaces[memory].transport;
    std::vector<Target> targets;

    for (const backend *const *row = backends; *row != nullptr; row++)
        if ((*row)->space == nullptr || (transport != nullptr && (*row)->space == transport->space))
            targets.push_back({memory, (*row)->name});
    return targets;
}

std::string target_name(const testing::TestParamInfo<Target> &info)
{
    std::string name = info.param.backend;

    std::replace(name.begin(), name.end(), '-', '_');
    return name;
}

void PrintTo(const Target &target, std::ostream *out)
{
    *out << target.backend;
}

Array::Array(const Fixture &fixture, Kind kind, size_t bytes, size_t misalignment)
    : fixture(fixture), kind(kind), bytes(bytes), front(guard + misalignment)
{
    void *made = nullptr;
    pgas_block *block = nullptr;

    if (kind == Kind::heap)
        OK(penna_alloc(fixture.context, front + bytes + guard, &made));
    else if (kind == Kind::reachable)
        OK(pgas_heap_allocate_for_network(&fixture.context->platform.team.heap, PENNA_OK,
                                          front + bytes + guard, &block));
    else
        OK(fixture.space->allocate(PGAS_IN_SPACE, front + bytes + guard, &made));
    memory = block != nullptr ? block->memory : static_cast<char *>(made);
    if (kind == Kind::registered)
        OK(penna_register(fixture.context, data(), bytes));
    write({});
}

Array::Array(Array &&other) noexcept
    : fixture(other.fixture), kind(other.kind), bytes(other.bytes), front(other.front),
      memory(std::exchange(other.memory, nullptr))
{
}

Array::~Array()
{
    if (memory == nullptr)
        return;
    if (kind == Kind::reachable) {
        pgas_heap *heap = &fixture.context->platform.team.heap;

        if (context_quiesce(fixture.context) == PENNA_OK)
            pgas_heap_free(heap, pgas_heap_find(heap, memory));
        return;
    }

    /* A failed context refuses these, and releases everything when it is destroyed. */
    const penna_status expected = penna_context_status(fixture.context);
    if (kind != Kind::plain) {
        EXPECT_EQ((kind == Kind::heap ? penna_free(fixture.context, memory)
                                      : penna_unregister(fixture.context, data())),
                  expected)
            << penna_error_message();
    }
    if (kind != Kind::heap)
        fixture.space->release(PGAS_IN_SPACE, memory);
}

void Array::write(const Bytes &values) const
{
    Bytes all(front + bytes + guard, poison);

    std::copy(values.begin(), values.end(), all.begin() + ptrdiff_t(front));
    OK(fixture.space->wait_for_device());
    OK(pgas_transfer(&fixture.device, memory, all.data(), all.size()));
}

Bytes Array::read() const
{
    Bytes all(front + bytes + guard);

    OK(fixture.space->wait_for_device());
    OK(pgas_transfer(&fixture.device, all.data(), memory, all.size()));
    const auto first = all.begin() + ptrdiff_t(front);
    const auto last = first + ptrdiff_t(bytes);
    EXPECT_EQ(size_t(std::count(all.begin(), first, poison) + std::count(last, all.end(), poison)),
              front + guard)
        << "a guard was written";
    return {first, last};
}

std::vector<void *> pointers(const std::vector<Array> &arrays)
{
    std::vector<void *> result(arrays.size());

    std::transform(arrays.begin(), arrays.end(), result.begin(),
                   [](const Array &array) { return array.data(); });
    return result;
}

/** With TEST_EMULATE, any case on the host runs the GPU's compiled kernels. */
static void emulate_if_asked(penna_context *context)
{
    if (!Fixture::on_gpu() && std::getenv("TEST_EMULATE") != nullptr)
        emulate_kernels(context, true);
}

void Fixture::SetUp()
{
    auto options = sized<penna_context_options>();

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    options.memory = GetParam().memory;
    const penna_status status = penna_context_create(MPI_COMM_WORLD, &options, &context);
    if (status == PENNA_UNSUPPORTED && on_gpu() && std::getenv("TEST_NEEDS_GPU") == nullptr)
        GTEST_SKIP() << penna_error_message();
    OK(status);
    emulate_if_asked(context);
    space = context->platform.team.space;
    OK(space->open(&device));
    streams = {device.stream, device.transfer_stream};
    for (const backend *const *row = backends; *row != nullptr; row++)
        if (GetParam().backend == (*row)->name && (*row)->probe != nullptr &&
            (*row)->probe(&context->platform) != PENNA_OK)
            GTEST_SKIP() << penna_error_message();
}

void Fixture::TearDown()
{
    if (context != nullptr && penna_context_status(context) == PENNA_OK) {
        EXPECT_EQ(penna_context_synchronize(context, nullptr), PENNA_OK) << penna_error_message();
    }
    penna_context_destroy(context);
    if (space != nullptr)
        space->close(&device);
}

void Fixture::reopen(penna_context_options options, MPI_Comm comm)
{
    OK(penna_context_destroy(std::exchange(context, nullptr)));
    options.memory = GetParam().memory;
    OK(penna_context_create(comm, &options, &context));
    emulate_if_asked(context);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
}

Bytes Fixture::fetch(const void *memory, size_t bytes) const
{
    Bytes host(bytes);

    OK(pgas_transfer(&device, host.data(), memory, bytes));
    return host;
}

bool Fixture::has_fft_library() const
{
    const fft_engine *engine = context->platform.memory->fft;

    return engine->probe == nullptr || engine->probe() == PENNA_OK;
}

std::array<int32_t, 2> Fixture::squarest() const
{
    int rows = 1;

    for (int divisor = 1; divisor * divisor <= ranks; divisor++)
        rows = ranks % divisor == 0 ? divisor : rows;
    return {rows, ranks / rows};
}

penna_grid *Fixture::grid(Index dims, std::array<int32_t, 2> parts) const
{
    auto options = sized<penna_grid_options>();
    penna_grid *made = nullptr;

    std::copy(dims.begin(), dims.end(), options.dims);
    std::copy(parts.begin(), parts.end(), options.ranks);
    OK(penna_grid_create(context, &options, &made));
    return made;
}

penna_layout *Fixture::pencil(penna_grid *grid, int axis, penna_layout_options options)
{
    penna_layout *made = nullptr;

    OK(penna_layout_pencil(grid, axis, &options, &made));
    return made;
}

penna_plan_options Fixture::plan_options(int fields, bool in_place)
{
    auto options = sized<penna_plan_options>();

    options.backend = GetParam().backend.c_str();
    options.fields = fields;
    options.in_place = int32_t(in_place);
    return options;
}

penna_plan *Fixture::transpose(const penna_layout *from, const penna_layout *to, penna_type type,
                               penna_plan_options options)
{
    penna_plan *made = nullptr;

    OK(penna_plan_transpose(from, to, type, &options, &made));
    return made;
}

penna_fft_options Fixture::fft_options(int fields)
{
    auto options = sized<penna_fft_options>();

    options.backend = GetParam().backend.c_str();
    options.fields = fields;
    return options;
}

penna_halo_options Fixture::halo_options(int fields)
{
    auto options = sized<penna_halo_options>();

    options.backend = GetParam().backend.c_str();
    options.fields = fields;
    std::fill_n(options.periodic, 3, 1);
    return options;
}

penna_plan *Fixture::halo(const penna_layout *layout, penna_type type, const penna_halo_options &options)
{
    penna_plan *made = nullptr;

    OK(penna_plan_halo(layout, type, &options, &made));
    return made;
}

penna_context_info Fixture::context_info() const
{
    auto info = sized<penna_context_info>();

    OK(penna_context_query(context, &info));
    return info;
}

void Fixture::delay(int turn) const
{
    const unsigned mixed = unsigned(turn) * 2654435761U >> 16;

    if (int(mixed % unsigned(ranks)) == rank)
        usleep(mixed % 500);
}

penna_layout_info info_of(const penna_layout *layout, int rank)
{
    auto info = sized<penna_layout_info>();

    OK(penna_layout_query(layout, rank, &info));
    return info;
}

penna_plan_info info_of(const penna_plan *plan)
{
    auto info = sized<penna_plan_info>();

    OK(penna_plan_query(plan, &info));
    return info;
}

int case_count(int usual)
{
    const char *given = std::getenv("TEST_CASES");

    if (given != nullptr)
        return std::stoi(given);
    return std::getenv("TEST_FEWER") != nullptr ? std::max(usual / 5, std::min(usual, 5)) : usual;
}
