/* Migration of particles that have a position, a velocity and a number: one in each cell of the X pencils, of
 * which one in a hundred has just stepped over a face along y or z. */
#include "benchmarks/atoms.h"
#include "benchmarks/commands.h"
#include "benchmarks/report.h"

#include <stdlib.h>
#include <string.h>

enum { POSITIONS, VELOCITIES, NUMBERS, ARRAYS };

struct migration {
    const struct bench *bench;
    penna_layout *layout;
    penna_domain *domain;
    struct atoms atoms; /* as they start */
    void *start[ARRAYS];
    void *arrays[ARRAYS];
    int64_t bytes[ARRAYS];
    int64_t record_bytes; /* of all three */
    int64_t leavers;
    penna_particles particles;
    char *spare; /* for the plain copy */

    /* For plain MPI. */
    int ranks;
    int *counts;       /* sent, their offsets, received, and theirs */
    int (*leaving)[2]; /* each one's index and owner */
    char *records[2];
};

static void make_particles(struct migration *migration)
{
    struct atoms *atoms = &migration->atoms;
    const penna_layout_info *info = &atoms->info;
    uint64_t state = ~(uint64_t)migration->bench->rank;
    int64_t first = atoms->count;

    MPI_Scan(MPI_IN_PLACE, &first, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    migration->start[POSITIONS] = atoms->positions;
    for (int i = VELOCITIES; i < ARRAYS; i++)
        migration->start[i] = must_allocate((size_t)atoms->count, (size_t)migration->bytes[i]);
    for (int64_t i = 0; i < atoms->count; i++) {
        const uint32_t choice = next_random(&state) % 400;
        const int axis = PENNA_Y + (int)choice % 2;

        if (choice < 4)
            atoms_set_coordinate(atoms, 3 * i + axis,
                                 (double)info->start[axis] +
                                     (choice < 2 ? -0.25 : (double)info->extent[axis] + 0.25));
        migration->leavers += choice < 4;
        ((int64_t *)migration->start[NUMBERS])[i] = first - atoms->count + i;
        memcpy((char *)migration->start[VELOCITIES] + i * migration->bytes[VELOCITIES],
               (int64_t *)migration->start[NUMBERS] + i, sizeof first);
    }
}

static void reset(void *state)
{
    struct migration *migration = state;

    migration->particles.count = migration->atoms.count;
    for (int i = 0; i < ARRAYS; i++)
        machine_copy(migration->arrays[i], migration->start[i],
                     (size_t)(migration->atoms.count * migration->bytes[i]));
}

static void run_migrate(void *state)
{
    struct migration *migration = state;

    set_up(penna_migrate(migration->domain, &migration->particles, migration->bench->stream));
}

static void run_copy(void *state)
{
    const struct migration *migration = state;

    machine_copy(migration->spare, migration->arrays[POSITIONS],
                 (size_t)(migration->atoms.count * migration->bytes[POSITIONS]));
}

/** Wraps a particle, and gives its owner. */
static int send_off(const struct migration *migration, const struct atoms *now, int64_t index)
{
    int64_t cell[3];
    int owner = 0;

    for (int axis = 0; axis < 3; axis++) {
        const double length = (double)now->info.dims[axis];
        double x = atoms_coordinate(now, 3 * index + axis);

        x += x < 0 ? length : x >= length ? -length : 0;
        atoms_set_coordinate(now, 3 * index + axis, x);
        cell[axis] = (int64_t)x;
    }
    must(penna_layout_owner(migration->layout, cell, &owner));
    return owner;
}

/** Lists the particles that are outside the rank's box, and counts those for each rank. */
static int find_leaving(const struct migration *migration, const struct atoms *now)
{
    const int64_t *start = now->info.start;
    const int64_t *extent = now->info.extent;
    const double low[] = {(double)start[0], (double)start[1], (double)start[2]};
    const double high[] = {low[0] + (double)extent[0], low[1] + (double)extent[1],
                           low[2] + (double)extent[2]};
    int count = 0;

    memset(migration->counts, 0, (size_t)migration->ranks * sizeof(int));
    for (int64_t i = 0; i < now->count; i++) {
        const double x[] = {atoms_coordinate(now, 3 * i), atoms_coordinate(now, 3 * i + 1),
                            atoms_coordinate(now, 3 * i + 2)};

        if (x[0] >= low[0] && x[0] < high[0] && x[1] >= low[1] && x[1] < high[1] && x[2] >= low[2] &&
            x[2] < high[2])
            continue;
        migration->leaving[count][0] = (int)i;
        migration->leaving[count][1] = send_off(migration, now, i);
        migration->counts[migration->leaving[count++][1]] += (int)migration->record_bytes;
    }
    return count;
}

static void copy_record(const struct migration *migration, char *record, int64_t index, bool packs)
{
    for (int i = 0; i < ARRAYS; record += migration->bytes[i++]) {
        char *item = (char *)migration->arrays[i] + index * migration->bytes[i];

        memcpy(packs ? record : item, packs ? item : record, (size_t)migration->bytes[i]);
    }
}

/** As a solver would write it: test, pack, MPI_Alltoall, MPI_Alltoallv, and fill the holes. */
static void run_mpi(void *state)
{
    struct migration *migration = state;
    const int ranks = migration->ranks;
    const int bytes = (int)migration->record_bytes;
    int *sent = migration->counts;
    int *sent_at = sent + ranks;
    int *received = sent_at + ranks;
    int *received_at = received + ranks;
    struct atoms now = migration->atoms;

    now.positions = migration->arrays[POSITIONS];
    const int leaving = find_leaving(migration, &now);
    MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, MPI_COMM_WORLD);
    for (int rank = 0; rank < ranks; rank++) {
        sent_at[rank] = sent[rank] + (rank ? sent_at[rank - 1] : 0); /* its end, until it is packed */
        received_at[rank] = rank ? received_at[rank - 1] + received[rank - 1] : 0;
    }
    for (int i = leaving - 1; i >= 0; i--) {
        sent_at[migration->leaving[i][1]] -= bytes;
        copy_record(migration, migration->records[0] + sent_at[migration->leaving[i][1]],
                    migration->leaving[i][0], true);
    }
    MPI_Alltoallv(migration->records[0], sent, sent_at, MPI_BYTE, migration->records[1], received,
                  received_at, MPI_BYTE, MPI_COMM_WORLD);

    const int arrived = (received_at[ranks - 1] + received[ranks - 1]) / bytes;
    for (int i = 0; i < arrived; i++)
        copy_record(migration, migration->records[1] + (int64_t)i * bytes,
                    i < leaving ? migration->leaving[i][0] : now.count++, false);
    for (int i = leaving - 1; i >= arrived; i--) {
        copy_record(migration, migration->records[0], --now.count, true);
        copy_record(migration, migration->records[0], migration->leaving[i][0], false);
    }
    migration->particles.count = now.count;
}

