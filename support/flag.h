#ifndef SUPPORT_FLAG_H
#define SUPPORT_FLAG_H

#include <stdbool.h>

/** Whether one of Penna's yes-or-no settings is on. Making a context has refused a malformed one. */
bool support_flag(const char *name);

#endif
