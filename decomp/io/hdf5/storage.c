#include "decomp/io/hdf5/storage.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_SOURCE = 8 }; /* of virtual datasets within virtual ones */

hid_t storage_select(hid_t space, const struct hyperslab *slab)
{
    const int rank = H5Sget_simple_extent_ndims(space);
    hsize_t start[MOST_AXES];
    hsize_t step[MOST_AXES];
    hsize_t count[MOST_AXES];

    for (int axis = 0; axis < rank; axis++) {
        start[axis] = (hsize_t)slab->start[axis];
        step[axis] = (hsize_t)slab->step[axis];
        count[axis] = (hsize_t)slab->count[axis];
    }
    if (rank > 0 && H5Sselect_hyperslab(space, H5S_SELECT_SET, start, step, count, NULL) < 0)
        return H5I_INVALID_HID;
    return H5Screate_simple(rank, count, NULL);
}

struct hyperslab storage_bounds(hid_t space)
{
    hsize_t low[H5S_MAX_RANK] = {0};
    hsize_t high[H5S_MAX_RANK] = {0};
    struct hyperslab slab;

    H5Sget_select_bounds(space, low, high);
    for (int axis = 0; axis < MOST_AXES; axis++) {
        slab.start[axis] = (int64_t)low[axis];
        slab.step[axis] = 1;
        slab.count[axis] = (int64_t)(high[axis] - low[axis]) + 1;
    }
    if (H5Sget_select_npoints(space) == 0)
        slab.count[0] = 0;
    return slab;
}

/** The slab's cells from @p low to @p high, both included. */
static int64_t cells_within(const struct hyperslab *slab, int rank, const hsize_t low[], const hsize_t high[])
{
    int64_t cells = 1;

    for (int axis = 0; axis < rank; axis++) {
        const int64_t end = (int64_t)(high[axis] < INT64_MAX / 2 ? high[axis] : INT64_MAX / 2) + 1;
        const int64_t before = divide_up(max64(0, (int64_t)low[axis] - slab->start[axis]), slab->step[axis]);
        const int64_t through = divide_up(max64(0, end - slab->start[axis]), slab->step[axis]);

        cells *= max64(0, min64(through, slab->count[axis]) - before);
    }
    return cells;
}

/** The slab's cells within the bounds of a virtual dataset's @p part: all, if it has none. */
static int64_t cells_of_part(hid_t creation, size_t part, const struct hyperslab *slab)
{
    const hid_t space = H5Pget_virtual_vspace(creation, part);
    hsize_t low[H5S_MAX_RANK];
    hsize_t high[H5S_MAX_RANK];
    const int64_t cells = H5Sget_select_bounds(space, low, high) >= 0
                              ? cells_within(slab, H5Sget_simple_extent_ndims(space), low, high)
                              : hyperslab_cells(slab);

    H5Sclose(space);
    return cells;
}

static hid_t open_in(hid_t access, const char *prefix, const char *folder, const char *name)
{
    char path[3 * PATH_MAX];

    snprintf(path, sizeof path, "%s%s%s%s", prefix, folder, *prefix || *folder ? "/" : "", name);
    return H5Fopen(path, H5F_ACC_RDONLY, access);
}

/** HDF5 cannot be asked, so this looks where the manual of H5Pset_virtual() says that it does. */
static hid_t open_source(hid_t file, hid_t access, const char *name)
{
    static const char origin[] = "${ORIGIN}";
    const char *setting = getenv("HDF5_VDS_PREFIX");
    char prefixes[PATH_MAX];
    char paths[2][PATH_MAX] = {"", ""};
    char *rest = NULL;

    if (strcmp(name, ".") == 0)
        return H5Freopen(file);
    H5Fget_name(file, paths[0], PATH_MAX);

    const char *real_folder = realpath(paths[0], paths[1]) ? dirname(paths[1]) : ".";
    const char *folder = dirname(paths[0]);
    hid_t source = *name == '/' ? open_in(access, "", "", name) : H5I_INVALID_HID;
    name = *name == '/' ? strrchr(name, '/') + 1 : name;
    snprintf(prefixes, sizeof prefixes, "%s", setting ? setting : "");
    for (char *prefix = strtok_r(prefixes, ":", &rest); prefix && source < 0;
         prefix = strtok_r(NULL, ":", &rest))
        source = strncmp(prefix, origin, strlen(origin)) == 0
                     ? open_in(access, folder, prefix + strlen(origin), name)
                     : open_in(access, "", prefix, name);
    for (int i = 0; i < 3 && source < 0; i++)
        source = open_in(access, "", (const char *[]){folder, "", real_folder}[i], name);
    return source;
}

/** Makes each "%%" a "%". False if the name is a pattern, of which as many are taken as there are. */
static bool unescape(char *name)
{
    for (char *sign = strchr(name, '%'); sign; sign = strchr(sign + 1, '%')) {
        if (sign[1] != '%')
            return false;
        memmove(sign, sign + 1, strlen(sign));
    }
    return true;
}

