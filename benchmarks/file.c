#include "benchmarks/baseline_hdf5.h"
#include "benchmarks/commands.h"
#include "benchmarks/fields.h"
#include "benchmarks/report.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct saving {
    const struct bench *bench;
    penna_file_options options;
    penna_layout *layout;
    struct fields fields;
    char folder[PATH_MAX];
    char path[PATH_MAX + 16];
    size_t bytes;
    char *whole; /* as many, on rank 0, for the plain write */
};

static penna_status save_or_load(const struct saving *saving, bool saves)
{
    const struct bench *bench = saving->bench;
    penna_file *file = NULL;
    penna_status status =
        (saves ? penna_file_create : penna_file_open)(bench->context, saving->path, &saving->options, &file);

    for (int field = 0; field < bench->fields && status == PENNA_OK; field++) {
        void *array = saving->fields.arrays[field];
        char name[16];

        snprintf(name, sizeof name, "%d", field);
        status = saves ? penna_file_write(file, name, saving->layout, bench->type, array)
                       : penna_file_read(file, name, saving->layout, bench->type, array);
    }

    const penna_status closed = penna_file_close(file);
    return status == PENNA_OK ? closed : status;
}

static void remove_file(void *state)
{
    const struct saving *saving = state;

    if (saving->bench->rank == 0)
        unlink(saving->path);
}

/** Ends the program if a call has failed, and leaves nothing behind. */
static void check(struct saving *saving, penna_status status)
{
    if (status == PENNA_OK)
        return;
    remove_file(saving);
    rmdir(saving->folder);
    set_up(status);
}

static void run_save(void *saving)
{
    check(saving, save_or_load(saving, true));
}

static void run_plain(void *state)
{
    const struct saving *saving = state;
    bool (*const writers[])(const char *, const void *, size_t) = {
#if BENCH_HAVE_HDF5
        write_plain_hdf5,
#endif
        NULL,
    };

    if (saving->whole && !(*writers && writers[0](saving->path, saving->whole, saving->bytes)))
        bench_abort("the plain write of %s failed", saving->path);
}

static void make_folder(struct saving *saving)
{
    const struct bench *bench = saving->bench;

    snprintf(saving->folder, sizeof saving->folder, "%s/penna-bench-XXXXXX", bench->arguments.folder);
    const int error = bench->rank != 0 || mkdtemp(saving->folder) ? 0 : errno;
    if (!everywhere(error == 0))
        bench_exit(EXIT_FAILED, "cannot make a folder in %s: %s", bench->arguments.folder, strerror(error));
    MPI_Bcast(saving->folder, sizeof saving->folder, MPI_CHAR, 0, MPI_COMM_WORLD);
    snprintf(saving->path, sizeof saving->path, "%s/fields.h5", saving->folder);
}

static void time_it(struct saving *saving, struct result *result)
{
    const struct bench *bench = saving->bench;
    struct timed_run runs[] = {{.run = run_save, .reset = remove_file, .state = saving},
                               {.run = run_plain, .reset = remove_file, .state = saving}};

    if (bench->rank == 0 && !bench->arguments.alone)
        saving->whole = memset(must_allocate(saving->bytes, 1), 1, saving->bytes);
    bench_time(bench, runs, bench->arguments.alone ? 1 : 2);
    result->seconds = runs[0].seconds;
    result->bytes = (double)saving->bytes;
    if (!bench->arguments.alone)
        result->peer = (struct baseline_time){"one plain HDF5 write", runs[1].seconds};
    free(saving->whole);
}

bool bench_file(const struct bench *bench, const char *backend)
{
    const int64_t *dims = bench->grid_info.dims;
    struct saving saving = {
        .bench = bench,
        .options = {.size = sizeof saving.options, .serial = bench->arguments.serial, .no_xdmf = true},
        .layout = bench_pencil(bench, bench->grid, PENNA_X, 0),
    };
    const penna_layout_info info = bench_layout_info(saving.layout);
    const size_t own = (size_t)info.count * bench->element;
    const double whole = (double)(dims[0] * dims[1] * dims[2]) * (double)bench->element * bench->fields;
    struct result result = {0};

    (void)backend;
    must_have_room(fields_host_bytes(bench, own, 1) +
                   (bench->rank == 0 && !bench->arguments.alone ? whole : 0));
    saving.bytes = (size_t)whole;
    fields_create(bench, own, &saving.fields);
    fields_number(bench, &info, &saving.fields);
    make_folder(&saving);
    run_save(&saving);
    fields_poison(bench, &saving.fields);
    check(&saving, save_or_load(&saving, false));
    result.verified = everywhere(fields_are_numbered(bench, &info, 0, &saving.fields));
    if (result.verified)
        time_it(&saving, &result);
    remove_file(&saving);
    if (bench->rank == 0)
        rmdir(saving.folder);
    report(bench, NULL, &result);
    fields_destroy(bench, &saving.fields);
    set_up(penna_layout_destroy(saving.layout));
    return result.verified;
}
