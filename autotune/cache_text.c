#include "autotune/cache_text.h"

#include "decomp/fft/plan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 2048 };

static const char byte_order_mark[] = "\xef\xbb\xbf";
static const char *const order_names[] = {
    [PENNA_ROW_MAJOR] = "row-major", [PENNA_COLUMN_MAJOR] = "column-major"};

/** The words of a line. Once one is not what it should be, the line is not `valid`. */
struct words {
    char *rest;
    bool valid;
};

static const char *next_word(struct words *words)
{
    const char *word = strtok_r(words->rest, " \t\v\f,", &words->rest);

    return word ? word : "";
}

static void expect_word(struct words *words, const char *word)
{
    words->valid &= strcmp(next_word(words), word) == 0;
}

static uint64_t parse_number(struct words *words, const char *word, int base, uint64_t most)
{
    const char *digits = base == 16 ? "0123456789abcdefABCDEF" : "0123456789";

    errno = 0;
    const uint64_t number = strtoull(word, NULL, base);
    words->valid &= *word && !word[strspn(word, digits)] && errno == 0 && number <= most;
    return words->valid ? number : 0;
}

static int64_t next_number(struct words *words, const char *name, int64_t most)
{
    expect_word(words, name);
    return (int64_t)parse_number(words, next_word(words), 10, (uint64_t)most);
}

/** Reads up to the word "heap", and that too. */
static void parse_operations(struct words *words, struct entry *entry)
{
    expect_word(words, "backends");

    const char *word = next_word(words);
    for (; words->valid && strcmp(word, "heap") != 0 && strcmp(word, "recipes") != 0;
         word = next_word(words)) {
        words->valid = *word && strlen(word) < BACKEND_NAME_BYTES && entry->count < PENNA_MAX_OPERATIONS;
        if (words->valid)
            memcpy(entry->backends[entry->count++], word, strlen(word));
    }
    if (strcmp(word, "recipes") != 0)
        return;
    for (int i = 0; i < entry->count; i++)
        entry->recipes[i] = (int)parse_number(words, next_word(words), 10, RECIPES - 1);
    expect_word(words, "heap");
}

static void parse_entry(struct words *words, const char *key, struct entry *entry)
{
    entry->key = parse_number(words, key, 16, UINT64_MAX);
    entry->shape.ranks[0] = (int32_t)next_number(words, "rows", INT32_MAX);
    entry->shape.ranks[1] = (int32_t)next_number(words, "columns", INT32_MAX);

    const char *word = next_word(words);
    entry->shape.rank_order = strcmp(word, order_names[PENNA_COLUMN_MAJOR]) == 0;
    words->valid &= strlen(key) == 16 && strcmp(word, order_names[entry->shape.rank_order]) == 0;
    parse_operations(words, entry);
    entry->heap_bytes = (int64_t)parse_number(words, next_word(words), 10, INT64_MAX);
    entry->workspace_bytes = next_number(words, "workspace", INT64_MAX);
    entry->nanoseconds = next_number(words, "step", INT64_MAX);
    expect_word(words, "ns"); /* so that a line that was cut short is never taken for whole */
}

static enum line_kind parse_line(struct line *line)
{
    const char *comment = memchr(line->start, '#', line->bytes);
    const size_t bytes = comment ? (size_t)(comment - line->start) : line->bytes;
    char text[LONGEST_LINE];
    struct words words = {text, true};

    if (bytes >= sizeof text || memchr(line->start, '\0', bytes))
        return LINE_DAMAGED;
    memcpy(text, line->start, bytes);
    text[bytes] = '\0';

    const char *first = next_word(&words);
    const bool heading = strcmp(first, "penna-tuning") == 0;
    if (!*first)
        return LINE_BLANK;
    if (heading)
        line->version = (int64_t)parse_number(&words, next_word(&words), 10, INT32_MAX);
    else
        parse_entry(&words, first, &line->entry);
    expect_word(&words, "");
    if (!words.valid)
        return LINE_DAMAGED;
    return heading ? LINE_HEADING : LINE_ENTRY;
}

bool cache_next_line(const char *text, size_t bytes, struct line *line)
{
    const char *const end = text + bytes;
    const char *start = line->start ? line->start + line->bytes : text;

    if (line->start && start < end)
        start += start[0] == '\r' && start + 1 < end && start[1] == '\n' ? 2 : 1;
    if (end - start >= 3 && memcmp(start, byte_order_mark, 3) == 0)
        start += 3;
    if (start >= end)
        return false;

    *line = (struct line){.start = start, .number = line->number + 1};
    while (start + line->bytes < end && start[line->bytes] != '\n' && start[line->bytes] != '\r')
        line->bytes++;
    line->kind = parse_line(line);
    return true;
}

void cache_print_heading(FILE *file)
{
    fprintf(file, "penna-tuning %d\n# One choice a line. Delete a line to have its workload tuned again.\n",
            CACHE_VERSION);
}

static void print_recipes(FILE *file, const struct entry *entry)
{
    bool any = false;

    for (int i = 0; i < entry->count; i++)
        any |= entry->recipes[i] != 0;
    for (int i = 0; i < entry->count && any; i++)
        fprintf(file, "%s%d", i ? "," : " recipes ", entry->recipes[i]);
}

void cache_print_entry(FILE *file, const struct entry *entry, const char *remark)
{
    const struct grid_shape *shape = &entry->shape;

    fprintf(file, "%016llx rows %d columns %d %s backends", (unsigned long long)entry->key, shape->ranks[0],
            shape->ranks[1], order_names[shape->rank_order]);
    for (int i = 0; i < entry->count; i++)
        fprintf(file, "%c%s", i ? ',' : ' ', entry->backends[i]);
    print_recipes(file, entry);
    fprintf(file, " heap %lld workspace %lld step %lld ns # %s\n", (long long)entry->heap_bytes,
            (long long)entry->workspace_bytes, (long long)entry->nanoseconds, remark);
}
