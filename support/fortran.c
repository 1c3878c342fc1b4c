#include "support/fortran.h"

#include "support/flag.h"

#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* Of whichever OpenACC runtime the program has. */
extern void *acc_get_cuda_stream(int queue) __attribute__((weak));

enum { ACC_ASYNC_NOVAL = -1, SHAPE_TEXT_BYTES = 160 };

int64_t support_element_bytes(const struct fortran_descriptor *array)
{
    return (int64_t)array->element_bytes;
}

bool support_shape_fits(int rank, const int64_t array[], const int64_t layout[LAYOUT_SHAPE])
{
    const int64_t row = layout[0] * layout[1];
    const int64_t plane = row * layout[2];
    const int64_t whole = plane * layout[3];
    int64_t bytes = array[0];
    int d = 1;

    if (rank <= 1 || whole == 0)
        return true;
    for (; d <= rank && bytes != whole; d++) {
        if (array[d] < 0)
            return true;
        bytes *= array[d];
        if (bytes > layout[0] && bytes != row && bytes != plane && bytes != whole && array[d] != 1)
            return false;
    }
    for (; d <= rank && d <= 3 && layout[3] == 1;
         d++) /* these are the layout's, and hold no further fields */
        if (array[d] > 1)
            return false;
    return bytes == whole;
}

static const char *spell(int rank, const int64_t shape[], char text[SHAPE_TEXT_BYTES])
{
    *text = '\0';
    for (int d = 1; d <= rank; d++) {
        const size_t used = strlen(text);

        if (shape[d] < 0)
            snprintf(text + used, SHAPE_TEXT_BYTES - used, ", *");
        else
            snprintf(text + used, SHAPE_TEXT_BYTES - used, "%s%lld", d > 1 ? ", " : "", (long long)shape[d]);
    }
    return text;
}

bool support_shape_complain(const char *name, int rank, const int64_t array[],
                            const int64_t layout[LAYOUT_SHAPE])
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    const bool strict = support_flag("PENNA_STRICT_SHAPES");
    char texts[2][SHAPE_TEXT_BYTES];
    int process = 0;
    int ended = 0;

    if (!strict && atomic_flag_test_and_set(&warned))
        return false;
    MPI_Finalized(&ended);
    if (!ended)
        MPI_Comm_rank(MPI_COMM_WORLD, &process);
    fprintf(stderr, "penna: %son rank %d: %s has the shape (%s), and its layout (%s)%s\n",
            strict ? "" : "warning: ", process, name, spell(rank, array, texts[0]),
            spell(3, layout, texts[1]),
            strict ? ""
                   : "; its first elements are taken in the layout's shape, and PENNA_STRICT_SHAPES=yes "
                     "would refuse it");
    return strict;
}

intptr_t support_acc_stream(int32_t queue)
{
    return acc_get_cuda_stream && queue >= ACC_ASYNC_NOVAL ? (intptr_t)acc_get_cuda_stream(queue) : 0;
}
