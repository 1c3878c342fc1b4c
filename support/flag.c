#include "support/flag.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool support_flag(const char *name)
{
    const char *text = getenv(name);
    char word[8] = "";

    if (!text || sscanf(text, "%7s", word) != 1)
        return false;
    for (char *letter = word; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return !strcmp(word, "1") || !strcmp(word, "yes") || !strcmp(word, "on") || !strcmp(word, "true");
}
