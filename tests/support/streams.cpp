/* What a solver does on its own stream. On the host there is none. */
#include "tests/support/fixture.h"

#include <cstring>

#if PENNA_HAVE_CUDA
#include "tests/support/graph.h"
#endif

void replay([[maybe_unused]] penna_stream stream, int times, const std::function<void(int)> &before,
            const std::function<void()> &work)
{
#if PENNA_HAVE_CUDA
    if (Fixture::only_enqueues()) {
        const Graph graph(stream, work);

        for (int turn = 0; turn < times; turn++) {
            before(turn);
            graph.launch();
        }
        return;
    }
#endif
    for (int turn = 0; turn < times; turn++) {
        before(turn);
        work();
    }
}

void copy_on([[maybe_unused]] penna_stream stream, void *to, const void *from, size_t bytes)
{
#if PENNA_HAVE_CUDA
    if (Fixture::on_gpu())
        return OK(pgas_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStream_t(stream)),
                            "cudaMemcpyAsync"));
#endif
    std::memcpy(to, from, bytes);
}
