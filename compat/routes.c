#include "compat/routes.h"

#include "compat/handle.h"

/** Whether every rank maps the others that differ from it only along that @p side of the process grid. */
static bool side_is_mapped(const struct cudecompHandle *handle, const cudecompGridDescConfig_t *config,
                           int side)
{
    for (int rank = 0; rank < handle->group.size; rank++) {
        int32_t position[2];

        compat_position(config, rank, position);
        position[side] = 0;
        if (handle->first_mapped[rank] != handle->first_mapped[compat_rank_at(config, position)])
            return false;
    }
    return true;
}

struct routes compat_routes(const struct cudecompHandle *handle, const cudecompGridDescConfig_t *config,
                            const struct backend *named)
{
    struct routes routes;

    for (int side = 0; side <= NO_SIDE; side++) {
        const bool direct =
            !handle->settings.literal_names && (side == NO_SIDE || side_is_mapped(handle, config, side));

        routes.backends[side] = direct ? DIRECT_BACKEND : named->penna;
    }
    return routes;
}
