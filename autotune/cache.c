#include "autotune/cache.h"

#include "pgas/base/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 64 << 20, LOCK_PAUSE_MICROSECONDS = 1000 };

/** A file that is open, and all that it held. */
struct contents {
    int descriptor;
    struct stat status;
    char *text;
    size_t bytes;
};

/** Never blocks, whatever kind of file it is. */
static penna_status open_file(const char *path, int flags, struct contents *contents)
{
    contents->descriptor = open(path, flags | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
    if (contents->descriptor < 0 || fstat(contents->descriptor, &contents->status) != 0)
        return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s", strerror(errno));
    if (!S_ISREG(contents->status.st_mode) || contents->status.st_size > LARGEST_FILE)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "it is not a tuning cache");
    return PENNA_OK;
}

static void close_file(struct contents *contents)
{
    if (contents->descriptor >= 0)
        close(contents->descriptor);
    free(contents->text);
    *contents = (struct contents){.descriptor = -1};
}

/** A file with nothing but blank lines is a cache that has no entries yet. */
static penna_status check_heading(const struct contents *contents, bool *headed)
{
    struct line line = {0};

    while (line.kind == LINE_BLANK && cache_next_line(contents->text, contents->bytes, &line))
        continue;
    *headed = line.kind == LINE_HEADING;
    if (*headed && line.version != CACHE_VERSION)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "its format is version %lld, and Penna %s reads version %d",
                         (long long)line.version, penna_version(), CACHE_VERSION);
    if (!*headed && line.kind != LINE_BLANK)
        return PGAS_FAIL(PENNA_UNSUPPORTED, "it is not a tuning cache, or its first line is damaged");
    return PENNA_OK;
}

static penna_status read_file(struct contents *contents, bool *headed)
{
    const size_t size = (size_t)contents->status.st_size;
    ssize_t got = 1;

    contents->text = pgas_calloc(size + 1, 1);
    if (!contents->text)
        return PENNA_NO_MEMORY;
    while (contents->bytes < size && got != 0) {
        got = read(contents->descriptor, contents->text + contents->bytes, size - contents->bytes);
        if (got < 0 && errno != EINTR)
            return PGAS_FAIL(PENNA_SYSTEM_ERROR, "%s", strerror(errno));
        contents->bytes += got > 0 ? (size_t)got : 0;
    }
    return check_heading(contents, headed);
}

bool cache_find(const char *path, struct entry *entry)
{
    struct contents contents = {.descriptor = -1};
    struct line line = {0};
    bool headed = false;
    bool found = false;
    int damaged = 0;

    if (access(path, F_OK) != 0 && errno == ENOENT)
        return false;
    if (open_file(path, O_RDONLY, &contents) != PENNA_OK || read_file(&contents, &headed) != PENNA_OK) {
        pgas_warn("the tuning cache %s cannot be read: %s", path, pgas_message());
        close_file(&contents);
        return false;
    }
    while (cache_next_line(contents.text, contents.bytes, &line)) {
        if (line.kind == LINE_DAMAGED && !damaged)
            damaged = line.number;
        if (line.kind == LINE_ENTRY && line.entry.key == entry->key) {
            *entry = line.entry;
            found = true;
        }
    }
    if (damaged)
        pgas_warn("the tuning cache %s is damaged at line %d, which is passed over", path, damaged);
    close_file(&contents);
    return found;
}

/** Opens the file with its lock held. A writer replaces the file, so the one that was locked may be gone.
 *  Where the file system has no locks, two writers may lose one entry, but never harm the file. */
static penna_status lock_file(const char *path, double seconds, struct contents *contents)
{
    for (int attempt = 0; attempt <= seconds * 1e6 / LOCK_PAUSE_MICROSECONDS; attempt++) {
        const penna_status status = open_file(path, O_RDWR | O_CREAT, contents);
        struct stat named;

        if (status != PENNA_OK)
            return status;
        if ((flock(contents->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
            stat(path, &named) == 0 && named.st_ino == contents->status.st_ino)
            return PENNA_OK;
        close_file(contents);
        usleep(LOCK_PAUSE_MICROSECONDS);
    }
    return PGAS_FAIL(PENNA_BUSY, "another process holds its lock");
}

/** Every other line stays, and a damaged one becomes a comment. */
static void print_lines(FILE *file, const struct contents *contents, uint64_t key)
{
    for (struct line line = {0}; cache_next_line(contents->text, contents->bytes, &line);) {
        if (line.kind == LINE_ENTRY && line.entry.key == key)
            continue;
        if (line.kind == LINE_DAMAGED)
            fputs("# damaged: ", file);
        fwrite(line.start, 1, line.bytes, file);
        fputc('\n', file);
    }
}

/** The text is made first, so that its size is known before any of it is written. */
static penna_status replace_file(const char *path, const struct contents *contents, bool headed,
                                 const struct entry *entry, const char *remark)
{
    struct pgas_replacement replacement = {0};
    char *text = NULL;
    size_t bytes = 0;
    FILE *memory = open_memstream(&text, &bytes);

    if (!memory)
        return pgas_errno("open_memstream");
    if (!headed)
        cache_print_heading(memory);
    print_lines(memory, contents, entry->key);
    cache_print_entry(memory, entry, remark);

    const bool is_whole = !ferror(memory);
    penna_status status = fclose(memory) == 0 && is_whole && text
                              ? pgas_replacement_begin(&replacement, path)
                              : PGAS_FAIL(PENNA_NO_MEMORY, "out of host memory for its text");
    if (status == PENNA_OK)
        status = pgas_replacement_reserve(&replacement, (int64_t)bytes);
    if (status == PENNA_OK && text) {
        fwrite(text, 1, bytes, replacement.file);
        status = pgas_replacement_flush(&replacement);
    }
    if (status == PENNA_OK)
        status = pgas_replacement_commit(&replacement);
    pgas_replacement_end(&replacement);
    free(text);
    return status;
}

void cache_store(const char *path, const struct entry *entry, const char *remark, double seconds)
{
    struct contents contents = {.descriptor = -1};
    bool headed = false;

    cache_make_folders(path);
    penna_status status = lock_file(path, seconds, &contents);
    if (status == PENNA_OK)
        status = read_file(&contents, &headed);
    if (status == PENNA_OK)
        status = replace_file(path, &contents, headed, entry, remark);
    if (status != PENNA_OK && status != PENNA_UNSUPPORTED) /* reading it has warned of that */
        pgas_warn("the tuning cache %s cannot be written: %s", path, pgas_message());
    close_file(&contents);
}
