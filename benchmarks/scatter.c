/* The ghosts of a molecular dynamics step: one atom in each cell of the X pencils, in no order. A pulse along
 * z sends the atoms within --width of either face, and one along y then forwards those too. */
#include "benchmarks/atoms.h"
#include "benchmarks/commands.h"
#include "benchmarks/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PULSES = 2, SIDES = 2 };

struct pulse {
    int32_t *ranks;
    int64_t *indices;
    double *entry_shifts;
    int peers[SIDES];
    int sent[SIDES]; /* the entries have those for the low side first */
    int received[SIDES];
    double shifts[SIDES][3];
};

struct exchange {
    const struct bench *bench;
    struct atoms atoms;
    int64_t cells; /* with the ghosts */
    struct pulse pulses[PULSES];
    penna_plan *plan;
    struct fields fields;
    char *packed; /* for MPI, */
    char *spare;  /* and for the plain copy */
};

/** Packs a side's atoms from host memory. */
static void pack(const struct exchange *exchange, const struct pulse *pulse, int side, const void *array,
                 void *packed)
{
    const int64_t *indices = pulse->indices + (side ? pulse->sent[0] : 0);
    const double shift[] = {pulse->shifts[side][0], pulse->shifts[side][1], pulse->shifts[side][2]};

    if (exchange->bench->type == PENNA_F32)
        for (int64_t i = 0; i < pulse->sent[side]; i++)
            for (int axis = 0; axis < 3; axis++)
                ((float *)packed)[3 * i + axis] =
                    ((const float *)array)[3 * indices[i] + axis] + (float)shift[axis];
    else
        for (int64_t i = 0; i < pulse->sent[side]; i++)
            for (int axis = 0; axis < 3; axis++)
                ((double *)packed)[3 * i + axis] =
                    ((const double *)array)[3 * indices[i] + axis] + shift[axis];
}

/** One pulse by plain MPI, on the host. The ghosts are received in place, from @p first on, in Penna's order.
 */
static void trade(const struct exchange *exchange, const struct pulse *pulse, char *array, int64_t first)
{
    const int bytes = 3 * (int)exchange->bench->element;
    const int earlier = pulse->peers[1] <= pulse->peers[0];
    MPI_Request requests[2 * SIDES];

    for (int side = 0; side < SIDES; side++)
        MPI_Irecv(array + (first + (side == earlier ? 0 : pulse->received[earlier])) * bytes,
                  pulse->received[side] * bytes, MPI_BYTE, pulse->peers[side], !side, MPI_COMM_WORLD,
                  &requests[side]);
    for (int side = 0; side < SIDES; side++) {
        char *packed = exchange->packed + (int64_t)side * pulse->sent[0] * bytes;

        pack(exchange, pulse, side, array, packed);
        MPI_Isend(packed, pulse->sent[side] * bytes, MPI_BYTE, pulse->peers[side], side, MPI_COMM_WORLD,
                  &requests[SIDES + side]);
    }
    MPI_Waitall(2 * SIDES, requests, MPI_STATUSES_IGNORE);
}

