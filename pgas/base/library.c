#include "pgas/base/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static penna_status load(struct pgas_library *library)
{
    void *handle = dlopen(library->file, RTLD_NOW | RTLD_LOCAL);
    bool whole = handle != NULL;

    for (size_t i = 0; whole && library->names[i]; i++) {
        const bool optional = *library->names[i] == '?';
        void *address = dlsym(handle, library->names[i] + optional);

        whole = address || optional;
        memcpy((char *)library->calls + i * sizeof address, &address, sizeof address);
    }
    library->loaded = whole;
    return whole ? PENNA_OK : PGAS_FAIL(PENNA_UNSUPPORTED, "%s", dlerror());
}

penna_status pgas_library_load(struct pgas_library *library)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&lock);
    const penna_status status = library->loaded ? PENNA_OK : load(library);
    pthread_mutex_unlock(&lock);
    return status;
}
