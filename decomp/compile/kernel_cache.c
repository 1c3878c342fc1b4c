#include "decomp/compile/kernel_cache.h"

#include "decomp/platform/paths.h"
#include "pgas/base/replacement.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 256 << 20 };

bool image_read(const char *path, struct image *image)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    struct stat status;

    *image = (struct image){0};
    if (file < 0)
        return false;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LARGEST_FILE)
        *image = (struct image){pgas_calloc(1, (size_t)status.st_size + 1), (size_t)status.st_size};
    if (!image->data || read(file, image->data, image->bytes) != (ssize_t)image->bytes) {
        free(image->data);
        *image = (struct image){0};
    }
    close(file);
    return image->data != NULL;
}

static bool locate(const char *setting, const char *key, char path[PATH_MAX])
{
    char folder[PATH_MAX];

    return cache_locate(setting, "kernels", folder) &&
           snprintf(path, PATH_MAX, "%s/%016llx", folder, (unsigned long long)pgas_digest(key, strlen(key))) <
               PATH_MAX;
}

bool kernel_cache_find(const char *setting, const char *key, struct image *image)
{
    const size_t key_bytes = strlen(key) + 1;
    char path[PATH_MAX];
    uint64_t digest = 0;

    if (!locate(setting, key, path) || !image_read(path, image))
        return false;
    if (image->bytes > key_bytes + sizeof digest && memcmp(image->data, key, key_bytes) == 0) {
        image->bytes -= key_bytes + sizeof digest;
        memcpy(&digest, image->data + key_bytes + image->bytes, sizeof digest);
        memmove(image->data, image->data + key_bytes, image->bytes);
        if (digest == pgas_digest(image->data, image->bytes))
            return true;
    }
    free(image->data);
    *image = (struct image){0};
    return false;
}

void kernel_cache_store(const char *setting, const char *key, const struct image *image)
{
    static bool has_warned;
    const uint64_t digest = pgas_digest(image->data, image->bytes);
    struct pgas_replacement replacement = {0};
    char path[PATH_MAX];

    if (!locate(setting, key, path))
        return;
    cache_make_folders(path);

    penna_status status = pgas_replacement_begin(&replacement, path);
    if (status == PENNA_OK)
        status =
            pgas_replacement_reserve(&replacement, (int64_t)(strlen(key) + 1 + image->bytes + sizeof digest));
    if (status == PENNA_OK) {
        fwrite(key, 1, strlen(key) + 1, replacement.file);
        fwrite(image->data, 1, image->bytes, replacement.file);
        fwrite(&digest, 1, sizeof digest, replacement.file);
        status = pgas_replacement_flush(&replacement);
    }
    if (status == PENNA_OK)
        status = pgas_replacement_commit(&replacement);
    if (status != PENNA_OK && !__atomic_exchange_n(&has_warned, true, __ATOMIC_RELAXED))
        pgas_warn(
            "every run will compile its kernels, since %s cannot be written (see PENNA_KERNEL_CACHE): %s",
            path, pgas_message());
    pgas_replacement_end(&replacement);
}
