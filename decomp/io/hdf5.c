/* The store on HDF5, serial or parallel. */
#include "decomp/io/hdf5_types.h"
#include "decomp/io/store.h"

#include <stdio.h>
#include <string.h>

static const char format_name[] = "penna_format";

struct handles {
    hid_t file;
    hid_t dataset;
    bool writes;
};

/** The scope of one call's use of HDF5: its first failure, and the identifiers to close at its end. HDF5's
 * error printing is off within it, and is restored afterwards. */
struct scope {
    struct pgas_error error;
    hid_t held[8];
    int count;
    H5E_auto2_t printer;
    void *printers_data;
};

static void scope_begin(struct scope *scope)
{
    *scope = (struct scope){0};
    H5Eget_auto2(H5E_DEFAULT, &scope->printer, &scope->printers_data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static penna_status scope_end(struct scope *scope)
{
    while (scope->count > 0)
        H5Idec_ref(scope->held[--scope->count]);
    H5Eset_auto2(H5E_DEFAULT, scope->printer, scope->printers_data);
    return pgas_error_take(&scope->error);
}

static bool is_ok(const struct scope *scope)
{
    return scope->error.status == PENNA_OK;
}

/** The innermost error has the cause. A failed system call's is buried among its arguments. */
static herr_t describe_error(unsigned depth, const H5E_error2_t *error, void *status)
{
    static const char lead[] = "error message = '";
    const char *text = error->desc ? error->desc : "";
    const char *reason = strstr(text, lead);

    if (error->min_num == H5E_NOTFOUND || error->min_num == H5E_BADTYPE || error->min_num == H5E_EXISTS ||
        error->min_num == H5E_ALREADYEXISTS)
        *(penna_status *)status = PENNA_INVALID_ARGUMENT;
    if (depth == 0 && reason)
        pgas_describe("%.*s", (int)strcspn(reason + strlen(lead), "'"), reason + strlen(lead));
    else if (depth == 0)
        pgas_describe("%s", text);
    return 0;
}

/** Notes the failure of an HDF5 call, and passes its result on. */
static hid_t check(struct scope *scope, hid_t result)
{
    penna_status status = PENNA_SYSTEM_ERROR;

    if (result >= 0 || !is_ok(scope))
        return result;
    pgas_describe("HDF5 failed");
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, describe_error, &status);
    pgas_error_keep(&scope->error, status);
    return result;
}

/** The same, for a new identifier, which scope_end() will close. */
static hid_t hold(struct scope *scope, hid_t id)
{
    if (id >= 0)
        scope->held[scope->count++] = id;
    return check(scope, id);
}

/** A name with a slash is of an attribute of the object before that. */
static const char *split_name(const char *name, char *object, size_t bytes)
{
    const char *slash = strrchr(name, '/');

    snprintf(object, bytes, "/%.*s", slash ? (int)(slash - name) : 0, name);
    return slash ? slash + 1 : name;
}

static penna_status hdf5_write_attribute(void *file, const char *name, penna_type type, const void *value)
{
    const struct handles *handles = file;
    struct scope scope;
    char object[LONGEST_NAME + 2];
    const char *own = split_name(name, object, sizeof object);

    scope_begin(&scope);
    const hid_t cell = hold(&scope, hdf5_type_of(type, H5I_INVALID_HID));
    const hid_t space = hold(&scope, H5Screate(H5S_SCALAR));
    const hid_t creation = hold(&scope, H5Pcreate(H5P_ATTRIBUTE_CREATE));
    check(&scope, H5Pset_char_encoding(creation, H5T_CSET_UTF8));
    const hid_t attribute = hold(&scope, H5Acreate_by_name(handles->file, object, own, cell, space, creation,
                                                           H5P_DEFAULT, H5P_DEFAULT));
    check(&scope, H5Awrite(attribute, cell, value));
    return scope_end(&scope);
}

/** HDF5 clips an integer that does not fit, and says nothing. A long double holds any of 64 bits. */
static void read_integer(struct scope *scope, hid_t attribute, penna_type type, void *value)
{
    const long double beyond = type == PENNA_I32 ? 0x1p31L : 0x1p63L;
    long double exact = 0;

    check(scope, H5Aread(attribute, H5T_NATIVE_LDOUBLE, &exact));
    if (exact < -beyond || exact >= beyond)
        pgas_error_keep(&scope->error,
                        PGAS_FAIL(PENNA_INVALID_ARGUMENT, "it is %.0Lf, which the type cannot hold", exact));
    else
        check(scope, H5Aread(attribute, type == PENNA_I32 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64, value));
}

static bool attribute_suits(hid_t stored, penna_type type)
{
    const H5T_class_t class = H5Tget_class(stored);

    if (type == PENNA_C64 || type == PENNA_C128)
        return class == H5T_COMPOUND && hdf5_nearest_type(stored) != 0;
    return class == H5T_INTEGER || (class == H5T_FLOAT && (type == PENNA_F32 || type == PENNA_F64));
}

static penna_status hdf5_read_attribute(void *file, const char *name, penna_type type, void *value)
{
    const struct handles *handles = file;
    struct scope scope;
    char object[LONGEST_NAME + 2];
    char described[32];
    const char *own = split_name(name, object, sizeof object);

    scope_begin(&scope);
    const hid_t attribute =
        hold(&scope, H5Aopen_by_name(handles->file, object, own, H5P_DEFAULT, H5P_DEFAULT));
    const hid_t stored = hold(&scope, H5Aget_type(attribute));
    const hssize_t count = H5Sget_simple_extent_npoints(hold(&scope, H5Aget_space(attribute)));
    if (!is_ok(&scope))
        return scope_end(&scope);

    hdf5_describe_type(stored, described, sizeof described);
    if (count != 1 || !attribute_suits(stored, type))
        pgas_error_keep(&scope.error, PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                                                "it holds %lld of %s, and not one number of that type",
                                                (long long)count, described));
    else if (type == PENNA_I32 || type == PENNA_I64)
        read_integer(&scope, attribute, type, value);
    else
        check(&scope, H5Aread(attribute, hold(&scope, hdf5_type_of(type, stored)), value));
    return scope_end(&scope);
}

