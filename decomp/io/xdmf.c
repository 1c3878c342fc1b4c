#include "decomp/io/xdmf.h"

#include "pgas/base/numerals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const xdmf_coordinate_names[3] = {"coordinates/x", "coordinates/y", "coordinates/z"};

penna_status xdmf_add(struct xdmf *xdmf, const char *name, const struct dataset *dataset,
                      const int64_t dims[3], const struct part *part)
{
    struct xdmf_dataset *list = pgas_make_room(xdmf->datasets, xdmf->count, &xdmf->capacity, sizeof *list);

    if (!list)
        return PENNA_NO_MEMORY;
    xdmf->datasets = list;

    struct xdmf_dataset *added = &list[xdmf->count++];
    *added = (struct xdmf_dataset){
        .is_rows = dataset->axes == 1, .type = dataset->type, .offset = dataset->offset, .part = *part};
    snprintf(added->name, sizeof added->name, "%s", name + strspn(name, "/"));
    memcpy(added->dims, dims, sizeof added->dims);
    return PENNA_OK;
}

static const struct xdmf_dataset *find(const struct xdmf *xdmf, const char *name)
{
    for (size_t i = 0; i < xdmf->count; i++)
        if (strcmp(xdmf->datasets[i].name, name + strspn(name, "/")) == 0)
            return &xdmf->datasets[i];
    return NULL;
}

bool xdmf_has(const struct xdmf *xdmf, const char *name)
{
    return find(xdmf, name) != NULL;
}

void xdmf_release(struct xdmf *xdmf)
{
    for (int axis = 0; axis < 3; axis++)
        free(xdmf->coordinates[axis]);
    free(xdmf->datasets);
}

void xdmf_path(const char *data_path, char path[PATH_MAX + 8])
{
    const char *dot = strrchr(data_path, '.');
    const bool replaced = dot && (strcmp(dot, ".h5") == 0 || strcmp(dot, ".hdf5") == 0);

    snprintf(path, PATH_MAX + 8, "%.*s.xdmf", replaced ? (int)(dot - data_path) : PATH_MAX, data_path);
}

/** The length of a name's group, with its slash. */
static int group_length(const char *name)
{
    const char *slash = strrchr(name, '/');

    return slash ? (int)(slash + 1 - name) : 0;
}

static bool is_drawn(const struct xdmf_dataset *dataset)
{
    return (cell_kind_of(dataset->type) == CELL_REAL || cell_kind_of(dataset->type) == CELL_INTEGER) &&
           cells_in(dataset->part.count) > 0;
}

static bool share_grid(const struct xdmf_dataset *a, const struct xdmf_dataset *b)
{
    const int group = group_length(a->name);

    if (a->is_rows && (group != group_length(b->name) || strncmp(a->name, b->name, (size_t)group) != 0))
        return false;
    return is_drawn(a) && is_drawn(b) && a->is_rows == b->is_rows &&
           memcmp(a->dims, b->dims, sizeof a->dims) == 0 && memcmp(&a->part, &b->part, sizeof a->part) == 0;
}

/** The rows called x, y or z in the group of some others, or NULL. */
static const struct xdmf_dataset *find_positions(const struct xdmf *xdmf, const struct xdmf_dataset *rows,
                                                 int axis)
{
    char name[LONGEST_NAME + 2];

    snprintf(name, sizeof name, "%.*s%c", group_length(rows->name), rows->name, axis_name(axis));

    const struct xdmf_dataset *found = find(xdmf, name);
    return found && share_grid(found, rows) ? found : NULL;
}

static bool begins_grid(const struct xdmf *xdmf, const struct xdmf_dataset *dataset)
{
    if (!is_drawn(dataset))
        return false;
    for (const struct xdmf_dataset *earlier = xdmf->datasets; earlier < dataset; earlier++)
        if (share_grid(earlier, dataset))
            return false;
    for (int axis = 0; axis < 3 && dataset->is_rows; axis++)
        if (!find_positions(xdmf, dataset, axis))
            return false;
    return true;
}

int xdmf_count_grids(const struct xdmf *xdmf)
{
    int grids = 0;

    for (size_t i = 0; i < xdmf->count; i++)
        grids += begins_grid(xdmf, &xdmf->datasets[i]);
    return grids;
}

