/* What the example solvers need besides Penna: a command line, and loops that run on a GPU or on the CPU. */
#pragma once

#include <penna.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

constexpr double pi = 3.14159265358979323846;

inline void check(penna_status status)
{
    if (status != PENNA_OK) {
        std::fprintf(stderr, "%s\n", penna_error_message());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

inline bool is_first_rank()
{
    int rank = 0;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank == 0;
}

/** Collective. Ends the program for a reason that all ranks share. */
[[noreturn]] inline void quit(int code, const std::string &message)
{
    if (is_first_rank())
        std::fprintf(code == 0 ? stdout : stderr, "%s\n", message.c_str());
    MPI_Finalize();
    std::exit(code);
}

/** Options of the form `--name value`, or a bare `--name` if its default is `absent`. */
class Options
{
public:
    static constexpr const char *absent = "(absent)";

    Options(int argc, char **argv, std::map<std::string, std::string> defaults) : values(std::move(defaults))
    {
        std::string usage = std::string("usage: ") + argv[0];

        for (const auto &[name, value] : values)
            usage += " [" + name + (value == absent ? "" : value.empty() ? " FILE" : " " + value) + "]";
        for (int i = 1; i < argc; i++) {
            const std::string name = argv[i];
            const bool is_bare = values.count(name) != 0 && (values[name] == absent || values[name] == name);

            if (name == "--help")
                quit(0, usage);
            if (values.count(name) == 0 || (!is_bare && i + 1 == argc))
                quit(2, std::string(argv[i]) + " is not an option with a value\n" + usage);
            values[name] = is_bare ? name : argv[++i];
        }
    }

    bool has(const char *name) const { return values.at(name) != absent; }

    const std::string &text(const char *name) const { return values.at(name); }

    const std::string &choice(const char *name, std::initializer_list<const char *> choices) const
    {
        std::string message = std::string(name) + " is \"" + values.at(name) + "\", and must be one of:";

        for (const char *choice : choices) {
            if (values.at(name) == choice)
                return values.at(name);
            message.append(" ").append(choice);
        }
        quit(2, message);
    }

    double number(const char *name, double least, double most, bool whole = false) const
    {
        const char *text = values.at(name).c_str();
        char *end = nullptr;
        const double value = std::strtod(text, &end);
        char range[80];

        std::snprintf(range, sizeof range, "%snumber from %g to %g", whole ? "whole " : "", least, most);
        if (end == text || *end != '\0' || !(value >= least && value <= most) ||
            (whole && value != std::floor(value)))
            quit(2, std::string(name) + " is \"" + text + "\", and must be a " + range);
        return value;
    }

private:
    std::map<std::string, std::string> values;
};

#ifdef __CUDACC__
inline void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

template <typename Body>
__global__ void loop_kernel(int64_t count, Body body)
{
    if (const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; i < count)
        body(i);
}
#endif

// NOLINTBEGIN(readability-convert-member-functions-to-static,readability-make-member-function-const): not
// with CUDA

/** The processor that a rank computes on, and its Penna context. */
class Machine
{
public:
    penna_context *context = nullptr;
    penna_stream stream = nullptr;
    bool gpu = false;

    /** @p memory is auto, host or cuda. The ranks of a node share out its GPUs. */
    explicit Machine(const std::string &memory)
    {
        int found = memory != "host" && take_gpu() ? 1 : 0;
        MPI_Allreduce(MPI_IN_PLACE, &found, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
        gpu = found != 0 || memory == "cuda";

        const penna_context_options options = {sizeof options, gpu ? PENNA_MEMORY_CUDA : PENNA_MEMORY_HOST, 0,
                                               0, 0};
        if (penna_context_create(MPI_COMM_WORLD, &options, &context) != PENNA_OK)
            quit(1, penna_error_message());
    }

    /** Collective. Ends the program if a call on a file has failed. Destroying the context tidies the file
     * away. */
    void check_file(penna_status status) const
    {
        const std::string message = penna_error_message();

        if (status == PENNA_OK)
            return;
        check(penna_context_destroy(context));
        quit(1, message);
    }

    /** Collective. The context frees it. */
    template <typename T>
    T *allocate(int64_t count) const
    {
        void *array = nullptr;

        check(penna_alloc(context, size_t(count) * sizeof(T), &array));
        return static_cast<T *>(array);
    }

    /** Collective. A copy of @p values, likewise. */
    template <typename T>
    T *upload(const std::vector<T> &values) const
    {
        T *array = allocate<T>(int64_t(values.size()));

        copy(array, values.data(), values.size() * sizeof(T));
        return array;
    }

    /** Calls `body(i)` for i from 0 up to @p count, in the order of the stream. */
    template <typename Body>
    void loop(int64_t count, Body body) const
    {
#ifdef __CUDACC__
        if (gpu && count > 0) {
            loop_kernel<<<unsigned((count + 255) / 256), 256, 0, cudaStream_t(stream)>>>(count, body);
            return check(cudaGetLastError());
        }
#endif
        for (int64_t i = 0; i < count; i++)
            body(i);
    }

    /** Copies to or from the host, after the work on the stream. */
    void copy(void *to, const void *from, size_t bytes) const
    {
#ifdef __CUDACC__
        if (gpu) {
            check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStream_t(stream)));
            return check(cudaStreamSynchronize(cudaStream_t(stream)));
        }
#endif
        if (bytes > 0)
            std::memcpy(to, from, bytes);
    }

    /** Does @p work so many @p times. If it may be @p replayed, a GPU captures it once as a CUDA graph. */
    template <typename Work>
    void repeat(int64_t times, [[maybe_unused]] bool replayed, Work work) const
    {
#ifdef __CUDACC__
        if (gpu && replayed) {
            cudaGraph_t graph = nullptr;
            cudaGraphExec_t replay = nullptr;

            check(cudaStreamBeginCapture(cudaStream_t(stream), cudaStreamCaptureModeGlobal));
            work();
            check(cudaStreamEndCapture(cudaStream_t(stream), &graph));
            check(cudaGraphInstantiate(&replay, graph));
            for (int64_t i = 0; i < times; i++)
                check(cudaGraphLaunch(replay, cudaStream_t(stream)));
            check(cudaGraphExecDestroy(replay));
            return check(cudaGraphDestroy(graph));
        }
#endif
        for (int64_t i = 0; i < times; i++)
            work();
    }

private:
    bool take_gpu()
    {
#ifdef __CUDACC__
        MPI_Comm node = MPI_COMM_NULL;
        cudaStream_t created = nullptr;
        int place = 0;
        int devices = 0;

        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
        MPI_Comm_rank(node, &place);
        MPI_Comm_free(&node);
        if (cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0) {
            check(cudaSetDevice(place % devices));
            check(cudaStreamCreate(&created));
            stream = created;
        }
#endif
        return stream != nullptr;
    }
};

// NOLINTEND(readability-convert-member-functions-to-static,readability-make-member-function-const)