#ifdef H5_HAVE_PARALLEL
enum { IS_PARALLEL = true };

static herr_t use_mpi_io(hid_t access, MPI_Comm comm)
{
    return H5Pset_fapl_mpio(access, comm, MPI_INFO_NULL);
}
#else
enum { IS_PARALLEL = false };

static herr_t use_mpi_io(hid_t access, MPI_Comm comm)
{
    (void)access;
    (void)comm;
    return -1;
}
#endif

/** Another tool's file has no version. */
static penna_status check_format(struct handles *handles, bool versioned)
{
    int32_t format = FILE_FORMAT;
    const penna_status status =
        versioned ? hdf5_read_attribute(handles, format_name, PENNA_I32, &format) : PENNA_OK;

    if (status == PENNA_OK && format > FILE_FORMAT)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "its format is version %d, and Penna %s reads up to version %d",
                         format, penna_version(), FILE_FORMAT);
    return status;
}

static penna_status hdf5_open(const char *path, bool create, MPI_Comm comm, void *file)
{
    struct handles *handles = file;
    struct scope scope;

    *handles = (struct handles){H5I_INVALID_HID, H5I_INVALID_HID, create};
    scope_begin(&scope);
    const hid_t access = hold(&scope, H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 12, 1) || (H5_VERS_MINOR == 10 && H5_VERSION_GE(1, 10, 7))
    /* Parallel file systems often have no locks, and a file is written under a name of its own. */
    check(&scope, H5Pset_file_locking(access, false, true));
#endif
    if (comm != MPI_COMM_NULL)
        check(&scope, use_mpi_io(access, comm));
    if (is_ok(&scope))
        handles->file = check(&scope, create ? H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access)
                                             : H5Fopen(path, H5F_ACC_RDONLY, access));

    const bool versioned = is_ok(&scope) && check(&scope, H5Aexists(handles->file, format_name)) > 0;
    const penna_status status = scope_end(&scope);
    if (status != PENNA_OK)
        return status;
    return create ? hdf5_write_attribute(handles, format_name, PENNA_I32, &(int32_t){FILE_FORMAT})
                  : check_format(handles, versioned);
}

static penna_status hdf5_close(void *file)
{
    const struct handles *handles = file;
    struct scope scope;

    scope_begin(&scope);
    if (handles->file >= 0 && handles->writes) /* in parallel, this has every node empty its cache */
        check(&scope, H5Fflush(handles->file, H5F_SCOPE_LOCAL));
    if (handles->file >= 0)
        check(&scope, H5Fclose(handles->file));
    return scope_end(&scope);
}

/** HDF5 lists the slowest axis first, and a dataset may have fewer than three. */
static void reverse(const int64_t values[3], int rank, hsize_t reversed[3])
{
    for (int i = 0; i < rank; i++)
        reversed[i] = (hsize_t)values[rank - 1 - i];
}

