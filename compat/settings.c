#include "compat/settings.h"

#include "support/flag.h"

#include <stdlib.h>
#include <string.h>

static const char *const range_names[] = {"CUDECOMP_AUTOTUNE_P_ROW_RANGE", "CUDECOMP_AUTOTUNE_P_COL_RANGE"};
static const char *const list_names[KINDS] = {
    [TRANSPOSES] = "CUDECOMP_AUTOTUNE_TRANSPOSE_BACKENDS",
    [HALOS] = "CUDECOMP_AUTOTUNE_HALO_BACKENDS",
};

static const char *text_of(const char *name)
{
    const char *text = getenv(name);

    return text ? text : "";
}

static bool read_flag(const char *name, struct pgas_signature *signature)
{
    const bool on = support_flag(name);

    COMPAT_NOTE(signature, "%s is %s", name, on ? "yes" : "no");
    return on;
}

struct settings compat_settings_read(struct pgas_signature *signature)
{
    struct settings settings;

    settings.literal_names = read_flag("PENNA_CUDECOMP_LITERAL_NAMES", signature);
    settings.registers = read_flag("PENNA_CUDECOMP_REGISTER", signature);
    settings.trusts_repeats = read_flag("PENNA_CUDECOMP_TRUST_REPEATS", signature);
    return settings;
}

bool compat_setting_column_major(void)
{
    return strcmp(text_of("CUDECOMP_USE_COL_MAJOR_RANK_ORDER"), "1") == 0;
}

bool compat_setting_report(void)
{
    return strcmp(text_of("CUDECOMP_ENABLE_PERFORMANCE_REPORT"), "1") == 0;
}

/** Reads a count that ends with @p last, and moves @p text beyond that. */
static bool read_count(const char **text, char last, int32_t *count)
{
    char *end = NULL;
    const long long value = strtoll(*text, &end, 10);
    const bool found = end != *text && *end == last && value >= 0;

    *count = found && value < INT32_MAX ? (int32_t)value : INT32_MAX;
    *text = end + 1;
    return found;
}

penna_status compat_setting_range(int side, int32_t range[2])
{
    const char *text = text_of(range_names[side]);
    const char *rest = text;

    range[0] = 1;
    range[1] = INT32_MAX;
    if (!*text ||
        (read_count(&rest, ',', &range[0]) && read_count(&rest, '\0', &range[1]) && range[0] <= range[1]))
        return PENNA_OK;
    return SUPPORT_MISUSE("%s is \"%s\", and takes min,max", range_names[side], text);
}

/** 0 if there is none. */
static int32_t find_member(const struct family *family, const char *word, size_t length)
{
    for (int32_t value = 1; value <= family->last; value++) {
        const char *member = family->backends[value].member;

        if (strlen(member) == length && strncmp(member, word, length) == 0)
            return value;
    }
    return 0;
}

penna_status compat_setting_backends(enum kind kind, uint32_t *allowed)
{
    const struct family *family = &compat_families[kind];
    const char *text = text_of(list_names[kind]);
    const char *word = text + (*text == '^');
    uint32_t listed = 0;

    while (*(word += strspn(word, ", "))) {
        const size_t length = strcspn(word, ", ");
        const int32_t value = find_member(family, word, length);

        if (value == 0)
            return SUPPORT_MISUSE("%s is \"%s\", and %.*s is not a backend; they have names such as %s",
                                  list_names[kind], text, (int)length, word, family->backends[1].member);
        listed |= 1U << value;
        word += length;
    }
    *allowed = !*text || *text == '^' ? ((2U << family->last) - 2) & ~listed : listed;
    return PENNA_OK;
}
