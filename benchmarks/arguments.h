/* penna-bench's command line. */
#ifndef BENCHMARKS_ARGUMENTS_H
#define BENCHMARKS_ARGUMENTS_H

#include <penna.h>
#include <stdbool.h>

enum { MEMORY_AUTO, MEMORY_HOST, MEMORY_CUDA };
enum { TYPE_F32, TYPE_F64, TYPE_C64, TYPE_C128 };
enum { LAYOUT_NATURAL, LAYOUT_CONTIGUOUS };
enum { ARRAYS_HEAP = PENNA_ARRAYS_HEAP, ARRAYS_REGISTERED, ARRAYS_PLAIN };
enum { WORKLOAD_TRANSPOSE, WORKLOAD_HALO, WORKLOAD_FFT, WORKLOAD_ALL };

/* The spellings of those, each list ending in NULL. */
extern const char *const memory_names[];
extern const char *const type_names[];
extern const char *const layout_names[];
extern const char *const arrays_names[];

struct arguments {
    const char *command;
    int64_t dims[3];   /* 0 if not given */
    int64_t ranks[2];  /* likewise; for plan, the first alone may be the number of ranks */
    char backend[256]; /* in lower case */
    const char *folder;
    int memory;
    int type; /* -1 if not given */
    int wire; /* likewise; TYPE_F32 or TYPE_F64 */
    int layout;
    int arrays;
    int workload; /* -1 if not given */
    int64_t fields;
    int64_t width;
    int64_t samples;
    int64_t trials;    /* 0 if not given */
    int64_t recipe;    /* likewise */
    int64_t link;      /* GB/s */
    int64_t node_size; /* 0 if not given */
    int64_t deadline;  /* seconds */
    bool in_place;
    bool dealias;
    bool cosine;
    bool haloed;
    bool open;
    bool serial;
    bool alone;
    bool exhaustive;
    bool compare;
    bool no_cache;
    bool explain;
    bool json;
    bool help;
    bool version;
    char ignored[256]; /* the options that were given, and that the command has no use for */
};

extern const char arguments_usage[];

/** False, with a message in @p error, if the line is malformed. */
bool arguments_parse(int count, char *const words[], struct arguments *arguments, char *error, size_t bytes);

#endif
