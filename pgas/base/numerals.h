/* Printing numbers with a decimal point, whatever the solver's locale. */
#ifndef PGAS_BASE_NUMERALS_H
#define PGAS_BASE_NUMERALS_H

#include <locale.h>

/** For this thread, until its result is handed to pgas_numerals_end(). */
static inline locale_t pgas_numerals_begin(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);

    return plain ? uselocale(plain) : plain;
}

static inline void pgas_numerals_end(locale_t before)
{
    if (before)
        freelocale(uselocale(before));
}

#endif
