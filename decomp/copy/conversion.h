/* What a copy does to the numbers that it moves. Kernels read this too. */
#ifndef DECOMP_COPY_CONVERSION_H
#define DECOMP_COPY_CONVERSION_H

enum conversion {
    CONVERT_NOTHING,
    CONVERT_TO_FLOAT, /* from doubles, to nearest */
    CONVERT_TO_DOUBLE /* from floats */
};

#endif
