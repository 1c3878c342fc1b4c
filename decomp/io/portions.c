/* The whole array is cut into *portions*, each a run of the file or a set of whole chunks. A *keeper* is a
 * rank that reads or writes a share of them, one in each round, from a dense buffer on the host. The owners
 * of a portion's cells send it their *pieces*, or are sent them. The ranks agree in each round, so no wait is
 * longer than one portion takes.
 *
 * MPI-IO's collective calls would do this gathering too, but Open MPI's report success after a write that
 * failed. */
#include "decomp/io/portions.h"

#include <stdlib.h>

enum {
    SHARED_BYTES = 8 << 20, /* in a portion, where all ranks may be keepers */
    LONE_BYTES = 2 << 20,   /* otherwise: it stays in cache between being gathered and being written */
    PIECES_BYTES = 56 << 20,
    LARGEST_CHUNK = 1 << 28 /* cells; MPI counts in int */
};

static const int natural[3] = {0, 1, 2};

/** A box, and the dense buffer that it is in, or that holds just it. */
struct parcel {
    struct box box;
    struct box held;
    char *cells;
    bool in_array; /* it lies in the caller's array as it would in a buffer, and so needs no copy */
    int rank;
};

struct mover {
    penna_file *file;
    const struct field *field;
    struct platform *platform;
    size_t element;
    struct array array;

    int64_t shape[3]; /* of a portion */
    int64_t counts[3];
    int keepers; /* the first so many ranks */
    int64_t rounds;

    char *portion_buffer;
    char *pieces_buffer;
    struct parcel *pieces; /* this rank's, in the round in hand */
    int piece_count;
    MPI_Datatype cell;
    MPI_Request *requests;
};

void portion_grow(int64_t shape[3], const int64_t extent[3], size_t element, int64_t bytes)
{
    for (int axis = 0; axis < 3; axis++)
        shape[axis] = max64(1, min64(shape[axis], extent[axis]));
    for (int axis = 0; axis < 3; axis++) {
        const int64_t times = max64(1, bytes / (cells_in(shape) * (int64_t)element));

        shape[axis] = max64(1, min64(extent[axis], shape[axis] * times));
        if (shape[axis] < extent[axis])
            break;
    }
}

/** Empty if the keeper has none. Each begins at another place in its share, so that they do not all want the
 * same rows of their planes, from the same ranks, at once. */
static struct box portion_of(const struct mover *mover, int keeper, int64_t round)
{
    const int64_t *dims = mover->field->layout->tiling.dims;
    int64_t index = keeper * mover->rounds + (round + keeper) % mover->rounds;
    struct box box = {0};

    if (keeper >= mover->keepers || index >= cells_in(mover->counts))
        return box;
    for (int axis = 0; axis < 3; index /= mover->counts[axis++]) {
        box.start[axis] = index % mover->counts[axis] * mover->shape[axis];
        box.extent[axis] = min64(mover->shape[axis], dims[axis] - box.start[axis]);
    }
    return box;
}

/** The copy of a piece between the array and its buffer, in the file's direction. */
static struct copy_box copy_of(const struct mover *mover, const struct parcel *piece)
{
    const struct array buffer = {.interior = piece->held, .view = dense_view(piece->held.extent, natural)};
    const struct move move = mover->file->writes ? move_of(&piece->box, &mover->array, &buffer)
                                                 : move_of(&piece->box, &buffer, &mover->array);

    return copy_box_of(&move, mover->element);
}

/** Lists this rank's pieces of a round, and counts the bytes that they take in their buffer. Its piece of its
 * own portion goes straight into that. */
static int64_t list_pieces(struct mover *mover, int64_t round)
{
    int64_t bytes = 0;

    mover->piece_count = 0;
    for (int keeper = 0; keeper < mover->keepers; keeper++) {
        const struct box portion = portion_of(mover, keeper, round);
        const bool own = keeper == mover->platform->group.rank;
        struct parcel piece = {.rank = keeper};

        if (!box_intersect(&portion, &mover->array.interior, &piece.box))
            continue;
        piece.held = own ? portion : piece.box;

        const struct copy_box copy = copy_of(mover, &piece);
        piece.in_array = !mover->platform->team.space->asynchronous &&
                         copy.run == cells_in(piece.held.extent) * (int64_t)mover->element;
        if (piece.in_array)
            piece.cells = mover->field->array + (mover->file->writes ? copy.from : copy.to).offset;
        else if (mover->pieces_buffer)
            piece.cells = own ? mover->portion_buffer : mover->pieces_buffer + bytes;
        bytes += own || piece.in_array ? 0 : round_up(copy_box_bytes(&copy), PGAS_ALIGNMENT);
        mover->pieces[mover->piece_count++] = piece;
    }
    return bytes;
}

