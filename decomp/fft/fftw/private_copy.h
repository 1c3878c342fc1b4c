/* Makes a copy of a shared library that, once loaded, shares no function or variable with the solver's.
 *
 * The file is copied to a memfd, so that the loader takes it for another library, and there its DT_SONAME
 * entry becomes DT_SYMBOLIC. With no soname, the copy is never given to a solver that asks for the library.
 * With DT_SYMBOLIC, its references to its own symbols bind to itself, whoever else defines them.
 *
 * It still uses the process's C library. dlmopen() would load a second one, which does not see the first
 * one's threads start, fork or end. RTLD_DEEPBIND would bypass an interposed malloc, and the address
 * sanitizer refuses it. */
#ifndef DECOMP_FFT_FFTW_PRIVATE_COPY_H
#define DECOMP_FFT_FFTW_PRIVATE_COPY_H

#include "pgas/base/status.h"

enum { COPY_PATH_BYTES = 64 };

/** Sets @p copy_path, for dlopen() with RTLD_LOCAL, only if it succeeds. The loader knows a library by its
 *  path, so the copy's descriptor stays open until the process ends, and no other file gets its number. */
penna_status private_copy_make(const char *path, char copy_path[COPY_PATH_BYTES]);

#endif