/** Lists the atoms that are near either face, of all that the rank has so far. */
static void list_pulse(struct exchange *exchange, int number)
{
    const struct bench *bench = exchange->bench;
    const penna_layout_info *info = &exchange->atoms.info;
    const int64_t axis = PENNA_Z - number;
    const size_t most = SIDES * (size_t)exchange->cells;
    struct pulse *pulse = &exchange->pulses[number];
    int64_t count = 0;

    pulse->ranks = must_allocate(most, sizeof *pulse->ranks);
    pulse->indices = must_allocate(most, sizeof *pulse->indices);
    pulse->entry_shifts = must_allocate(most, sizeof pulse->shifts[0]);
    for (int side = 0; side < SIDES; side++) {
        const int64_t face = info->start[axis] + side * info->extent[axis];

        must(penna_grid_neighbour(bench->grid, PENNA_X, (int)axis, 2 * side - 1, true, &pulse->peers[side]));
        pulse->shifts[side][axis] =
            face == side * info->dims[axis] ? (double)((1 - 2 * side) * info->dims[axis]) : 0;
        for (int64_t i = 0; i < exchange->cells; i++) {
            if (fabs(atoms_coordinate(&exchange->atoms, 3 * i + axis) - (double)face) >
                (double)bench->arguments.width)
                continue;
            pulse->ranks[count] = pulse->peers[side];
            pulse->indices[count] = i;
            memcpy(&pulse->entry_shifts[3 * count++], pulse->shifts[side], sizeof pulse->shifts[side]);
            pulse->sent[side]++;
        }
    }
    for (int side = 0; side < SIDES; side++)
        MPI_Sendrecv(&pulse->sent[side], 1, MPI_INT, pulse->peers[side], 0, &pulse->received[!side], 1,
                     MPI_INT, pulse->peers[!side], 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static size_t ghost_bytes(const struct exchange *exchange)
{
    return (size_t)(exchange->cells - exchange->atoms.count) * 3 * exchange->bench->element;
}

/** Reads each cache line of the ghosts, as the forces would. Otherwise a sender's stores could stay in its
 * own cache from one call to the next. */
static void read_ghosts(const struct exchange *exchange, const char *array)
{
    const volatile char *end = array + exchange->fields.bytes;

    for (const volatile char *at = end - ghost_bytes(exchange); at < end; at += 64)
        (void)*at;
}

static void run_scatter(void *state)
{
    const struct exchange *exchange = state;

    must(penna_scatter(exchange->plan, 1, exchange->fields.arrays, exchange->bench->stream));
    if (!exchange->bench->machine->is_gpu)
        read_ghosts(exchange, exchange->fields.arrays[0]);
}

static void run_mpi(void *state)
{
    const struct exchange *exchange = state;
    int64_t first = exchange->atoms.count;

    for (const struct pulse *pulse = exchange->pulses; pulse < exchange->pulses + PULSES; pulse++) {
        trade(exchange, pulse, exchange->atoms.positions, first);
        first += pulse->received[0] + pulse->received[1];
    }
    read_ghosts(exchange, exchange->atoms.positions);
}

static void run_copy(void *state)
{
    const struct exchange *exchange = state;

    machine_copy(exchange->spare + ghost_bytes(exchange), exchange->spare, ghost_bytes(exchange));
}

static void run_set_lists(void *state)
{
    const struct exchange *exchange = state;
    penna_list lists[PULSES];

    for (int i = 0; i < PULSES; i++) {
        const struct pulse *pulse = &exchange->pulses[i];

        lists[i] = (penna_list){sizeof *lists,       pulse->sent[0] + pulse->sent[1],
                                pulse->ranks,        pulse->indices,
                                pulse->entry_shifts, .needs = 0};
    }
    set_up(penna_scatter_set_lists(exchange->plan, exchange->atoms.count, PULSES, lists, NULL));
}

/** The atoms' own array has the ghosts as MPI gives them. */
static bool is_filled(const struct exchange *exchange)
{
    char *found = must_allocate(exchange->fields.bytes, 1);

    fields_transfer(found, exchange->fields.arrays[0], exchange->fields.bytes);
    const bool same = memcmp(found, exchange->atoms.positions, exchange->fields.bytes) == 0;
    free(found);
    return everywhere(same);
}

static bool measure(struct exchange *exchange)
{
    const struct bench *bench = exchange->bench;
    struct timed_run runs[] = {{.run = run_scatter, .state = exchange},
                               {.run = run_copy, .state = exchange},
                               {.run = run_mpi, .state = exchange}};
    struct timed_run replacing = {.run = run_set_lists, .state = exchange};
    struct result result = {.width = bench->arguments.width, .bytes = (double)ghost_bytes(exchange)};
    const int count = bench->arguments.alone ? 1 : bench->machine->is_gpu ? 2 : 3;

    MPI_Allreduce(MPI_IN_PLACE, &result.bytes, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    fields_create(bench, (size_t)exchange->cells * 3 * bench->element, &exchange->fields);
    fields_poison(bench, &exchange->fields);
    fields_transfer(exchange->fields.arrays[0], exchange->atoms.positions,
                    exchange->fields.bytes - ghost_bytes(exchange));
    exchange->spare = machine_allocate(2 * ghost_bytes(exchange));
    bench_time(bench, &replacing, 1);
    run_scatter(exchange);
    if (is_filled(exchange)) {
        bench_time(bench, runs, count);
        result.verified = is_filled(exchange);
        result.seconds = runs[0].seconds;
        result.set_up = (struct baseline_time){"replacing the lists", replacing.seconds};
        result.limit = (struct baseline_time){count > 1 ? "one plain copy" : NULL, runs[1].seconds};
        result.peer = (struct baseline_time){count > 2 ? "MPI_Isend and MPI_Irecv" : NULL, runs[2].seconds};
    }
    report(bench, exchange->plan, &result);
    report_steps(bench, exchange->plan);
    machine_release(exchange->spare);
    fields_destroy(bench, &exchange->fields);
    return result.verified;
}

bool bench_scatter(const struct bench *given, const char *backend)
{
    struct bench one_field = *given;
    const struct bench *bench = &one_field;
    const penna_scatter_options options = {.size = sizeof options, .backend = backend, .components = 3};
    penna_layout *layout = bench_pencil(bench, bench->grid, PENNA_X, 0);
    const penna_layout_info info = bench_layout_info(layout);
    struct exchange exchange = {.bench = bench};

    one_field.fields = 1;
    if (!everywhere(info.extent[PENNA_Y] >= bench->arguments.width &&
                    info.extent[PENNA_Z] >= bench->arguments.width))
        bench_exit(EXIT_USAGE, "scatter needs --width cells along y and z on every rank");
    atoms_create(bench, &info,
                 (info.extent[0] * (info.extent[1] + 2 * bench->arguments.width) *
                  (info.extent[2] + 2 * bench->arguments.width)),
                 &exchange.atoms);
    exchange.cells = exchange.atoms.count;
    exchange.packed = must_allocate((size_t)exchange.atoms.capacity, 3 * bench->element);
    for (int i = 0; i < PULSES; i++) {
        list_pulse(&exchange, i);
        trade(&exchange, &exchange.pulses[i], exchange.atoms.positions, exchange.cells);
        exchange.cells += exchange.pulses[i].received[0] + exchange.pulses[i].received[1];
    }

    const bool right =
        !planned(bench, backend, penna_plan_scatter(bench->context, bench->type, &options, &exchange.plan)) ||
        measure(&exchange);
    for (struct pulse *pulse = exchange.pulses; pulse < exchange.pulses + PULSES; pulse++) {
        free(pulse->ranks);
        free(pulse->indices);
        free(pulse->entry_shifts);
    }
    free(exchange.packed);
    free(exchange.atoms.positions);
    set_up(penna_plan_destroy(exchange.plan));
    set_up(penna_layout_destroy(layout));
    return right;
}