static penna_status copy_piece(const struct mover *mover, const struct parcel *piece)
{
    const struct pgas_team *team = &mover->platform->team;
    const struct copy_box box = copy_of(mover, piece);
    void *const ends[] = {piece->cells, mover->field->array};
    const struct copy_run run = {.fields = 1,
                                 .from = &ends[mover->file->writes],
                                 .to = &ends[!mover->file->writes],
                                 .stream = team->device.set_up_stream};
    struct copy_list list = {0};
    penna_status status = copy_list_add_section(&list);

    if (status == PENNA_OK)
        status = copy_list_add(&list, &box);
    if (status == PENNA_OK)
        status = copy_list_compile(&list, mover->platform->copy, &team->device);
    if (status == PENNA_OK)
        status = copy_list_run(&list, &run);
    if (status == PENNA_OK)
        status = team->space->wait_for_stream(run.stream);
    copy_list_release(&list);
    return status;
}

static penna_status copy_pieces(const struct mover *mover, penna_status status)
{
    for (int i = 0; i < mover->piece_count && status == PENNA_OK; i++)
        if (!mover->pieces[i].in_array)
            status = copy_piece(mover, &mover->pieces[i]);
    return status;
}

static penna_status post(const struct mover *mover, const struct parcel *parcel, bool sends,
                         MPI_Request *request)
{
    MPI_Comm comm = mover->platform->group.comm;
    MPI_Datatype part = MPI_DATATYPE_NULL;
    int sizes[3][3];

    for (int axis = 0; axis < 3; axis++) {
        sizes[0][axis] = (int)parcel->held.extent[axis];
        sizes[1][axis] = (int)parcel->box.extent[axis];
        sizes[2][axis] = (int)(parcel->box.start[axis] - parcel->held.start[axis]);
    }
    int result =
        MPI_Type_create_subarray(3, sizes[0], sizes[1], sizes[2], MPI_ORDER_FORTRAN, mover->cell, &part);
    if (result == MPI_SUCCESS)
        result = MPI_Type_commit(&part);
    if (result == MPI_SUCCESS)
        result = sends ? MPI_Isend(parcel->cells, 1, part, parcel->rank, PGAS_TAG_SET_UP, comm, request)
                       : MPI_Irecv(parcel->cells, 1, part, parcel->rank, PGAS_TAG_SET_UP, comm, request);
    if (part != MPI_DATATYPE_NULL)
        MPI_Type_free(&part);
    return pgas_mpi(result, "sending a piece of a file");
}

/** Collective, after an agreement. Brings the pieces to their keepers, or takes them from there. */
static penna_status trade(const struct mover *mover, struct parcel portion, const struct rank_list *owners)
{
    struct pgas_group *group = &mover->platform->group;
    penna_status status = PENNA_OK;
    int count = 0;

    for (size_t i = 0; i < owners->count && status == PENNA_OK; i++) {
        const struct box theirs = tiling_box(&mover->field->layout->tiling, owners->ranks[i]);

        portion.rank = owners->ranks[i];
        if (portion.rank != group->rank && box_intersect(&portion.held, &theirs, &portion.box))
            status = post(mover, &portion, !mover->file->writes, &mover->requests[count++]);
    }
    for (int i = 0; i < mover->piece_count && status == PENNA_OK; i++)
        if (mover->pieces[i].rank != group->rank)
            status = post(mover, &mover->pieces[i], mover->file->writes, &mover->requests[count++]);
    return status == PENNA_OK ? pgas_complete(group, count, mover->requests) : status;
}

/** Collective. @p status is this rank's from the round before, and so is the result,
 *  unless it sets @p over. */
static penna_status move_round(struct mover *mover, int64_t round, penna_status status, bool *over)
{
    penna_file *file = mover->file;
    struct pgas_group *group = &mover->platform->group;
    struct parcel portion = {.held = portion_of(mover, group->rank, round), .cells = mover->portion_buffer};
    const bool keeps = !box_is_empty(&portion.held);
    struct rank_list owners = {0};

    list_pieces(mover, round);
    for (int i = 0; i < mover->piece_count; i++)
        portion.cells = mover->pieces[i].rank == group->rank ? mover->pieces[i].cells : portion.cells;
    if (status == PENNA_OK && keeps)
        status = tiling_find_owners(&mover->field->layout->tiling, &portion.held, &owners);
    if (status == PENNA_OK && file->writes && file->options.compression)
        status = file_make_room(file, 2 * cells_in(mover->shape) * (int64_t)mover->element);
    if (file->writes)
        status = copy_pieces(mover, status);
    else if (status == PENNA_OK && keeps)
        status = file->store->transfer(file->state, false, &portion.held, mover->field->type, portion.cells);

    status = pgas_agree(group, status);
    *over = status != PENNA_OK;
    if (status == PENNA_OK)
        status = trade(mover, portion, &owners);
    if (!file->writes)
        status = copy_pieces(mover, status);
    else if (status == PENNA_OK && keeps)
        status = file->store->transfer(file->state, true, &portion.held, mover->field->type, portion.cells);
    free(owners.ranks);
    return status;
}