static penna_status hdf5_create_dataset(void *file, const char *name, const struct dataset *dataset,
                                        int compression)
{
    struct handles *handles = file;
    struct scope scope;
    hsize_t sizes[3];

    scope_begin(&scope);
    const hid_t link = hold(&scope, H5Pcreate(H5P_LINK_CREATE));
    const hid_t creation = hold(&scope, H5Pcreate(H5P_DATASET_CREATE));
    check(&scope, H5Pset_create_intermediate_group(link, 1));
    check(&scope, H5Pset_char_encoding(link, H5T_CSET_UTF8));
    check(&scope, H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
    if (compression > 0) {
        reverse(dataset->hdf5_chunk, 3, sizes);
        check(&scope, H5Pset_chunk(creation, 3, sizes));
        check(&scope, H5Pset_shuffle(creation));
        check(&scope, H5Pset_deflate(creation, (unsigned)compression));
    }
    reverse(dataset->dims, 3, sizes);
    const hid_t space = hold(&scope, H5Screate_simple(3, sizes, NULL));
    const hid_t cell = hold(&scope, hdf5_type_of(dataset->type, H5I_INVALID_HID));
    if (is_ok(&scope))
        handles->dataset =
            check(&scope, H5Dcreate2(handles->file, name, cell, space, link, creation, H5P_DEFAULT));
    return scope_end(&scope);
}

static void describe_dataset(hid_t stored, int rank, const hsize_t sizes[], struct dataset *dataset)
{
    char *const end = dataset->described + sizeof dataset->described;
    char *text = dataset->described;
    char type[32];

    for (int i = rank - 1; i >= 0 && end - text > 64; i--)
        text += snprintf(text, (size_t)(end - text), i ? "%llu x " : "%llu ", (unsigned long long)sizes[i]);
    hdf5_describe_type(stored, type, sizeof type);
    snprintf(text, (size_t)(end - text), "%s%s", rank ? "" : "a scalar ", type);
}

/** Without this check, HDF5 reports a missing filter only as an error about its plugin directory. */
static void check_filters(struct scope *scope, hid_t creation)
{
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        char name[64] = "";
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, sizeof name, name, NULL);

        if (H5Zfilter_avail(filter) <= 0)
            pgas_error_keep(&scope->error,
                            PGAS_FAIL(PENNA_UNSUPPORTED, "it needs the filter %d (%s), which this HDF5 lacks",
                                      filter, name));
    }
}

static penna_status hdf5_open_dataset(void *file, const char *name, struct dataset *dataset)
{
    struct handles *handles = file;
    struct scope scope;
    hsize_t sizes[H5S_MAX_RANK];
    hsize_t chunk[H5S_MAX_RANK];

    scope_begin(&scope);
    handles->dataset = check(&scope, H5Dopen2(handles->file, name, H5P_DEFAULT));
    const hid_t stored = hold(&scope, H5Dget_type(handles->dataset));
    const hid_t creation = hold(&scope, H5Dget_create_plist(handles->dataset));
    const hid_t space = hold(&scope, H5Dget_space(handles->dataset));
    const int rank = (int)check(&scope, H5Sget_simple_extent_dims(space, sizes, NULL));
    if (!is_ok(&scope))
        return scope_end(&scope);

    check_filters(&scope, creation);
    const bool chunked =
        H5Pget_layout(creation) == H5D_CHUNKED && H5Pget_chunk(creation, rank, chunk) == rank;
    *dataset = (struct dataset){.type = rank >= 1 && rank <= 3 ? hdf5_nearest_type(stored) : 0};
    for (int axis = 0; axis < 3; axis++) {
        dataset->dims[axis] = axis < rank ? (int64_t)sizes[rank - 1 - axis] : 1;
        dataset->hdf5_chunk[axis] = axis < rank && chunked ? (int64_t)chunk[rank - 1 - axis] : 1;
    }
    describe_dataset(stored, rank, sizes, dataset);
    return scope_end(&scope);
}

static penna_status hdf5_close_dataset(void *file)
{
    struct handles *handles = file;
    struct scope scope;

    scope_begin(&scope);
    if (handles->dataset >= 0)
        check(&scope, H5Dclose(handles->dataset));
    handles->dataset = H5I_INVALID_HID;
    return scope_end(&scope);
}

static penna_status hdf5_transfer(void *file, bool writes, const struct box *box, penna_type type,
                                  void *cells)
{
    const struct handles *handles = file;
    struct scope scope;
    hsize_t start[3];
    hsize_t count[3];

    scope_begin(&scope);
    const hid_t cell = hold(&scope, hdf5_type_of(type, hold(&scope, H5Dget_type(handles->dataset))));
    const hid_t in_file = hold(&scope, H5Dget_space(handles->dataset));
    const int rank = H5Sget_simple_extent_ndims(in_file);
    reverse(box->start, rank, start);
    reverse(box->extent, rank, count);
    const hid_t in_memory = hold(&scope, H5Screate_simple(rank, count, NULL));
    check(&scope, H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, count, NULL));
    check(&scope, writes ? H5Dwrite(handles->dataset, cell, in_memory, in_file, H5P_DEFAULT, cells)
                         : H5Dread(handles->dataset, cell, in_memory, in_file, H5P_DEFAULT, cells));
    return scope_end(&scope);
}

static void hdf5_describe(char *detail, size_t bytes)
{
    unsigned version[3] = {0, 0, 0};

    H5get_libversion(&version[0], &version[1], &version[2]);
    snprintf(detail, bytes, "HDF5 %u.%u.%u, %s", version[0], version[1], version[2],
             IS_PARALLEL ? "parallel" : "serial, so rank 0 does the writing");
}

const struct store store_hdf5 = {
    .parallel = IS_PARALLEL,
    .state_bytes = sizeof(struct handles),
    .describe = hdf5_describe,
    .open = hdf5_open,
    .close = hdf5_close,
    .create_dataset = hdf5_create_dataset,
    .open_dataset = hdf5_open_dataset,
    .close_dataset = hdf5_close_dataset,
    .transfer = hdf5_transfer,
    .write_attribute = hdf5_write_attribute,
    .read_attribute = hdf5_read_attribute,
};
