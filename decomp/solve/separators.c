#include "decomp/solve/separators.h"

#include "pgas/base/sparse.h"

#include <stdlib.h>

/** A link's first move has the ends of a box of lines, and of some segments. Copies their couplings to
 *  @p packed or, if it @p unpacks, from there. Returns how many they are. */
static int64_t copy_couplings(const struct line_solver *solver, const struct move_list *moves, bool unpacks,
                              const struct coupling *from, struct coupling *to)
{
    if (moves->count == 0)
        return 0;

    const int *axes = solver->axes;
    const struct view *view = unpacks ? &moves->moves->to : &moves->moves->from;
    const int64_t *extent = moves->moves->extent;
    const int64_t lines = view->stride[axes[LINE_ROW]];
    const int64_t first = view->offset / lines / 2 * lines + view->offset % lines;
    int64_t count = 0;

    for (int64_t segment = 0; segment < extent[axes[LINE_ROW]] / 2; segment++) {
        for (int64_t slow = 0; slow < extent[axes[LINE_SLOW]]; slow++) {
            for (int64_t fast = 0; fast < extent[axes[LINE_FAST]]; fast++, count++) {
                const int64_t at = first + fast + slow * view->stride[axes[LINE_SLOW]] + segment * lines;

                to[unpacks ? at : count] = from[unpacks ? count : at];
            }
        }
    }
    return count;
}

/** Collective. Sends the couplings where the ends will go. @p joined has room for them twice. */
static penna_status trade(const struct line_solver *solver, struct pgas_group *group,
                          const struct coupling couplings[], struct coupling joined[], penna_status status)
{
    const struct traffic *traffic = &solver->jobs[0]->exchange.traffic;
    const struct line_table *table = &solver->table;
    const size_t own = (size_t)(table->extent[LINE_FAST] * table->extent[LINE_SLOW] * table->segments);
    struct coupling *packed = status == PENNA_OK ? pgas_calloc(own, sizeof *packed) : NULL;
    struct coupling *arrived = joined ? joined + table->joined_lines * table->all_segments : NULL;
    struct pgas_pieces sent = {0};
    struct pgas_pieces received = {0};

    status = status == PENNA_OK && !packed ? PENNA_NO_MEMORY : status;
    for (int i = 0; i < traffic->count && status == PENNA_OK; i++) {
        const struct link *link = &traffic->links[i];

        status = pgas_pieces_add(&sent, link->rank,
                                 copy_couplings(solver, &link->sends, false, couplings, packed + sent.items));
        if (status == PENNA_OK && link->receives.count > 0)
            status = pgas_pieces_add(&received, link->rank, cells_in(link->receives.moves->extent) / 2);
    }
    status =
        pgas_trade(group, status, &sent, &received, &(struct pgas_items){packed, arrived, sizeof *packed}, 1);
    for (int i = 0; i < traffic->count && status == PENNA_OK; i++)
        arrived += copy_couplings(solver, &traffic->links[i].receives, true, arrived, joined);
    pgas_free_traded(group, packed);
    free(sent.pieces);
    free(received.pieces);
    return status;
}

/** Eliminates all separators but the last, as join_part() does. @p couplings and @p join begin at the
 *  line's. */
static bool factorise_line(const struct line_solver *solver, const struct coupling couplings[],
                           bool is_singular, double join[])
{
    const int64_t lines = solver->table.joined_lines;
    const int64_t factor = solver->table.all_segments * lines;
    const int64_t last = factor - lines;
    double upper = 0;
    double border = -1;        /* the first row's lower is the last separator's factor */
    double relative_error = 0; /* of the pivot before */
    double border_error = 0;   /* relative too */
    for (int64_t at = 0; at <= last; at += lines) {
        const struct coupling *own = &couplings[at];
        const struct coupling *next = &couplings[at == last ? 0 : at + lines];
        const double to_next = own->upper * next->first_by_own;
        double terms[] = {own->upper * next->first_by_before, -own->lower * upper, 0};

        if (at == last) { /* whose neighbours both depend on it */
            for (int64_t back = last - 2 * lines; back >= 0; back -= lines)
                join[JOIN_BORDER * factor + back] -=
                    join[JOIN_UPPER * factor + back] * join[JOIN_BORDER * factor + back + lines];
            terms[1] = -own->lower * border;
            terms[2] = -to_next * (last > 0 ? join[JOIN_BORDER * factor] : -1);
        }

        const double pivot = own->diagonal + terms[0] + terms[1] + terms[2];
        const bool has_pivot = !(is_singular && at == last);
        const double before_error = at == last && solver->is_cyclic ? border_error : relative_error;
        const double error = own->diagonal_error + fabs(own->upper) * next->first_error +
                             fabs(terms[1]) * (before_error + 2 * own->relative_error) +
                             fabs(terms[2]) * (before_error + 2 * next->relative_error);
        if (has_pivot && is_zero_pivot(pivot, error, false))
            return false;

        const double inverse = has_pivot ? 1 / pivot : 0;
        border = flushed(((at == last - lines ? to_next : 0) - own->lower * border) * inverse);
        upper = to_next * inverse;
        relative_error = error * fabs(inverse);
        border_error += relative_error + own->relative_error;
        join[JOIN_NEXT * factor + at] = own->upper;
        join[JOIN_LOWER * factor + at] = own->lower;
        join[JOIN_INVERSE * factor + at] = inverse;
        join[JOIN_UPPER * factor + at] = at == last ? to_next : upper;
        join[JOIN_BORDER * factor + at] = border;
    }
    return true;
}

penna_status separators_factorise(const struct line_solver *solver, struct pgas_group *group,
                                  const struct coupling couplings[], bool is_singular, double join[],
                                  penna_status status)
{
    const struct line_table *table = &solver->table;
    const int *axes = solver->axes;
    const struct box *box = &solver->joined;
    struct coupling *joined =
        status == PENNA_OK
            ? pgas_calloc(2 * (size_t)(table->joined_lines * table->all_segments), sizeof *joined)
            : NULL;

    status =
        trade(solver, group, couplings, joined, status == PENNA_OK && !joined ? PENNA_NO_MEMORY : status);
    for (int64_t line = 0; line < table->joined_lines && status == PENNA_OK; line++)
        if (!factorise_line(solver, joined + line, is_singular && line == 0 && has_first_line(box, axes),
                            join + line))
            status =
                PGAS_FAIL(PENNA_INVALID_ARGUMENT, "the pivot is zero in the line at %c[%lld], %c[%lld]",
                          axis_name(axes[LINE_FAST]),
                          (long long)(box->start[axes[LINE_FAST]] + line % box->extent[axes[LINE_FAST]]),
                          axis_name(axes[LINE_SLOW]),
                          (long long)(box->start[axes[LINE_SLOW]] + line / box->extent[axes[LINE_FAST]]));
    pgas_free_traded(group, joined);
    return status;
}