/** Whether each particle is in its rank's box with its own velocity, and the numbers are all still there. */
static bool migrates(struct migration *migration, void (*run)(void *))
{
    const penna_layout_info *info = &migration->atoms.info;
    struct atoms now = migration->atoms;
    uint64_t digest = 0;
    char *found[ARRAYS];
    bool right = true;

    reset(migration);
    run(migration);
    now.count = migration->particles.count;
    for (int i = 0; i < ARRAYS; i++) {
        found[i] = must_allocate((size_t)now.count, (size_t)migration->bytes[i]);
        fields_transfer(found[i], migration->arrays[i], (size_t)(now.count * migration->bytes[i]));
    }
    now.positions = found[POSITIONS];
    for (int64_t i = 0; i < now.count; i++) {
        const uint64_t number = ((const uint64_t *)found[NUMBERS])[i];

        digest += (number + 1) * (number + 1);
        right &= memcmp(found[VELOCITIES] + i * migration->bytes[VELOCITIES], &number, sizeof number) == 0;
        for (int axis = 0; axis < 3; axis++) {
            const double x = atoms_coordinate(&now, 3 * i + axis) - (double)info->start[axis];

            right &= x >= 0 && x < (double)info->extent[axis];
        }
    }
    for (int64_t i = 0; i < migration->atoms.count; i++)
        digest -= (((const uint64_t *)migration->start[NUMBERS])[i] + 1) *
                  (((const uint64_t *)migration->start[NUMBERS])[i] + 1);
    MPI_Allreduce(MPI_IN_PLACE, &digest, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < ARRAYS; i++)
        free(found[i]);
    return everywhere(right && digest == 0);
}

