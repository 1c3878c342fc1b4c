/* Two-phase I/O. The cells that a call takes are cut into *chunks*, each a contiguous range of the file or a
 * set of whole HDF5 chunks. An *aggregator* is a rank that reads or writes some of them, one per round,
 * through a dense host buffer. Each rank sends it, or receives, its *piece*: the cells of the chunk that it
 * owns. The ranks agree on their status in each round, so no wait is longer than one chunk takes.
 *
 * MPI-IO's collective calls would do the same, but Open MPI's report success after a write that failed. */
#include "decomp/io/chunks.h"

#include "decomp/io/precision.h"

#include <stdlib.h>

enum {
    SHARED_BYTES = 8 << 20,      /* in a chunk, where all ranks may be aggregators */
    SERIAL_BYTES = 2 << 20,      /* for rank 0 alone: it stays in cache between being gathered and written */
    PIECES_BYTES = 56 << 20,     /* that a rank should pack in a round, at most */
    LARGEST_HDF5_CHUNK = 1 << 28 /* cells; MPI counts in int */
};

static const int x_fastest[3] = {0, 1, 2};

/** A `box` within the dense buffer `cells`, which covers `buffer_box`. It goes to or comes from `rank`. */
struct subarray {
    struct box box;
    struct box buffer_box;
    char *cells;
    bool in_array; /* it lies in the caller's array as it would in a buffer, and so needs no copy */
    int rank;
};

struct transfer {
    penna_file *file;
    const struct dataset *dataset;
    const struct selection *selection;
    const struct field *field;
    struct platform *platform;
    size_t element;
    struct array array; /* of the field's part, whose own indices all the boxes here have */

    int64_t shape[3];  /* of a chunk */
    int64_t counts[3]; /* of chunks along each axis */
    int aggregators;   /* the first so many ranks */
    int64_t rounds;

    char *chunk_buffer;
    char *pieces_buffer;
    struct subarray *pieces; /* this rank's, in the current round */
    int piece_count;
    MPI_Datatype cell;
    MPI_Request *requests;
};

void chunk_grow(int64_t shape[3], const int64_t extent[3], size_t element, int64_t bytes)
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

/** Empty if the aggregator has none. Each starts at a different offset in its range of chunks, so that they
 * do not all need data from the same ranks at once. */
static struct box chunk_of(const struct transfer *io, int aggregator, int64_t round)
{
    const int64_t *dims = io->field->part.count;
    int64_t index = aggregator * io->rounds + (round + aggregator) % io->rounds;
    struct box box = {0};

    if (aggregator >= io->aggregators || index >= cells_in(io->counts))
        return box;
    for (int axis = 0; axis < 3; index /= io->counts[axis++]) {
        box.start[axis] = index % io->counts[axis] * io->shape[axis];
        box.extent[axis] = min64(io->shape[axis], dims[axis] - box.start[axis]);
    }
    return box;
}

/** The copy of a piece between the array and its buffer, in the file's direction. */
static struct copy_box copy_of(const struct transfer *io, const struct subarray *piece)
{
    const struct array buffer = {.interior = piece->buffer_box,
                                 .view = dense_view(piece->buffer_box.extent, x_fastest)};
    const struct move move = io->file->writes ? move_of(&piece->box, &io->array, &buffer)
                                              : move_of(&piece->box, &buffer, &io->array);

    return copy_box_of(&move, io->element);
}

/** Lists this rank's pieces of a round, and counts the bytes that they take in `pieces_buffer`. The piece of
 * its own chunk goes straight into `chunk_buffer`. */
static int64_t list_pieces(struct transfer *io, int64_t round)
{
    int64_t bytes = 0;

    io->piece_count = 0;
    for (int aggregator = 0; aggregator < io->aggregators; aggregator++) {
        const struct box chunk = chunk_of(io, aggregator, round);
        const bool own = aggregator == io->platform->group.rank;
        struct subarray piece = {.rank = aggregator};

        if (!box_intersect(&chunk, &io->array.interior, &piece.box))
            continue;
        piece.buffer_box = own ? chunk : piece.box;

        const struct copy_box copy = copy_of(io, &piece);
        piece.in_array = !io->platform->team.space->asynchronous &&
                         copy.run == cells_in(piece.buffer_box.extent) * (int64_t)io->element;
        if (piece.in_array)
            piece.cells = io->field->array + (io->file->writes ? copy.from : copy.to).offset;
        else if (io->pieces_buffer)
            piece.cells = own ? io->chunk_buffer : io->pieces_buffer + bytes;
        bytes += own || piece.in_array ? 0 : round_up(copy_box_bytes(&copy), PGAS_ALIGNMENT);
        io->pieces[io->piece_count++] = piece;
    }
    return bytes;
}

