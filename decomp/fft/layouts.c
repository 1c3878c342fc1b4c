#include "decomp/fft/layouts.h"

#include <string.h>

/** The stage whose result first has the spectrum's order. */
static int reordering_stage(const struct fft_problem *problem, const struct stage_list *list)
{
    for (int i = list->count - 1; i >= 0; i--)
        if (list->stages[i].axes[problem->input->order[0]] || list->stages[i].axes[list->spectrum.order[0]])
            return problem->input->order[0] == list->spectrum.order[0] ? list->count - 1 : i;
    return list->count - 1;
}

static penna_status align_rows(struct layout *layout, size_t element)
{
    const int ranks = tiling_ranks(&layout->tiling);
    const int axis = layout->order[0];

    layout->paddings = pgas_calloc((size_t)ranks, sizeof *layout->paddings);
    for (int rank = 0; rank < ranks && layout->paddings; rank++) {
        const int64_t cells = tiling_box(&layout->tiling, rank).extent[axis];

        layout->paddings[rank][axis] = aligned_width(cells, element) - cells;
    }
    return layout->paddings ? PENNA_OK : PENNA_NO_MEMORY;
}

penna_status passes_lay_out(const struct fft_problem *problem, struct stage_list *list)
{
    const int reorders = reordering_stage(problem, list);
    penna_status status = PENNA_OK;

    for (int i = 0; i < 2 * list->count && status == PENNA_OK; i++) {
        struct stage *stage = &list->stages[i / 2];
        struct layout *layout = &stage->sides[i % 2];
        const bool is_end = i == 0 || i == 2 * list->count - 1;
        const bool is_real = i > 0 && list->stages[(i - 1) / 2].stays_real;

        layout->gaps = (struct gaps){0};
        memset(layout->padding, 0, sizeof layout->padding);
        memcpy(layout->order, i <= 2 * reorders ? problem->input->order : list->spectrum.order,
               sizeof layout->order);
        if (!is_end)
            status =
                align_rows(layout, (problem->single ? sizeof(float) : sizeof(double)) * (is_real ? 1 : 2));
    }
    return status;
}