void xdmf_print_text(FILE *file, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"", *text) || (unsigned char)*text < ' ')
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text, file);
    }
}

struct printer {
    const struct xdmf *xdmf;
    const char *data_name;
    FILE *file;
};

static void print_sizes(FILE *file, const struct xdmf_dataset *dataset)
{
    const int64_t *count = dataset->part.count;

    if (dataset->is_rows)
        fprintf(file, "Dimensions=\"%lld\"", (long long)count[0]);
    else
        fprintf(file, "Dimensions=\"%lld %lld %lld\"", (long long)count[2], (long long)count[1],
                (long long)count[0]);
}

/** VTK takes a letter beyond ASCII for a space, and trims it from either end. */
static void print_data(const struct printer *printer, const struct xdmf_dataset *dataset)
{
    FILE *file = printer->file;

    fputs("        <DataItem ", file);
    print_sizes(file, dataset);
    fprintf(file, " NumberType=\"%s\" Precision=\"%zu\" ",
            cell_kind_of(dataset->type) == CELL_INTEGER ? "Int" : "Float", penna_type_size(dataset->type));
    if (printer->xdmf->is_raw)
        fprintf(file, "Format=\"Binary\" Endian=\"Native\" Seek=\"%lld\">./", (long long)dataset->offset);
    else
        fputs("Format=\"HDF\">./", file);
    xdmf_print_text(file, printer->data_name);
    if (!printer->xdmf->is_raw) {
        fputs(":/", file);
        xdmf_print_text(file, dataset->name);
        if ((unsigned char)dataset->name[strlen(dataset->name) - 1] - (unsigned)'!' > '~' - '!')
            fputs("/.", file);
    }
    fputs("</DataItem>\n", file);
}

static void begin_numbers(FILE *file, int64_t count)
{
    fprintf(file,
            "        <DataItem Dimensions=\"%lld\" NumberType=\"Float\" Precision=\"8\" Format=\"XML\">",
            (long long)count);
}

static bool is_stretched(const struct xdmf *xdmf, const struct xdmf_dataset *field, int axis)
{
    return xdmf->coordinates[axis] && xdmf->coordinate_counts[axis] == field->dims[axis];
}

void xdmf_check_coordinates(const struct xdmf *xdmf, const char *data_path)
{
    for (int axis = 0; axis < 3; axis++) {
        bool fits = !xdmf->coordinates[axis];

        for (size_t i = 0; i < xdmf->count; i++)
            fits |= is_stretched(xdmf, &xdmf->datasets[i], axis);
        if (!fits && xdmf_count_grids(xdmf) > 0)
            pgas_warn("no field of %s has %lld cells along %c, so those coordinates are not drawn", data_path,
                      (long long)xdmf->coordinate_counts[axis], axis_name(axis));
    }
}

/** Of a field's @p index along an @p axis of its part. */
static double coordinate(const struct xdmf *xdmf, const struct xdmf_dataset *field, int axis, int64_t index)
{
    const int64_t cell = field->part.start[axis] + index * field->part.step[axis];

    return is_stretched(xdmf, field, axis) ? xdmf->coordinates[axis][cell]
                                           : xdmf->origin[axis] + (double)cell * xdmf->spacing[axis];
}

static void print_axis(const struct printer *printer, const struct xdmf_dataset *field, int axis)
{
    const int64_t count = field->part.count[axis];

    if (is_stretched(printer->xdmf, field, axis) && count == field->dims[axis] && !printer->xdmf->is_raw) {
        struct xdmf_dataset stored = {.is_rows = true, .type = PENNA_F64, .part.count = {count}};

        snprintf(stored.name, sizeof stored.name, "%s", xdmf_coordinate_names[axis]);
        print_data(printer, &stored);
        return;
    }
    begin_numbers(printer->file, count);
    for (int64_t i = 0; i < count; i++)
        fprintf(printer->file, i ? " %.17g" : "%.17g", coordinate(printer->xdmf, field, axis, i));
    fputs("</DataItem>\n", printer->file);
}

