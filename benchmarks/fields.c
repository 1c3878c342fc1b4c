#include "benchmarks/fields.h"

#include <stdlib.h>
#include <string.h>

enum { POISON = 0xff };

double fields_host_bytes(const struct bench *bench, size_t bytes, int sets)
{
    return (double)bytes * (1 + (!bench->machine->is_gpu ? sets * bench->fields : 0));
}

void fields_create(const struct bench *bench, size_t bytes, struct fields *fields)
{
    fields->bytes = bytes;
    for (int field = 0; field < bench->fields; field++) {
        void **array = &fields->arrays[field];

        if (bench->arguments.arrays == ARRAYS_HEAP) {
            set_up(penna_alloc(bench->context, bytes, array));
            continue;
        }
        *array = machine_try_allocate(bytes);
        if (!everywhere(*array))
            bench_exit(EXIT_FAILED, "out of %s memory for arrays of %zu bytes", bench->machine->name, bytes);
        if (bench->arguments.arrays == ARRAYS_REGISTERED)
            set_up(penna_register(bench->context, *array, bytes));
    }
}

void fields_destroy(const struct bench *bench, struct fields *fields)
{
    for (int field = 0; field < bench->fields; field++) {
        if (bench->arguments.arrays == ARRAYS_REGISTERED)
            set_up(penna_unregister(bench->context, fields->arrays[field]));
        if (bench->arguments.arrays == ARRAYS_HEAP)
            set_up(penna_free(bench->context, fields->arrays[field]));
        else
            machine_release(fields->arrays[field]);
    }
}

void fields_transfer(void *to, const void *from, size_t bytes)
{
    machine_copy(to, from, bytes);
    machine_wait();
}

void fields_poison(const struct bench *bench, const struct fields *fields)
{
    const size_t first = fields->bytes < 4096 ? fields->bytes : 4096;
    char poison[4096];

    memset(poison, POISON, sizeof poison);
    for (int field = 0; field < bench->fields; field++) {
        char *array = fields->arrays[field];

        machine_copy(array, poison, first);
        for (size_t done = first; done < fields->bytes; done *= 2)
            machine_copy(array + done, array, done < fields->bytes - done ? done : fields->bytes - done);
    }
    machine_wait();
}

static uint32_t hash(uint64_t number)
{
    return (uint32_t)((number + 1) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

/** The 4-byte word numbered @p word of the cell that the walk has reached. On a narrow wire it is half of a
 *  double that a float holds exactly, so that a cell has the same bits whichever ranks it has been on. */
static uint32_t word_of(const struct bench *bench, const struct walk *walk, int field, size_t word)
{
    uint64_t index = (uint64_t)field;
    uint32_t halves[2];

    for (int axis = 2; axis >= 0; axis--) {
        const int64_t length = walk->info->dims[axis];
        int64_t wrapped = walk->cell[axis];

        if (wrapped < 0 || wrapped >= length)
            wrapped = (wrapped % length + length) % length;
        index = index * (uint64_t)length + (uint64_t)wrapped;
    }
    if (!bench_narrows(bench))
        return hash(4 * index + word);

    const double number = (double)(float)hash(2 * index + word / 2);
    memcpy(halves, &number, sizeof halves);
    return halves[word % 2];
}

void fields_number(const struct bench *bench, const penna_layout_info *info, const struct fields *fields)
{
    const size_t words = bench->element / sizeof(uint32_t);
    const size_t bytes = (size_t)info->count * bench->element;
    uint32_t *host = must_allocate(bytes, 1);

    memset(host, POISON, bytes);
    for (int field = 0; field < bench->fields; field++) {
        for (struct walk walk = walk_begin(info, 0); !walk.over; walk_on(&walk))
            for (size_t word = 0; word < words; word++)
                host[(size_t)walk.element * words + word] = word_of(bench, &walk, field, word);
        fields_transfer(fields->arrays[field], host, bytes);
    }
    free(host);
}

bool fields_are_numbered(const struct bench *bench, const penna_layout_info *info, int64_t width,
                         const struct fields *fields)
{
    const size_t words = bench->element / sizeof(uint32_t);
    const size_t bytes = (size_t)info->count * bench->element;
    uint32_t *host = must_allocate(bytes, 1);
    bool right = true;

    for (int field = 0; field < bench->fields; field++) {
        fields_transfer(host, fields->arrays[field], bytes);
        for (struct walk walk = walk_begin(info, width); !walk.over; walk_on(&walk))
            for (size_t word = 0; word < words; word++)
                right &= host[(size_t)walk.element * words + word] == word_of(bench, &walk, field, word);
    }
    free(host);
    return right;
}
