/* One XDMF file for the files of a whole run, in the order of time. */
#ifndef DECOMP_IO_SERIES_H
#define DECOMP_IO_SERIES_H

#include "decomp/io/xdmf.h"

/** Adds the file at the absolute @p data_path, in place of any entry for the same file or time. One with no
 * time comes 1 after the last. The series is replaced whole or not at all, and the message is the reason
 * alone. */
penna_status series_add(const char *path, const struct xdmf *xdmf, const char *data_path);

#endif
