/* Reading environment variables, and those of the PGAS layer. */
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
typedef uint8_t pgas_ack_timer; /* up to 31 */
typedef uint8_t pgas_retries;   /* up to 7 */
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
    ROW(count,   node_size,      "PENNA_NODE_SIZE",      "auto", "each so many ranks pass for a node") \
    ROW(word,    transport,      "PENNA_TRANSPORT",      "auto", "the transport between nodes") \
    ROW(word,    adapters,       "PENNA_ADAPTERS",       "auto", "the adapters that verbs or ofi may use, or ^ and those it may not") \
    ROW(index,   gid_index,      "PENNA_GID_INDEX",      "auto", "the GID that verbs uses") \
    ROW(octet,   pkey_index,     "PENNA_PKEY_INDEX",     "0",    "the partition that verbs uses") \
    ROW(nibble,  service_level,  "PENNA_SERVICE_LEVEL",  "0",    "the service level of verbs' packets") \
    ROW(octet,   traffic_class,  "PENNA_TRAFFIC_CLASS",  "0",    "their traffic class") \
    ROW(ack_timer, ack_timeout,  "PENNA_ACK_TIMEOUT",    "20",   "verbs sends a packet again after 4.096 us times 2 to this power") \
    ROW(retries, retry_count,    "PENNA_RETRY_COUNT",    "7",    "how often it does so") \
    ROW(flag,    relaxed_ordering, "PENNA_RELAXED_ORDERING", "yes", "verbs lets PCIe reorder data, though never signals") \
    ROW(seconds, probe_timeout,  "PENNA_PROBE_TIMEOUT",  "10",   "seconds to wait for the first writes to new peers, or off") \
    ROW(policy,  gpudirect,      "PENNA_GPUDIRECT",      "auto", "an adapter reads and writes GPU memory: if it is near, whenever it can, or never") \
    ROW(flag,    heap_on_host,   "PENNA_HEAP_ON_HOST",   "no",   "a GPU's heap lies in host memory, so that stores to it cross PCIe") \
    ROW(flag,    fabric,         "PENNA_FABRIC",         "yes",  "GPUs of one NVLink domain map each other across machines")
/* clang-format on */

struct pgas_setting_text {
    char text[PGAS_SETTING_BYTES]; /* as given, trimmed, and but for a path in lower case */
    bool given;
};

/** A word points into its text, so a struct of these is never copied. */
#define PGAS_SETTING_MEMBER(kind, member, ...) \
    pgas_##kind member;                        \
    struct pgas_setting_text member##_text;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the members are in the order of the rows */
struct pgas_settings {
    PGAS_SETTINGS(PGAS_SETTING_MEMBER)
};

struct pgas_setting_kind {
    bool (*parse)(const char *text, void *value);
    const char *expected;
};

extern const struct pgas_setting_kind pgas_kind_size, pgas_kind_count, pgas_kind_index, pgas_kind_octet,
    pgas_kind_nibble, pgas_kind_seconds, pgas_kind_flag, pgas_kind_word, pgas_kind_path, pgas_kind_format,
    pgas_kind_policy, pgas_kind_range, pgas_kind_ack_timer, pgas_kind_retries;

struct pgas_setting {
    const char *name;
    const char *fallback;
    const char *meaning;
    const struct pgas_setting_kind *kind;
    size_t offset;
    size_t text_offset;
};

/** Describes a member of a struct of that @p type. */
#define PGAS_SETTING_OF(type, kind, member, ...) \
    {__VA_ARGS__, &pgas_kind_##kind, offsetof(type, member), offsetof(type, member##_text)},
#define PGAS_SETTING_ROW(...) PGAS_SETTING_OF(struct pgas_settings, __VA_ARGS__)

/** Reads the variables of a @p list into their struct. A malformed value is an error that names it. */
penna_status pgas_settings_read_list(const struct pgas_setting list[], int count, void *settings);

/** The same, for the PGAS layer's alone. */
penna_status pgas_settings_read(struct pgas_settings *settings);

#endif