static bool measure(struct migration *migration)
{
    const struct bench *bench = migration->bench;
    struct timed_run runs[] = {
        {run_migrate, reset, migration, 0}, {run_copy, reset, migration, 0}, {run_mpi, reset, migration, 0}};
    struct result result = {.bytes = (double)(migration->leavers * migration->record_bytes),
                            .verified = migrates(migration, run_migrate)};
    const int count = bench->arguments.alone ? 1 : bench->machine->is_gpu ? 2 : 3;

    MPI_Allreduce(MPI_IN_PLACE, &result.bytes, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (count > 2 && !migrates(migration, run_mpi))
        bench_exit(EXIT_WRONG, "MPI_Alltoallv gave a wrong answer");
    if (result.verified) {
        bench_time(bench, runs, count);
        result.seconds = runs[0].seconds;
        result.limit =
            (struct baseline_time){count > 1 ? "one copy of the positions" : NULL, runs[1].seconds};
        result.peer = (struct baseline_time){count > 2 ? "MPI_Alltoallv" : NULL, runs[2].seconds};
    }
    report(bench, NULL, &result);
    return result.verified;
}

/** The most particles that can leave any rank, or reach it, is well within this. */
static int64_t room_for_leavers(const penna_layout_info *info)
{
    int64_t room = info->count / 16 + 64;

    MPI_Allreduce(MPI_IN_PLACE, &room, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
    return room;
}

bool bench_migrate(const struct bench *bench, const char *backend)
{
    const penna_domain_options options = {.size = sizeof options, .periodic = {1, 1, 1}};
    const int64_t vector = 3 * (int64_t)bench->element;
    struct migration migration = {bench, bench_pencil(bench, bench->grid, PENNA_X, 0),
                                  .bytes = {vector, vector, sizeof(int64_t)},
                                  .record_bytes = 2 * vector + (int64_t)sizeof(int64_t)};
    const penna_layout_info info = bench_layout_info(migration.layout);
    const int64_t room = room_for_leavers(&info);

    (void)backend;
    MPI_Comm_size(MPI_COMM_WORLD, &migration.ranks);
    atoms_create(bench, &info, info.count + room, &migration.atoms);
    set_up(penna_domain_create(migration.layout, bench->type, &options, &migration.domain));
    make_particles(&migration);
    for (int i = 0; i < ARRAYS; i++)
        migration.arrays[i] = machine_allocate((size_t)(migration.atoms.capacity * migration.bytes[i]));
    migration.particles = (penna_particles){sizeof migration.particles,
                                            0,
                                            migration.atoms.capacity,
                                            0,
                                            ARRAYS,
                                            migration.arrays,
                                            migration.bytes,
                                            0};
    migration.spare = machine_allocate((size_t)(migration.atoms.capacity * vector));
    migration.counts = must_allocate(4 * (size_t)migration.ranks, sizeof(int));
    migration.leaving = must_allocate((size_t)room, sizeof *migration.leaving);
    migration.records[0] = must_allocate(2 * (size_t)room, (size_t)migration.record_bytes);
    migration.records[1] = migration.records[0] + room * migration.record_bytes;

    const bool right = measure(&migration);
    for (int i = 0; i < ARRAYS; i++) {
        free(migration.start[i]);
        machine_release(migration.arrays[i]);
    }
    machine_release(migration.spare);
    free(migration.counts);
    free(migration.leaving);
    free(migration.records[0]);
    set_up(penna_domain_destroy(migration.domain));
    set_up(penna_layout_destroy(migration.layout));
    return right;
}
