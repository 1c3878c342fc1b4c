/* Makes libfabric's tcp provider pass for one of an adapter's. It demands the modes that it is given and
 * fails the test where one is not honoured, has a short queue, and sends writes and reads in any order. */
#pragma once

#include <cstddef>
#include <cstdint>

struct StrictProvider {
    const char *name = "cxi";
    const char *driver = ""; // the folder in /sys that is made to exist
    int mr_mode = 0;         // FI_MR_LOCAL and FI_MR_HMEM are taken to be set in any case
    size_t max_msg = 1 << 30;
    bool has_atomics = true;
    bool has_hmem = false;
    bool needs_cuda_calls = false;
    bool fails_a_write = false; // the next

    long reordered = 0;
    int registered_gpu = -1; // of the last region of FI_HMEM_CUDA

    /** Serves the contexts that are made while it lives, which must not outlive it. libfabric is loaded. */
    StrictProvider();
    StrictProvider(const StrictProvider &) = delete;
    ~StrictProvider();
};
