/* The CUDECOMP_ variables of the environment. */
#ifndef COMPAT_SETTINGS_H
#define COMPAT_SETTINGS_H

#include "compat/names.h"

bool compat_setting_column_major(void);
bool compat_setting_report(void);

/** The fewest and the most parts that tuning may give a @p side of the process grid. */
cudecompResult_t compat_setting_range(int side, int32_t range[2]);

/** The backends that tuning may try, with a bit for each value. */
cudecompResult_t compat_setting_backends(enum kind kind, uint32_t *allowed);

#endif