static penna_status copy_piece(const struct transfer *io, const struct subarray *piece)
{
    const struct pgas_team *team = &io->platform->team;
    const struct copy_box box = copy_of(io, piece);
    void *const ends[] = {piece->cells, io->field->array};
    const struct copy_run run = {.fields = 1,
                                 .from = &ends[io->file->writes],
                                 .to = &ends[!io->file->writes],
                                 .stream = team->device.set_up_stream};
    struct copy_list list = {0};
    penna_status status = copy_list_add_section(&list);

    if (status == PENNA_OK)
        status = copy_list_add(&list, &box);
    if (status == PENNA_OK)
        status = copy_list_compile(&list, io->platform->copy, &team->device);
    if (status == PENNA_OK)
        status = copy_list_run(&list, &run);
    if (status == PENNA_OK)
        status = team->space->wait_for_stream(run.stream);
    copy_list_release(&list);
    return status;
}

static penna_status copy_pieces(const struct transfer *io, penna_status status)
{
    for (int i = 0; i < io->piece_count && status == PENNA_OK; i++)
        if (!io->pieces[i].in_array)
            status = copy_piece(io, &io->pieces[i]);
    return status;
}

static penna_status post(const struct transfer *io, const struct subarray *subarray, bool sends,
                         MPI_Request *request)
{
    MPI_Comm comm = io->platform->group.comm;
    MPI_Datatype part = MPI_DATATYPE_NULL;
    int sizes[3][3];

    for (int axis = 0; axis < 3; axis++) {
        sizes[0][axis] = (int)subarray->buffer_box.extent[axis];
        sizes[1][axis] = (int)subarray->box.extent[axis];
        sizes[2][axis] = (int)(subarray->box.start[axis] - subarray->buffer_box.start[axis]);
    }
    int result =
        MPI_Type_create_subarray(3, sizes[0], sizes[1], sizes[2], MPI_ORDER_FORTRAN, io->cell, &part);
    if (result == MPI_SUCCESS)
        result = MPI_Type_commit(&part);
    if (result == MPI_SUCCESS)
        result = sends ? MPI_Isend(subarray->cells, 1, part, subarray->rank, PGAS_TAG_SET_UP, comm, request)
                       : MPI_Irecv(subarray->cells, 1, part, subarray->rank, PGAS_TAG_SET_UP, comm, request);
    if (part != MPI_DATATYPE_NULL)
        MPI_Type_free(&part);
    return pgas_mpi(result, "sending a piece of a file");
}

/** Collective, after an agreement. Sends the pieces to their aggregators, or receives them from there. */
static penna_status exchange_pieces(const struct transfer *io, struct subarray chunk,
                                    const struct rank_list *owners)
{
    struct pgas_group *group = &io->platform->group;
    penna_status status = PENNA_OK;
    int count = 0;

    for (size_t i = 0; i < owners->count && status == PENNA_OK; i++) {
        const struct box owned = tiling_box(&io->field->layout->tiling, owners->ranks[i]);
        const struct box theirs = part_within(&io->field->part, &owned);

        chunk.rank = owners->ranks[i];
        if (chunk.rank != group->rank && box_intersect(&chunk.buffer_box, &theirs, &chunk.box))
            status = post(io, &chunk, !io->file->writes, &io->requests[count++]);
    }
    for (int i = 0; i < io->piece_count && status == PENNA_OK; i++)
        if (io->pieces[i].rank != group->rank)
            status = post(io, &io->pieces[i], io->file->writes, &io->requests[count++]);
    return status == PENNA_OK ? pgas_mpi_waitall(group, count, io->requests) : status;
}

/** Reads or writes an aggregator's chunk, or hands it to its thread. */
static penna_status transfer_chunk(const struct transfer *io, const struct subarray *chunk)
{
    const penna_file *file = io->file;
    const struct dataset *dataset = io->dataset;
    const struct hyperslab slab = selection_hyperslab(io->selection, &chunk->buffer_box);
    const penna_type type = io->selection->pair_axis < 0 ? io->field->type : real_part_of(io->field->type);

    if (!file->background)
        return file->store->transfer(file->state, file->writes, &slab, type, chunk->cells);

    const int64_t offset = hyperslab_offset(&slab, dataset) * (int64_t)penna_type_size(dataset->type);
    return background_write(file->background, dataset->offset + offset, dataset->type, chunk->cells, type,
                            hyperslab_cells(&slab));
}

/** Collective. @p status and the result are local, unless it sets @p over: then all ranks have failed. */
static penna_status move_round(struct transfer *io, int64_t round, penna_status status, bool *over)
{
    penna_file *file = io->file;
    struct pgas_group *group = &io->platform->group;
    struct subarray chunk = {.buffer_box = chunk_of(io, group->rank, round), .cells = io->chunk_buffer};
    const bool aggregates = !box_is_empty(&chunk.buffer_box);
    const struct box bounds = part_bounds(&io->field->part, &chunk.buffer_box);
    struct rank_list owners = {0};

    list_pieces(io, round);
    for (int i = 0; i < io->piece_count; i++)
        chunk.cells = io->pieces[i].rank == group->rank ? io->pieces[i].cells : chunk.cells;
    if (status == PENNA_OK && aggregates)
        status = tiling_find_owners(&io->field->layout->tiling, &bounds, &owners);
    if (status == PENNA_OK && file->writes && file->options.compression)
        status = file_make_room(file, 2 * cells_in(io->shape) * (int64_t)io->element);
    if (file->writes)
        status = copy_pieces(io, status);
    else if (status == PENNA_OK && aggregates)
        status = transfer_chunk(io, &chunk);

    status = pgas_agree(group, status);
    *over = status != PENNA_OK;
    if (status == PENNA_OK)
        status = exchange_pieces(io, chunk, &owners);
    if (!file->writes)
        status = copy_pieces(io, status);
    else if (status == PENNA_OK && aggregates)
        status = transfer_chunk(io, &chunk);
    free(owners.ranks);
    return status;
}

