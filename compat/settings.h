/* The variables of the environment: cuDecomp's, and Penna's for this layer. */
#ifndef COMPAT_SETTINGS_H
#define COMPAT_SETTINGS_H

#include "compat/names.h"

/** Penna's. Its context has refused a malformed one. */
struct settings {
    bool literal_names;
    bool registers;
    bool trusts_repeats;
};

/** Notes them in @p signature too, since the ranks must share them. */
struct settings compat_settings_read(struct pgas_signature *signature);

bool compat_setting_column_major(void);
bool compat_setting_report(void);

/** The fewest and the most parts that tuning may give a @p side of the process grid. */
penna_status compat_setting_range(int side, int32_t range[2]);

/** The backends that tuning may try, with a bit for each value. */
penna_status compat_setting_backends(enum kind kind, uint32_t *allowed);

#endif
