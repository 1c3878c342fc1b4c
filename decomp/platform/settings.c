#include "decomp/platform/settings.h"

#include "pgas/base/arithmetic.h"

#include <string.h>
#include <unistd.h>

#define SETTING_ROW(...) PGAS_SETTING_OF(struct library_settings, __VA_ARGS__)
const struct pgas_setting setting_list[] = {PGAS_SETTINGS(PGAS_SETTING_ROW) LIBRARY_SETTINGS(SETTING_ROW)};

/** The fewest insertions, deletions and changes that turn @p length letters of @p word into @p name. */
static int64_t edit_distance(const char *word, size_t length, const char *name)
{
    const size_t width = strlen(name);
    int64_t row[PGAS_SETTING_BYTES];

    for (size_t j = 0; j <= width; j++)
        row[j] = (int64_t)j;
    for (size_t i = 0; i < length; i++) {
        int64_t diagonal = row[0]++;

        for (size_t j = 1; j <= width; j++) {
            const int64_t changed = diagonal + (word[i] != name[j - 1]);

            diagonal = row[j];
            row[j] = min64(changed, min64(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

void settings_warn_of_unknown(void)
{
    for (char **entry = environ; entry && *entry; entry++) {
        const size_t length = strcspn(*entry, "=");
        const char *nearest = NULL;
        int64_t least = INT64_MAX;

        /* Build systems and environment modules name an installation by the other two. */
        if (strncmp(*entry, "PENNA_", 6) != 0 || strncmp(*entry, "PENNA_ROOT=", 11) == 0 ||
            strncmp(*entry, "PENNA_DIR=", 10) == 0)
            continue;
        for (int i = 0; i < SETTING_COUNT; i++) {
            const int64_t distance = edit_distance(*entry, length, setting_list[i].name);

            if (distance < least) {
                least = distance;
                nearest = setting_list[i].name;
            }
        }
        if (least > 0)
            pgas_warn("%.*s is not a setting; the nearest is %s", (int)length, *entry, nearest);
    }
}