/** A chunk is made of whole HDF5 chunks where it can be, so that none is decompressed twice. */
static void cut_into_chunks(struct transfer *io)
{
    const struct selection *selection = io->selection;
    const int64_t *dims = io->field->part.count;

    for (int axis = 0; axis < 3; axis++) {
        const int64_t stored = selection->axes[axis] < 0 ? 1 : io->dataset->hdf5_chunk[selection->axes[axis]];

        io->shape[axis] = min64(dims[axis], max64(1, stored / selection->part.step[axis]));
    }
    if (cells_in(io->shape) > LARGEST_HDF5_CHUNK)
        io->shape[0] = io->shape[1] = io->shape[2] = 1;
    chunk_grow(io->shape, dims, io->element, io->file->shared ? SHARED_BYTES : SERIAL_BYTES);
    for (int axis = 0; axis < 3; axis++)
        io->counts[axis] = divide_up(dims[axis], io->shape[axis]);
}

/** Collective. Halves the aggregators until no rank packs over PIECES_BYTES in a round. Sets @p bytes to the
 * most that this rank packs. */
static penna_status choose_aggregators(struct transfer *io, penna_status status, int64_t *bytes)
{
    const int64_t chunks = cells_in(io->counts);

    for (int64_t aggregators = io->file->shared ? min64(chunks, io->platform->group.size) : 1;;
         aggregators /= 2) {
        io->aggregators = (int)aggregators;
        io->rounds = divide_up(chunks, aggregators);
        *bytes = 0;
        for (int64_t round = 0; round < io->rounds && status == PENNA_OK; round++)
            *bytes = max64(*bytes, list_pieces(io, round));

        int64_t most = *bytes;
        status = pgas_agree_on_largest(&io->platform->group, status, &most, 1);
        if (status != PENNA_OK || aggregators == 1 || most <= PIECES_BYTES)
            return status;
    }
}

/** Collective, with a local status. */
static penna_status prepare(struct transfer *io)
{
    const struct pgas_group *group = &io->platform->group;
    const struct pgas_space *space = io->platform->team.space;
    void *buffers[2] = {NULL, NULL};
    int64_t bytes = 0;

    io->pieces = pgas_calloc(io->file->shared ? (size_t)group->size : 1, sizeof *io->pieces);
    io->requests =
        pgas_calloc(io->file->shared || group->rank == 0 ? 2 * (size_t)group->size : 1, sizeof(MPI_Request));
    penna_status status =
        choose_aggregators(io, io->pieces && io->requests ? PENNA_OK : PENNA_NO_MEMORY, &bytes);
    if (status == PENNA_OK && group->rank < io->aggregators)
        status = space->allocate(PGAS_ON_HOST, (size_t)cells_in(io->shape) * io->element, &buffers[0]);
    if (status == PENNA_OK)
        status = space->allocate(PGAS_ON_HOST, (size_t)bytes, &buffers[1]);
    io->chunk_buffer = buffers[0];
    io->pieces_buffer = buffers[1];
    if (status != PENNA_OK)
        return status;
    return pgas_mpi(MPI_Type_contiguous((int)io->element, MPI_BYTE, &io->cell), "MPI_Type_contiguous");
}

penna_status chunks_transfer(penna_file *file, const struct dataset *dataset,
                             const struct selection *selection, const struct field *field)
{
    struct platform *platform = &file->object.context->platform;
    const struct array whole = layout_array(field->layout, platform->group.rank);
    struct transfer io = {
        .file = file,
        .dataset = dataset,
        .selection = selection,
        .field = field,
        .platform = platform,
        .element = penna_type_size(field->type),
        .array = part_array(&field->part, &whole),
        .cell = MPI_DATATYPE_NULL,
    };

    if (cells_in(field->part.count) == 0)
        return PENNA_OK;
    cut_into_chunks(&io);
    penna_status status = pgas_agree(&platform->group, prepare(&io));
    bool over = status != PENNA_OK;
    for (int64_t round = 0; round < io.rounds && !over; round++)
        status = move_round(&io, round, status, &over);
    status = pgas_agree(&platform->group, status);

    if (io.cell != MPI_DATATYPE_NULL)
        MPI_Type_free(&io.cell);
    if (!platform->group.abandoned) { /* or else MPI may still write there */
        platform->team.space->release(PGAS_ON_HOST, io.chunk_buffer);
        platform->team.space->release(PGAS_ON_HOST, io.pieces_buffer);
    }
    free(io.pieces);
    free(io.requests);
    return status;
}
