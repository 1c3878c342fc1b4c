#include "decomp/fft/fftw/calls.h"

#include "decomp/fft/fftw/private_copy.h"

#include <pthread.h>

struct fftw_calls fftw_calls;
struct fftwf_calls fftwf_calls;

static const char *const double_names[] = {CALLS_OF(PGAS_CALL_NAME, fftw) "fftw_version", NULL};
static const char *const single_names[] = {CALLS_OF(PGAS_CALL_NAME, fftwf) NULL};

static struct precision {
    const char *file;
    char copy[COPY_PATH_BYTES]; /* empty until it is made */
    struct pgas_library library;
} precisions[] = {
    {.file = FFTW_DOUBLE_FILE, .library = {.names = double_names, .calls = &fftw_calls}},
    {.file = FFTW_SINGLE_FILE, .library = {.names = single_names, .calls = &fftwf_calls}},
};

static penna_status load(struct precision *precision)
{
    precision->library.file = precision->copy;
    if ((*precision->copy || private_copy_make(precision->file, precision->copy) == PENNA_OK) &&
        pgas_library_load(&precision->library) == PENNA_OK)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_UNSUPPORTED, "FFTW cannot be loaded from %s: %s", precision->file, pgas_message());
}

penna_status calls_load(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    penna_status status = PENNA_OK;

    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < sizeof precisions / sizeof *precisions && status == PENNA_OK; i++)
        status = load(&precisions[i]);
    pthread_mutex_unlock(&lock);
    return status;
}
