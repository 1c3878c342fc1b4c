/* Warnings that a plan is slower than the machine allows. All ranks call these alike, and rank 0 gives each
 * cause once for the context. */
#ifndef DECOMP_BACKENDS_FALLBACK_H
#define DECOMP_BACKENDS_FALLBACK_H

#include "decomp/backends/order.h"

/** The bits of a platform's `warned`. The first few are the drawbacks. */
enum {
    WARNED_OF_HOST_MEMORY = DRAWBACK_TCP + 1,
    WARNED_OF_FFT_LIBRARY,
    WARNED_OF_UNFUSED_STEP,
    WARNED_OF_KERNEL_LAYOUT,
    WARNED_OF_FAILURE /* and on, one for each backend */
};

/** Notes the @p cause, and says whether this rank is to warn of it now. */
bool fallback_should_warn(struct platform *platform, int cause);

/** The cause and the remedy, as this thread's message. False for a @p drawback that is nobody's fault. */
bool fallback_describe(const struct platform *platform, enum drawback drawback);

/** Warns of any @p drawback of @p backend. The plan has @p taken another, or that one, or none yet. */
void fallback_warn_of_drawback(struct platform *platform, const struct backend *backend,
                               enum drawback drawback, const struct backend *taken);

/** Likewise, of its failure with that @p error. */
void fallback_warn_of_failure(struct platform *platform, const struct backend *backend,
                              const struct pgas_error *error, const struct backend *taken);

#endif