static void print_even_axes(const struct printer *printer, const struct xdmf_dataset *field)
{
    const struct xdmf *xdmf = printer->xdmf;

    begin_numbers(printer->file, 3);
    for (int axis = 2; axis >= 0; axis--)
        fprintf(printer->file, axis ? "%.17g " : "%.17g</DataItem>\n", coordinate(xdmf, field, axis, 0));
    begin_numbers(printer->file, 3);
    for (int axis = 2; axis >= 0; axis--)
        fprintf(printer->file, axis ? "%.17g " : "%.17g</DataItem>\n",
                xdmf->spacing[axis] * (double)field->part.step[axis]);
}

static void print_mesh(const struct printer *printer, const struct xdmf_dataset *field)
{
    bool is_even = true;

    for (int axis = 0; axis < 3; axis++)
        is_even &= !is_stretched(printer->xdmf, field, axis);
    fprintf(printer->file, "      <Topology TopologyType=\"%s\" ", is_even ? "3DCoRectMesh" : "3DRectMesh");
    print_sizes(printer->file, field);
    fprintf(printer->file, "/>\n      <Geometry GeometryType=\"%s\">\n",
            is_even ? "ORIGIN_DXDYDZ" : "VXVYVZ");
    if (is_even)
        print_even_axes(printer, field);
    for (int axis = 0; axis < 3 && !is_even; axis++)
        print_axis(printer, field, axis);
    fputs("      </Geometry>\n", printer->file);
}

static void print_points(const struct printer *printer, const struct xdmf_dataset *rows)
{
    fprintf(printer->file,
            "      <Topology TopologyType=\"Polyvertex\" NumberOfElements=\"%lld\" NodesPerElement=\"1\"/>\n"
            "      <Geometry GeometryType=\"X_Y_Z\">\n",
            (long long)rows->part.count[0]);
    for (int axis = 0; axis < 3; axis++)
        print_data(printer, find_positions(printer->xdmf, rows, axis));
    fputs("      </Geometry>\n", printer->file);
}

void xdmf_print_time(FILE *file, double time)
{
    if (isfinite(time))
        fprintf(file, "      <Time Value=\"%.17g\"/>\n", time);
}

/** A whole field's is called by its size, and any other after its @p first dataset. */
static void print_grid(const struct printer *printer, const struct xdmf_dataset *first, double time)
{
    const struct xdmf *xdmf = printer->xdmf;
    FILE *file = printer->file;

    fputs("    <Grid Name=\"", file);
    if (first->is_rows || memcmp(first->dims, first->part.count, sizeof first->dims) != 0)
        xdmf_print_text(file, first->name);
    else
        fprintf(file, "%lldx%lldx%lld", (long long)first->dims[0], (long long)first->dims[1],
                (long long)first->dims[2]);
    fputs("\" GridType=\"Uniform\">\n", file);
    xdmf_print_time(file, time);
    (first->is_rows ? print_points : print_mesh)(printer, first);
    for (const struct xdmf_dataset *dataset = first; dataset < xdmf->datasets + xdmf->count; dataset++) {
        if (!share_grid(dataset, first))
            continue;
        fputs("      <Attribute Name=\"", file);
        xdmf_print_text(file, dataset->name);
        fputs("\" AttributeType=\"Scalar\" Center=\"Node\">\n", file);
        print_data(printer, dataset);
        fputs("      </Attribute>\n", file);
    }
    fputs("    </Grid>\n", file);
}

void xdmf_print_grids(const struct xdmf *xdmf, const char *data_name, double time, FILE *file)
{
    const struct printer printer = {xdmf, data_name, file};

    for (size_t i = 0; i < xdmf->count; i++)
        if (begins_grid(xdmf, &xdmf->datasets[i]))
            print_grid(&printer, &xdmf->datasets[i], time);
}

void xdmf_print(const struct xdmf *xdmf, const char *data_path, FILE *file)
{
    const char *slash = strrchr(data_path, '/');
    locale_t before = pgas_numerals_begin();

    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"2.0\">\n  <Domain>\n", file);
    xdmf_print_grids(xdmf, slash ? slash + 1 : data_path, xdmf->time, file);
    fputs("  </Domain>\n</Xdmf>\n", file);
    pgas_numerals_end(before);
}
