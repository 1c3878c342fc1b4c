/* The environment variables, declared once. docs/settings.md lists them, and a test holds it to that. */
#ifndef PGAS_BASE_SETTINGS_H
#define PGAS_BASE_SETTINGS_H

#include "pgas/base/status.h"

enum { PGAS_SETTING_BYTES = 1024 };

typedef int64_t pgas_size;   /* bytes; 0 for "none" and "auto" */
typedef int64_t pgas_count;  /* positive; 0 for "auto" */
typedef int64_t pgas_index;  /* from 0; -1 for "auto" */
typedef double pgas_seconds; /* 0 for "off" */
typedef uint8_t pgas_octet;
typedef uint8_t pgas_nibble;
typedef bool pgas_flag;
typedef const char *pgas_word;
typedef const char *pgas_path; /* a word that keeps its case */
typedef int pgas_format;       /* one of PENNA_PROFILE_*; 0 for "no" */
typedef int pgas_policy;
enum { PGAS_BY_RULE, PGAS_ALWAYS, PGAS_NEVER };
typedef struct {
    int64_t least; /* both 0 for "any" */
    int64_t most;
} pgas_range;

/* clang-format off */
#define PGAS_SETTINGS(ROW) \
    ROW(seconds, timeout,        "PENNA_TIMEOUT",        "600",  "seconds to wait for a silent rank, or off") \
    ROW(size,    heap_limit,     "PENNA_HEAP_LIMIT",     "none", "the most heap that a rank may hold") \
    ROW(word,    backend,        "PENNA_BACKEND",        "auto", "the backend of plans that name none") \
    ROW(flag,    check_calls,    "PENNA_CHECK_CALLS",    "no",   "execution calls first agree among all ranks") \
    ROW(policy,  cuda_aware_mpi, "PENNA_CUDA_AWARE_MPI", "auto", "MPI is given device pointers") \
    ROW(size,    ring_size,      "PENNA_RING_SIZE",      "auto", "staging for arrays that peers cannot reach") \
    ROW(word,    host_copy,      "PENNA_HOST_COPY",      "auto", "the copy engine on the host") \
    ROW(count,   threads,        "PENNA_THREADS",        "1",    "the threads of a rank's FFTs on the host") \
    ROW(policy,  fft_fusion,     "PENNA_FFT_FUSION",     "auto", "the steps of an FFT store straight into the next one's array") \
    ROW(count,   node_size,      "PENNA_NODE_SIZE",      "auto", "each so many ranks pass for a node") \
    ROW(word,    transport,      "PENNA_TRANSPORT",      "auto", "the transport between nodes") \
    ROW(word,    adapters,       "PENNA_ADAPTERS",       "auto", "the adapters that verbs may use, or ^ and those it may not") \
    ROW(index,   gid_index,      "PENNA_GID_INDEX",      "auto", "the GID that verbs uses") \
    ROW(octet,   pkey_index,     "PENNA_PKEY_INDEX",     "0",    "the partition that verbs uses") \
    ROW(nibble,  service_level,  "PENNA_SERVICE_LEVEL",  "0",    "the service level of verbs' packets") \
    ROW(octet,   traffic_class,  "PENNA_TRAFFIC_CLASS",  "0",    "their traffic class") \
    ROW(flag,    gpudirect,      "PENNA_GPUDIRECT",      "yes",  "an adapter that can reads and writes GPU memory") \
    ROW(flag,    fabric,         "PENNA_FABRIC",         "yes",  "GPUs of one NVLink domain map each other across machines") \
    ROW(format,  profile,        "PENNA_PROFILE",        "no",   "record each plan's calls, and print a table or json") \
    ROW(path,    profile_file,   "PENNA_PROFILE_FILE",   "auto", "the file that the profile is added to") \
    ROW(range,   tune_rows,      "PENNA_TUNE_ROWS",      "any",  "the rows that tuning may choose") \
    ROW(range,   tune_columns,   "PENNA_TUNE_COLUMNS",   "any",  "the columns that tuning may choose") \
    ROW(flag,    tune_even,      "PENNA_TUNE_EVEN",      "no",   "tuning tries only grids that divide evenly") \
    ROW(word,    tune_backends,  "PENNA_TUNE_BACKENDS",  "auto", "the backends that tuning may choose, or ^ and those it may not") \
    ROW(count,   tune_trials,    "PENNA_TUNE_TRIALS",    "auto", "timings of a candidate that may win") \
    ROW(seconds, tune_seconds,   "PENNA_TUNE_SECONDS",   "off",  "tuning settles for the best so far after this long") \
    ROW(path,    tune_cache,     "PENNA_TUNE_CACHE",     "auto", "the file that choices are kept in, or off") \
    ROW(flag,    literal_names,  "PENNA_CUDECOMP_LITERAL_NAMES", "no", "cuDecomp's backend names are obeyed, and no hints") \
    ROW(flag,    register_seen,  "PENNA_CUDECOMP_REGISTER",      "no", "cuDecomp's calls register the outputs that they see") \
    ROW(flag,    trust_repeats,  "PENNA_CUDECOMP_TRUST_REPEATS", "no", "cuDecomp's repeated calls skip the reduction over all ranks") \
    ROW(flag,    strict_shapes,  "PENNA_STRICT_SHAPES",  "no",   "a Fortran array of another shape than its layout is an error")
/* clang-format on */

#define PGAS_SETTING_INDEX(kind, member, name, fallback, meaning) PGAS_SETTING_##member,
enum { PGAS_SETTINGS(PGAS_SETTING_INDEX) PGAS_SETTING_COUNT };

/** Words point into `texts`, so the struct is never copied. */
struct pgas_settings {
#define PGAS_SETTING_MEMBER(kind, member, name, fallback, meaning) pgas_##kind member;
    PGAS_SETTINGS(PGAS_SETTING_MEMBER)
    char texts[PGAS_SETTING_COUNT]
              [PGAS_SETTING_BYTES]; /* as given, trimmed, and but for paths in lower case */
    bool given[PGAS_SETTING_COUNT];
};

struct pgas_setting {
    const char *name;
    const char *fallback;
    const char *meaning;
    const char *expected;
    bool (*parse)(const char *text, void *value);
    size_t offset;
};

extern const struct pgas_setting pgas_setting_list[PGAS_SETTING_COUNT];

/** Reads the environment. A malformed value is an error that names it. */
penna_status pgas_settings_read(struct pgas_settings *settings);

/** Warns on standard error of each PENNA_ variable that is no setting, and names the nearest one. */
void pgas_settings_warn_of_unknown(void);

#endif
