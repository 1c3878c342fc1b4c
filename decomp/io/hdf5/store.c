/* The store on HDF5, serial or parallel: opening and closing its files. */
#include "decomp/io/hdf5/handles.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char format_name[] = "penna_format";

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

static penna_status check_format(struct handles *handles)
{
    struct attribute format = {.type = PENNA_I32, .count = 1};
    penna_status status = hdf5_read_attribute(handles, format_name, &format);
    const int32_t version = status == PENNA_OK && format.count == 1 ? *(int32_t *)format.values : FILE_FORMAT;

    if (version > FILE_FORMAT)
        status = PGAS_FAIL(PENNA_UNSUPPORTED, "its format is version %d, and Penna %s reads up to version %d",
                           version, penna_version(), FILE_FORMAT);
    free(format.values);
    return status;
}

/** For a file that HDF5 has refused with that @p status: names the format, if it is one that is mistaken for
 * HDF5. */
static penna_status name_other_format(const char *path, penna_status status)
{
    FILE *file = fopen(path, "re");
    char magic[5] = "";

    if (!file)
        return status;
    if (fread(magic, 1, 4, file) == 4 && strncmp(magic, "CDF", 3) == 0)
        status =
            PGAS_FAIL(PENNA_UNSUPPORTED, "it is netCDF-3, which is not HDF5: convert it by nccopy -k nc4");
    else if (strcmp(magic, "\016\003\023\001") == 0)
        status = PGAS_FAIL(PENNA_UNSUPPORTED, "it is HDF4, which is not HDF5: convert it by h4toh5");
    fclose(file);
    return status;
}

static void make_witness(struct scope *scope, struct handles *handles)
{
    snprintf(handles->property, sizeof handles->property, "penna %p", (void *)handles);
    handles->witness = scope_check(scope, H5Pcreate(H5P_LINK_ACCESS));
    scope_check(scope,
                H5Pinsert2(handles->witness, handles->property, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
}

static penna_status hdf5_open(const char *path, bool create, MPI_Comm comm, void *file)
{
    struct handles *handles = file;
    struct scope scope;

    *handles = (struct handles){.file = H5I_INVALID_HID, .dataset = H5I_INVALID_HID, .writes = create};
    scope_begin(&scope);
    make_witness(&scope, handles);

    const hid_t access = scope_hold(&scope, H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 12, 1) || (H5_VERS_MINOR == 10 && H5_VERSION_GE(1, 10, 7))
    /* Parallel file systems often have no locks, and a file is written under a name of its own. */
    scope_check(&scope, H5Pset_file_locking(access, false, true));
#endif
    if (comm != MPI_COMM_NULL)
        scope_check(&scope, use_mpi_io(access, comm));
    if (scope_is_ok(&scope))
        handles->file = scope_check(&scope, create ? H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access)
                                                   : H5Fopen(path, H5F_ACC_RDONLY, access));
    handles->is_foreign =
        !create && scope_is_ok(&scope) && scope_check(&scope, H5Aexists(handles->file, format_name)) == 0;

    const penna_status status = scope_end(&scope);
    const struct attribute format = {PENNA_I32, true, 1, &(int32_t){FILE_FORMAT}, 0};
    if (status != PENNA_OK)
        return create ? status : name_other_format(path, status);
    if (create)
        return hdf5_write_attribute(handles, format_name, &format);
    return handles->is_foreign ? PENNA_OK : check_format(handles);
}

static penna_status hdf5_close(void *file)
{
    const struct handles *handles = file;
    struct scope scope;

    if (!handles_begin(handles, &scope))
        return scope_end(&scope);
    scope_hold(&scope, handles->witness);
    if (handles->file >= 0 && handles->writes) /* in parallel, this has every node empty its cache */
        scope_check(&scope, H5Fflush(handles->file, H5F_SCOPE_LOCAL));
    if (handles->file >= 0)
        scope_check(&scope, H5Fclose(handles->file));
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
    .check_storage = hdf5_check_storage,
    .transfer = hdf5_transfer,
    .write_attribute = hdf5_write_attribute,
    .read_attribute = hdf5_read_attribute,
};
