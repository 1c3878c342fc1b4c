#include "pgas/base/settings.h"

#include "pgas/base/arithmetic.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/** Reads digits with an optional point and exponent, whatever the locale. Returns what follows them, or NULL.
 */
static const char *parse_decimal(const char *text, double *value)
{
    double divisor = 1;
    bool fraction = false;
    int digits = 0;

    *value = 0;
    for (; isdigit((unsigned char)*text) || (*text == '.' && !fraction); text++) {
        if (*text == '.') {
            fraction = true;
            continue;
        }
        *value = *value * 10 + (*text - '0');
        divisor *= fraction ? 10 : 1;
        digits++;
    }
    *value /= divisor;
    if (*text == 'e' && isdigit((unsigned char)text[1 + (text[1] == '+' || text[1] == '-')])) {
        char *end = NULL;
        const double exponent = (double)strtol(text + 1, &end, 10);

        *value = exponent < 0 ? *value / pow(10, -exponent) : *value * pow(10, exponent);
        text = end;
    }
    return digits && isfinite(*value) ? text + strspn(text, " ") : NULL;
}

static bool is_one_of(const char *text, const char *const words[])
{
    while (*words && strcmp(text, *words) != 0)
        words++;
    return *words != NULL;
}

static bool means_no_limit(const char *text)
{
    return is_one_of(text,
                     (const char *[]){"none", "off", "no", "never", "unlimited", "inf", "infinite", NULL});
}

static bool parse_size(const char *text, void *value)
{
    static const char prefixes[] = "kmgt";
    double bytes = 0;

    if (!means_no_limit(text) && strcmp(text, "auto") != 0) {
        const char *unit = parse_decimal(text, &bytes);
        const char *prefix = unit && *unit ? strchr(prefixes, *unit) : NULL;

        if (prefix) {
            bytes *= (double)(INT64_C(1) << (10 * (prefix - prefixes + 1)));
            unit += unit[1] == 'i' ? 2 : 1;
        }
        if (!unit || !is_one_of(unit, (const char *[]){"", "b", NULL}) || bytes < 1 || bytes > 0x1p62)
            return false;
    }
    *(pgas_size *)value = (pgas_size)bytes;
    return true;
}

static bool parse_index(const char *text, void *value)
{
    double index = -1;

    if (strcmp(text, "auto") != 0) {
        const char *rest = parse_decimal(text, &index);

        if (!rest || *rest || strpbrk(text, ".e") || index > INT32_MAX)
            return false;
    }
    *(pgas_index *)value = (pgas_index)index;
    return true;
}

static bool parse_count(const char *text, void *value)
{
    pgas_index index = 0;
    const bool valid = parse_index(text, &index) && index != 0;

    *(pgas_count *)value = max64(0, index);
    return valid;
}

static bool parse_octet(const char *text, void *value)
{
    pgas_index index = 0;
    const bool valid = parse_index(text, &index) && index <= UINT8_MAX;

    *(pgas_octet *)value = (pgas_octet)max64(0, index);
    return valid;
}

static bool parse_nibble(const char *text, void *value)
{
    return parse_octet(text, value) && *(pgas_nibble *)value < 16;
}

static bool parse_ack_timer(const char *text, void *value)
{
    return strcmp(text, "auto") != 0 && parse_octet(text, value) && *(pgas_ack_timer *)value < 32;
}

static bool parse_retries(const char *text, void *value)
{
    return parse_ack_timer(text, value) && *(pgas_retries *)value < 8;
}

static bool parse_seconds(const char *text, void *value)
{
    static const struct {
        double seconds;
        const char *names[7];
    } units[] = {
        {1e-3, {"ms"}},
        {1, {"", "s", "sec", "secs", "second", "seconds"}},
        {60, {"m", "min", "mins", "minute", "minutes"}},
        {3600, {"h", "hr", "hrs", "hour", "hours"}},
        {86400, {"d", "day", "days"}},
    };
    double amount = 0;
    const char *unit = means_no_limit(text) ? "" : parse_decimal(text, &amount);

    for (int i = 0; i < PGAS_COUNT(units) && unit; i++) {
        if (is_one_of(unit, units[i].names)) {
            *(pgas_seconds *)value = amount * units[i].seconds;
            return isfinite(*(pgas_seconds *)value);
        }
    }
    return false;
}

static bool parse_flag(const char *text, void *value)
{
    *(pgas_flag *)value = is_one_of(text, (const char *[]){"1", "yes", "on", "true", NULL});
    return *(pgas_flag *)value || is_one_of(text, (const char *[]){"0", "no", "off", "false", NULL});
}

static bool parse_word(const char *text, void *value)
{
    *(pgas_word *)value = text;
    return true;
}

