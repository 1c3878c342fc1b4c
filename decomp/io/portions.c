/* A *portion* is a box that one rank reads or writes, from a dense buffer on the host. In a shared file, each
 * rank cuts its own cells into portions. Otherwise rank 0 cuts the whole array so, and each portion's owners
 * send it their *pieces*, or are sent them. The ranks agree after each, so no wait is longer than one portion
 * takes. */
#include "decomp/io/portions.h"

#include <stdlib.h>

enum {
    SHARED_BYTES = 32 << 20,
    GATHERED_BYTES = 2 << 20, /* it stays in cache between being gathered and being written */
    LARGEST_CHUNK = 1 << 28   /* cells; MPI counts in int */
};

static const int natural[3] = {0, 1, 2};

struct mover {
    penna_file *file;
    const struct field *field;
    struct platform *platform;
    size_t element;
    struct array array;

    struct box whole; /* that is cut into portions */
    int64_t shape[3];
    int64_t counts[3];
    char *buffer; /* for this rank's portion, or its piece of one */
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

/** Empty once this rank has had all of its own. */
static struct box portion_at(const struct mover *mover, int64_t index)
{
    struct box box = {0};

    if (index >= cells_in(mover->counts))
        return box;
    for (int axis = 0; axis < 3; index /= mover->counts[axis++]) {
        const int64_t before = index % mover->counts[axis] * mover->shape[axis];

        box.start[axis] = mover->whole.start[axis] + before;
        box.extent[axis] = min64(mover->shape[axis], mover->whole.extent[axis] - before);
    }
    return box;
}

/** The copy of @p piece between the array and a buffer that holds the @p held cells, in the file's direction.
 */
static struct copy_box copy_of(const struct mover *mover, const struct box *piece, const struct box *held)
{
    const struct array buffer = {.interior = *held, .view = dense_view(held->extent, natural)};
    const struct move move =
        mover->file->writes ? move_of(piece, &mover->array, &buffer) : move_of(piece, &buffer, &mover->array);

