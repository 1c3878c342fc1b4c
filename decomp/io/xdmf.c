#include "decomp/io/xdmf.h"

#include "pgas/base/numerals.h"

#include <string.h>

static bool is_integer(penna_type type)
{
    return type == PENNA_I32 || type == PENNA_I64;
}

penna_status xdmf_add(struct xdmf *xdmf, const char *name, const struct dataset *dataset)
{
    if (dataset->type != PENNA_F32 && dataset->type != PENNA_F64 && !is_integer(dataset->type))
        return PENNA_OK;

    struct xdmf_field *fields = pgas_make_room(xdmf->fields, xdmf->count, &xdmf->capacity, sizeof *fields);
    if (!fields)
        return PENNA_NO_MEMORY;
    xdmf->fields = fields;

    struct xdmf_field *field = &fields[xdmf->count++];
    snprintf(field->name, sizeof field->name, "%s", name + strspn(name, "/"));
    memcpy(field->dims, dataset->dims, sizeof field->dims);
    field->type = dataset->type;
    return PENNA_OK;
}

void xdmf_path(const char *data_path, char path[PATH_MAX + 8])
{
    const char *dot = strrchr(data_path, '.');
    const bool replaced = dot && (strcmp(dot, ".h5") == 0 || strcmp(dot, ".hdf5") == 0);

    snprintf(path, PATH_MAX + 8, "%.*s.xdmf", replaced ? (int)(dot - data_path) : PATH_MAX, data_path);
}

static void print_text(FILE *file, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"", *text) || (unsigned char)*text < ' ')
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text, file);
    }
}

static void print_sizes(FILE *file, const int64_t dims[3])
{
    fprintf(file, "Dimensions=\"%lld %lld %lld\"", (long long)dims[2], (long long)dims[1],
            (long long)dims[0]);
}

static void print_vector(FILE *file, const double vector[3])
{
    fprintf(file,
            "        <DataItem Dimensions=\"3\" NumberType=\"Float\" Precision=\"8\" Format=\"XML\">%.17g "
            "%.17g %.17g</DataItem>\n",
            vector[2], vector[1], vector[0]);
}

static void print_field(FILE *file, const struct xdmf_field *field, const char *data_name)
{
    fputs("      <Attribute Name=\"", file);
    print_text(file, field->name);
    fputs("\" AttributeType=\"Scalar\" Center=\"Node\">\n        <DataItem ", file);
    print_sizes(file, field->dims);
    fprintf(file, " NumberType=\"%s\" Precision=\"%zu\" Format=\"HDF\">",
            is_integer(field->type) ? "Int" : "Float", penna_type_size(field->type));
    fputs("./", file); /* VTK takes a letter beyond ASCII for a space, and trims it from either end */
    print_text(file, data_name);
    fputs(":/", file);
    print_text(file, field->name);
    if ((unsigned char)field->name[strlen(field->name) - 1] - (unsigned)'!' > '~' - '!')
        fputs("/.", file);
    fputs("</DataItem>\n      </Attribute>\n", file);
}

static bool same_dims(const struct xdmf_field *a, const struct xdmf_field *b)
{
    return memcmp(a->dims, b->dims, sizeof a->dims) == 0;
}

/** The grid of all the fields that have the size of the @p first. */
static void print_grid(FILE *file, const struct xdmf *xdmf, const struct xdmf_field *first,
                       const char *data_name)
{
    fprintf(file,
            "    <Grid Name=\"%lldx%lldx%lld\" GridType=\"Uniform\">\n      <Topology "
            "TopologyType=\"3DCoRectMesh\" ",
            (long long)first->dims[0], (long long)first->dims[1], (long long)first->dims[2]);
    print_sizes(file, first->dims);
    fputs("/>\n      <Geometry GeometryType=\"ORIGIN_DXDYDZ\">\n", file);
    print_vector(file, xdmf->origin);
    print_vector(file, xdmf->spacing);
    fputs("      </Geometry>\n", file);
    for (const struct xdmf_field *field = first; field < xdmf->fields + xdmf->count; field++)
        if (same_dims(field, first))
            print_field(file, field, data_name);
    fputs("    </Grid>\n", file);
}

void xdmf_print(const struct xdmf *xdmf, const char *data_path, FILE *file)
{
    const char *slash = strrchr(data_path, '/');
    locale_t before = pgas_numerals_begin();

    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"2.0\">\n  <Domain>\n", file);
    for (size_t i = 0; i < xdmf->count; i++) {
        size_t first = 0;

        while (!same_dims(&xdmf->fields[first], &xdmf->fields[i]))
            first++;
        if (first == i)
            print_grid(file, xdmf, &xdmf->fields[i], slash ? slash + 1 : data_path);
    }
    fputs("  </Domain>\n</Xdmf>\n", file);
    pgas_numerals_end(before);
}
