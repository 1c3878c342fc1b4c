/* What kernels need of penna.h, which itself needs mpi.h. */
#pragma once

typedef int penna_status;
enum { PENNA_MAX_FIELDS = 128 };