static int64_t count_in_missing_chunks(hid_t dataset, hid_t creation, const struct hyperslab *slab)
{
    hsize_t chunk[MOST_AXES];
    hsize_t low[MOST_AXES];
    hsize_t high[MOST_AXES];
    const int rank = H5Pget_chunk(creation, MOST_AXES, chunk);
    int64_t cells = 0;

    if (rank < 1 || rank > MOST_AXES)
        return 0;
    for (int axis = 0; axis < rank; axis++)
        low[axis] = (hsize_t)slab->start[axis] / chunk[axis] * chunk[axis];
    for (int axis = rank - 1; axis >= 0;) {
        hsize_t bytes = 0;

        for (int i = 0; i < rank; i++)
            high[i] = low[i] + chunk[i] - 1;
        if (H5Dget_chunk_storage_size(dataset, low, &bytes) < 0 || bytes == 0) /* releases differ in which */
            cells += cells_within(slab, rank, low, high);
        for (axis = rank - 1; axis >= 0; axis--) {
            low[axis] += chunk[axis];
            if ((int64_t)low[axis] <= slab->start[axis] + (slab->count[axis] - 1) * slab->step[axis])
                break;
            low[axis] = (hsize_t)slab->start[axis] / chunk[axis] * chunk[axis];
        }
    }
    return cells;
}

static penna_status check(hid_t dataset, const struct hyperslab *slab, int64_t *unwritten, int depth);

/** A part that takes all of its source may not know that one's shape. */
static struct hyperslab source_cells(struct scope *scope, hid_t creation, size_t part, hid_t source)
{
    const hid_t taken = H5Pget_virtual_srcspace(creation, part);
    const bool is_box = taken >= 0 && H5Sget_select_type(scope_hold(scope, taken)) == H5S_SEL_HYPERSLABS &&
                        H5Sget_select_npoints(taken) > 0;

    return storage_bounds(is_box ? taken : scope_hold(scope, H5Dget_space(source)));
}

// NOLINTNEXTLINE(misc-no-recursion): to DEEPEST_SOURCE
static penna_status check_part(hid_t file, hid_t creation, size_t part, int64_t *unwritten, int depth)
{
    struct scope scope;
    char path[PATH_MAX] = "";
    char name[LONGEST_NAME + 1] = "";

    scope_begin(&scope);
    scope_check(&scope, H5Pget_virtual_filename(creation, part, path, sizeof path - 1));
    scope_check(&scope, H5Pget_virtual_dsetname(creation, part, name, sizeof name - 1));
    if (!scope_is_ok(&scope) || !unescape(path) || !unescape(name))
        return scope_end(&scope);

    const hid_t source = open_source(file, scope_hold(&scope, H5Fget_access_plist(file)), path);
    if (source < 0) {
        scope_fail(&scope, PGAS_FAIL(PENNA_SYSTEM_ERROR,
                                     "it is virtual, and its part %.200s is missing or damaged", path));
        return scope_end(&scope);
    }

    const hid_t dataset = scope_hold(&scope, H5Dopen2(scope_hold(&scope, source), name, H5P_DEFAULT));
    if (dataset >= 0) {
        const struct hyperslab cells = source_cells(&scope, creation, part, dataset);

        scope_fail(&scope, check(dataset, &cells, unwritten, depth + 1));
    }
    if (scope_end(&scope) == PENNA_OK)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_SYSTEM_ERROR,
                     "it is virtual, and its part \"%.100s\" in %.200s cannot be read: %s", name, path,
                     pgas_message());
}

/** Parts are counted by their bounds, so the count is an estimate if they interleave, or the slab cuts them.
 */
// NOLINTNEXTLINE(misc-no-recursion): to DEEPEST_SOURCE
static void check_parts(struct scope *scope, hid_t dataset, hid_t creation, const struct hyperslab *slab,
                        int64_t *unwritten, int depth)
{
    const hid_t file = scope_hold(scope, H5Iget_file_id(dataset));
    int64_t unmapped = hyperslab_cells(slab);
    size_t parts = 0;

    scope_check(scope, H5Pget_virtual_count(creation, &parts));
    for (size_t part = 0; part < parts && scope_is_ok(scope); part++) {
        const int64_t cells = cells_of_part(creation, part, slab);
        int64_t in_source = 0;

        if (cells > 0)
            scope_fail(scope, check_part(file, creation, part, unwritten ? &in_source : NULL, depth));
        unmapped = max64(0, unmapped - cells + min64(cells, in_source));
    }
    if (unwritten)
        *unwritten += unmapped;
}

// NOLINTNEXTLINE(misc-no-recursion): to DEEPEST_SOURCE
static penna_status check(hid_t dataset, const struct hyperslab *slab, int64_t *unwritten, int depth)
{
    struct scope scope;

    if (depth > DEEPEST_SOURCE)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "it is a part of itself");
    scope_begin(&scope);

    const hid_t creation = scope_hold(&scope, H5Dget_create_plist(dataset));
    const H5D_layout_t layout = H5Pget_layout(creation);
    if (layout == H5D_VIRTUAL &&
        H5Sget_simple_extent_ndims(scope_hold(&scope, H5Dget_space(dataset))) <= MOST_AXES)
        check_parts(&scope, dataset, creation, slab, unwritten, depth);
    else if (unwritten && layout == H5D_CHUNKED)
        *unwritten += count_in_missing_chunks(dataset, creation, slab);
    else if (unwritten && layout == H5D_CONTIGUOUS && H5Dget_storage_size(dataset) == 0 &&
             H5Pget_external_count(creation) == 0)
        *unwritten += hyperslab_cells(slab);
    return scope_end(&scope);
}

penna_status storage_check(hid_t dataset, const struct hyperslab *slab, int64_t *unwritten)
{
    return check(dataset, slab, unwritten, 0);
}
