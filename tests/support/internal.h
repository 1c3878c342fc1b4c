/* The library's own headers, for the tests that look inside it. */
#pragma once

#include <penna.h>

extern "C" {
#include "decomp/context/context.h"
#include "decomp/copy/engine.h"
#include "decomp/geometry/pieces.h"
#include "pgas/rma/rma.h"
}
