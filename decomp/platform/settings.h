/* The environment variables above the PGAS layer. docs/settings.md lists all, and a test holds it to that. */
#ifndef DECOMP_PLATFORM_SETTINGS_H
#define DECOMP_PLATFORM_SETTINGS_H

#include "pgas/base/settings.h"

/* clang-format off */
#define LIBRARY_SETTINGS(ROW) \
    ROW(word,    backend,        "PENNA_BACKEND",        "auto", "the backend of plans that name none") \
    ROW(flag,    check_calls,    "PENNA_CHECK_CALLS",    "no",   "execution calls first agree among all ranks") \
    ROW(policy,  cuda_aware_mpi, "PENNA_CUDA_AWARE_MPI", "auto", "MPI is given device pointers") \
    ROW(size,    ring_size,      "PENNA_RING_SIZE",      "auto", "staging for arrays that peers cannot reach") \
    ROW(policy,  two_levels,     "PENNA_TWO_LEVELS",     "auto", "a node's ranks gather small pieces before they go to other nodes") \
    ROW(word,    host_copy,      "PENNA_HOST_COPY",      "auto", "the copy engine on the host") \
    ROW(count,   threads,        "PENNA_THREADS",        "1",    "the threads of a rank's work on the host") \
    ROW(policy,  fft_fusion,     "PENNA_FFT_FUSION",     "auto", "the steps of an FFT store straight into the next one's array") \
    ROW(policy,  fft_kernels,    "PENNA_FFT_KERNELS",    "auto", "Penna's own kernels transform lines, in place of FFTW or cuFFT") \
    ROW(path,    kernel_cache,   "PENNA_KERNEL_CACHE",   "auto", "the folder that compiled kernels are kept in, or off") \
    ROW(path,    cc,             "PENNA_CC",             "cc",   "the C compiler for an operation that the host has only as source") \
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
    ROW(word,    remainder,      "PENNA_2DECOMP_REMAINDER",      "last", "the ranks that get the extra cells in 2DECOMP&FFT's modules") \
    ROW(flag,    strict_shapes,  "PENNA_STRICT_SHAPES",  "no",   "a Fortran array of another shape than its layout is an error")
/* clang-format on */

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the members are in the order of the rows */
struct library_settings {
    struct pgas_settings pgas; /* first, so that its members' offsets hold here too */
    LIBRARY_SETTINGS(PGAS_SETTING_MEMBER)
};

#define SETTING_INDEX(kind, member, ...) SETTING_##member,
enum { PGAS_SETTINGS(SETTING_INDEX) LIBRARY_SETTINGS(SETTING_INDEX) SETTING_COUNT };

extern const struct pgas_setting setting_list[SETTING_COUNT];

static inline penna_status settings_read(struct library_settings *settings)
{
    return pgas_settings_read_list(setting_list, SETTING_COUNT, settings);
}

/** Warns on standard error of each PENNA_ variable that is no setting, and names the nearest one. */
void settings_warn_of_unknown(void);

#endif