/** Portions hold whole chunks where they can, so that none is unpacked twice. */
static void cut(struct mover *mover, const struct dataset *dataset)
{
    const bool by_chunk = cells_in(dataset->chunk) <= LARGEST_CHUNK;

    for (int axis = 0; axis < 3; axis++)
        mover->shape[axis] = by_chunk ? dataset->chunk[axis] : 1;
    portion_grow(mover->shape, dataset->dims, mover->element,
                 mover->file->shared ? SHARED_BYTES : LONE_BYTES);
    for (int axis = 0; axis < 3; axis++)
        mover->counts[axis] = divide_up(dataset->dims[axis], mover->shape[axis]);
}

/** Collective. Takes as many keepers as can be fed with no rank packing too much at once, and sets @p bytes
 * to the most that this one does. */
static penna_status choose_keepers(struct mover *mover, penna_status status, int64_t *bytes)
{
    const int64_t portions = cells_in(mover->counts);

    for (int64_t keepers = mover->file->shared ? min64(portions, mover->platform->group.size) : 1;;
         keepers /= 2) {
        mover->keepers = (int)keepers;
        mover->rounds = divide_up(portions, keepers);
        *bytes = 0;
        for (int64_t round = 0; round < mover->rounds && status == PENNA_OK; round++)
            *bytes = max64(*bytes, list_pieces(mover, round));

        int64_t most = *bytes;
        status = pgas_agree_on_largest(&mover->platform->group, status, &most, 1);
        if (status != PENNA_OK || keepers == 1 || most <= PIECES_BYTES)
            return status;
    }
}

/** Collective, though its result is this rank's. */
static penna_status prepare(struct mover *mover)
{
    const struct pgas_group *group = &mover->platform->group;
    const struct pgas_space *space = mover->platform->team.space;
    void *buffers[2] = {NULL, NULL};
    int64_t bytes = 0;

    mover->pieces = pgas_calloc(mover->file->shared ? (size_t)group->size : 1, sizeof *mover->pieces);
    mover->requests = pgas_calloc(mover->file->is_open ? 2 * (size_t)group->size : 1, sizeof(MPI_Request));
    penna_status status =
        choose_keepers(mover, mover->pieces && mover->requests ? PENNA_OK : PENNA_NO_MEMORY, &bytes);
    if (status == PENNA_OK && group->rank < mover->keepers)
        status = space->allocate(PGAS_ON_HOST, (size_t)cells_in(mover->shape) * mover->element, &buffers[0]);
    if (status == PENNA_OK)
        status = space->allocate(PGAS_ON_HOST, (size_t)bytes, &buffers[1]);
    mover->portion_buffer = buffers[0];
    mover->pieces_buffer = buffers[1];
    if (status != PENNA_OK)
        return status;
    return pgas_mpi(MPI_Type_contiguous((int)mover->element, MPI_BYTE, &mover->cell), "MPI_Type_contiguous");
}

penna_status portions_move(penna_file *file, const struct dataset *dataset, const struct field *field)
{
    struct platform *platform = &file->object.context->platform;
    struct mover mover = {
        .file = file,
        .field = field,
        .platform = platform,
        .element = penna_type_size(field->type),
        .array = layout_array(field->layout, platform->group.rank),
        .cell = MPI_DATATYPE_NULL,
    };

    cut(&mover, dataset);
    penna_status status = pgas_agree(&platform->group, prepare(&mover));
    bool over = status != PENNA_OK;
    for (int64_t round = 0; round < mover.rounds && !over; round++)
        status = move_round(&mover, round, status, &over);
    status = pgas_agree(&platform->group, status);

    if (mover.cell != MPI_DATATYPE_NULL)
        MPI_Type_free(&mover.cell);
    if (!platform->group.abandoned) { /* or else MPI may still write there */
        platform->team.space->release(PGAS_ON_HOST, mover.portion_buffer);
        platform->team.space->release(PGAS_ON_HOST, mover.pieces_buffer);
    }
    free(mover.pieces);
    free(mover.requests);
    return status;
}