    return copy_box_of(&move, mover->element);
}

static penna_status copy_piece(const struct mover *mover, const struct box *piece, const struct box *held)
{
    const struct pgas_team *team = &mover->platform->team;
    const struct copy_box box = copy_of(mover, piece, held);
    void *const ends[] = {mover->buffer, mover->field->array};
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

/** Where a portion lies in a host array, if it lies there just as in the buffer; or NULL. */
static char *lies_ready(const struct mover *mover, const struct box *piece, const struct box *portion)
{
    if (mover->platform->team.space->asynchronous || box_is_empty(piece))
        return NULL;

    const struct copy_box box = copy_of(mover, piece, portion);
    if (box.run != cells_in(portion->extent) * (int64_t)mover->element)
        return NULL;
    return mover->field->array + (mover->file->writes ? box.from : box.to).offset;
}

/** Starts a message with @p rank of its @p piece, which lies in a buffer that holds the @p held cells. */
static penna_status post(const struct mover *mover, int rank, const struct box *piece, const struct box *held,
                         char *buffer, MPI_Request *request)
{
    const struct pgas_group *group = &mover->platform->group;
    MPI_Datatype part = MPI_DATATYPE_NULL;
    int sizes[3][3];

    for (int axis = 0; axis < 3; axis++) {
        sizes[0][axis] = (int)held->extent[axis];
        sizes[1][axis] = (int)piece->extent[axis];
        sizes[2][axis] = (int)(piece->start[axis] - held->start[axis]);
    }
    int result =
        MPI_Type_create_subarray(3, sizes[0], sizes[1], sizes[2], MPI_ORDER_FORTRAN, mover->cell, &part);
    if (result == MPI_SUCCESS)
        result = MPI_Type_commit(&part);
    if (result == MPI_SUCCESS && mover->file->writes == (rank == 0))
        result = MPI_Isend(buffer, 1, part, rank, PGAS_TAG_SET_UP, group->comm, request);
    else if (result == MPI_SUCCESS)
        result = MPI_Irecv(buffer, 1, part, rank, PGAS_TAG_SET_UP, group->comm, request);
    if (part != MPI_DATATYPE_NULL)
        MPI_Type_free(&part);
    return pgas_mpi(result, "sending a piece of a file");
}

/** Collective, after an agreement. Brings a portion's pieces to rank 0, or takes them from there. */
static penna_status trade(const struct mover *mover, const struct box *portion,
                          const struct rank_list *owners, char *cells)
{
    struct pgas_group *group = &mover->platform->group;
    penna_status status = PENNA_OK;
    struct box piece;
    int count = 0;

    if (group->rank != 0 && box_intersect(portion, &mover->array.interior, &piece))
        status = post(mover, 0, &piece, &piece, cells, &mover->requests[count++]);
    for (size_t i = 0; i < owners->count && status == PENNA_OK; i++) {
        const struct box theirs = tiling_box(&mover->field->layout->tiling, owners->ranks[i]);

        if (owners->ranks[i] != 0 && box_intersect(portion, &theirs, &piece))
            status = post(mover, owners->ranks[i], &piece, portion, cells, &mover->requests[count++]);
    }
    return status == PENNA_OK ? pgas_complete(group, count, mover->requests) : status;
}

/** Collective. @p status is this rank's from the portion before. The result is this rank's, or sets @p over
 * if all have it. The other ranks pack their next pieces while rank 0 writes. */
static penna_status move_portion(const struct mover *mover, const struct box *portion, penna_status status,
                                 bool *over)
{
    penna_file *file = mover->file;
    const bool gathers = file->is_open && !file->shared;
    struct rank_list owners = {0};
    struct box piece;
    const bool owns = box_intersect(portion, &mover->array.interior, &piece);
    const struct box *held = file->is_open ? portion : &piece;
    char *const ready = lies_ready(mover, &piece, held);
    char *const cells = ready ? ready : mover->buffer;

    if (status == PENNA_OK && gathers)
        status = tiling_find_owners(&mover->field->layout->tiling, portion, &owners);
    if (status == PENNA_OK && file->writes && file->options.compression)
        status = file_make_room(file, 2 * cells_in(mover->shape) * (int64_t)mover->element);
    if (status == PENNA_OK && file->writes && owns && !ready)
        status = copy_piece(mover, &piece, held);
    if (status == PENNA_OK && !file->writes && gathers)
        status = file->store->transfer(file->state, false, portion, mover->field->type, cells);

    status = pgas_agree(&mover->platform->group, status);
    *over = status != PENNA_OK;
    if (status == PENNA_OK && !file->shared)
        status = trade(mover, portion, &owners, cells);
    if (status == PENNA_OK && (file->shared || (gathers && file->writes)))
        status = file->store->transfer(file->state, file->writes, portion, mover->field->type, cells);
    if (status == PENNA_OK && !file->writes && owns && !ready)
        status = copy_piece(mover, &piece, held);
    free(owners.ranks);
    return status;
}

/** Portions hold whole chunks where they can, so that none is unpacked twice. */
static penna_status cut(struct mover *mover, const struct dataset *dataset)
{
    const bool shared = mover->file->shared;
    const bool by_chunk = cells_in(dataset->chunk) <= LARGEST_CHUNK;
    void *buffer = NULL;

    mover->whole = shared ? mover->array.interior
                          : (struct box){{0}, {dataset->dims[0], dataset->dims[1], dataset->dims[2]}};
    for (int axis = 0; axis < 3; axis++)
        mover->shape[axis] = by_chunk ? dataset->chunk[axis] : 1;
    portion_grow(mover->shape, mover->whole.extent, mover->element, shared ? SHARED_BYTES : GATHERED_BYTES);
    for (int axis = 0; axis < 3; axis++)
        mover->counts[axis] = divide_up(mover->whole.extent[axis], mover->shape[axis]);

    const int64_t most = mover->file->is_open ? INT64_MAX : cells_in(mover->array.interior.extent);
    penna_status status = mover->platform->team.space->allocate(
        PGAS_ON_HOST, (size_t)min64(most, cells_in(mover->shape)) * mover->element, &buffer);
    mover->buffer = buffer;
    mover->requests = pgas_calloc(mover->platform->group.rank ? 1 : (size_t)mover->platform->group.size,
                                  sizeof(MPI_Request));
    if (status == PENNA_OK)
        status =
            pgas_mpi(MPI_Type_contiguous((int)mover->element, MPI_BYTE, &mover->cell), "MPI_Type_contiguous");
    return mover->requests ? status : PENNA_NO_MEMORY;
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
    penna_status status = cut(&mover, dataset);
    int64_t count = cells_in(mover.counts);

    status = pgas_agree_on_largest(&platform->group, status, &count, 1);
    bool over = status != PENNA_OK;
    for (int64_t index = 0; index < count && !over; index++) {
        const struct box portion = portion_at(&mover, index);

        status = move_portion(&mover, &portion, status, &over);
    }
    status = pgas_agree(&platform->group, status);

    if (mover.cell != MPI_DATATYPE_NULL)
        MPI_Type_free(&mover.cell);
    if (!platform->group.abandoned) /* or else MPI may still write there */
        platform->team.space->release(PGAS_ON_HOST, mover.buffer);
    free(mover.requests);
    return status;
}
