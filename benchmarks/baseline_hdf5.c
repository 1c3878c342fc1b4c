#include "benchmarks/baseline_hdf5.h"

#include <fcntl.h>
#include <hdf5.h>
#include <unistd.h>

bool write_plain_hdf5(const char *path, const void *bytes, size_t count)
{
    const hsize_t size = count;
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t space = H5Screate_simple(1, &size, NULL);
    const hid_t dataset =
        H5Dcreate2(file, "plain", H5T_NATIVE_UCHAR, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    bool written = H5Dwrite(dataset, H5T_NATIVE_UCHAR, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes) >= 0;

    H5Dclose(dataset);
    H5Sclose(space);
    written &= H5Fclose(file) >= 0;

    const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    written &= fsync(descriptor) == 0;
    close(descriptor);
    return written;
}