static bool parse_path(const char *text, void *value)
{
    *(pgas_path *)value = text;
    return *text != '\0';
}

static bool parse_format(const char *text, void *value)
{
    pgas_flag on = strcmp(text, "table") == 0;
    const bool json = strcmp(text, "json") == 0;
    const bool valid = on || json || parse_flag(text, &on);

    *(pgas_format *)value = json ? PENNA_PROFILE_JSON : on * PENNA_PROFILE_TABLE;
    return valid;
}

static bool parse_policy(const char *text, void *value)
{
    pgas_flag on = strcmp(text, "always") == 0;
    const bool by_rule = strcmp(text, "auto") == 0;
    const bool valid = on || by_rule || strcmp(text, "never") == 0 || parse_flag(text, &on);

    *(pgas_policy *)value = on ? PGAS_ALWAYS : PGAS_NEVER;
    if (by_rule)
        *(pgas_policy *)value = PGAS_BY_RULE;
    return valid;
}

static bool parse_range(const char *text, void *value)
{
    double least = 0;
    double most = 0;

    if (!is_one_of(text, (const char *[]){"any", "auto", NULL})) {
        const char *rest = parse_decimal(text, &least);

        most = least;
        if (rest && (*rest == '-' || *rest == ','))
            rest = parse_decimal(rest + 1 + strspn(rest + 1, " "), &most);
        if (!rest || *rest || strpbrk(text, ".e") || least < 1 || most < least || most > INT32_MAX)
            return false;
    }
    *(pgas_range *)value = (pgas_range){(int64_t)least, (int64_t)most};
    return true;
}

const struct pgas_setting_kind pgas_kind_size = {parse_size, "a size such as 512M or 1.5GiB"};
const struct pgas_setting_kind pgas_kind_count = {parse_count, "a positive whole number"};
const struct pgas_setting_kind pgas_kind_index = {parse_index, "a whole number from 0"};
const struct pgas_setting_kind pgas_kind_octet = {parse_octet, "a whole number from 0 to 255"};
const struct pgas_setting_kind pgas_kind_nibble = {parse_nibble, "a whole number from 0 to 15"};
const struct pgas_setting_kind pgas_kind_ack_timer = {parse_ack_timer, "a whole number from 0 to 31"};
const struct pgas_setting_kind pgas_kind_retries = {parse_retries, "a whole number from 0 to 7"};
const struct pgas_setting_kind pgas_kind_seconds = {parse_seconds, "a time such as 90, 5min or 1h, or off"};
const struct pgas_setting_kind pgas_kind_flag = {parse_flag, "yes or no"};
const struct pgas_setting_kind pgas_kind_word = {parse_word, "a name"};
const struct pgas_setting_kind pgas_kind_path = {parse_path, "a path of less than 1024 bytes"};
const struct pgas_setting_kind pgas_kind_format = {parse_format, "table, json or no"};
const struct pgas_setting_kind pgas_kind_policy = {parse_policy, "auto, always (yes) or never (no)"};
const struct pgas_setting_kind pgas_kind_range = {parse_range,
                                                  "a positive whole number, or a range such as 2-8"};

/** Copies @p value without the space around it. Fails if it is too long. */
static bool tidy(const char *value, bool lower, char text[PGAS_SETTING_BYTES])
{
    while (isspace((unsigned char)*value))
        value++;
    size_t length = strlen(value);
    while (length > 0 && isspace((unsigned char)value[length - 1]))
        length--;
    if (length >= PGAS_SETTING_BYTES)
        return false;
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(lower ? tolower((unsigned char)value[i]) : value[i]);
    text[length] = '\0';
    return true;
}

penna_status pgas_settings_read_list(const struct pgas_setting list[], int count, void *settings)
{
    for (const struct pgas_setting *setting = list; setting < list + count; setting++) {
        struct pgas_setting_text *read = (void *)((char *)settings + setting->text_offset);
        const char *value = getenv(setting->name);

        read->given = value && *value;
        if (!value || !*value)
            value = setting->fallback;
        if (!tidy(value, setting->kind != &pgas_kind_path, read->text) ||
            !setting->kind->parse(read->text, (char *)settings + setting->offset))
            return PGAS_FAIL(PENNA_INVALID_ARGUMENT, "%s is \"%.100s\", and must be %s", setting->name, value,
                             setting->kind->expected);
    }
    return PENNA_OK;
}

penna_status pgas_settings_read(struct pgas_settings *settings)
{
    static const struct pgas_setting list[] = {PGAS_SETTINGS(PGAS_SETTING_ROW)};

    return pgas_settings_read_list(list, PGAS_COUNT(list), settings);
}
