/* The library's own headers, for the tests that look inside it. */
#pragma once

#include <penna.h>

extern "C" {
#include "autotune/cache.h"
#include "autotune/search.h"
#include "decomp/backends/mpi/device_pointers.h"
#include "decomp/context/context.h"
#include "decomp/copy/engine.h"
#include "decomp/geometry/default_grid.h"
#include "decomp/geometry/pieces.h"
#include "decomp/io/store.h"
#include "pgas/rma/rma.h"
}
