#include "decomp/compile/cc.h"

#include "decomp/compile/kernel_cache.h"
#include "decomp/compile/sources.h"
#include "decomp/platform/paths.h"
#include "pgas/base/file_limit.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INPUT, PARAMETERS, OPERATION, POINT_HEADER, LOG, LIBRARY, FILES };
enum { MOST_WORDS = 32 };

static const char *const names[FILES] = {"input",         "parameters.h", "operation",
                                         "penna_point.h", "log",          "a.out"};

static const char *text_of(const char *name)
{
    int i = 0;

    while (strcmp(source_names[i], name) != 0)
        i++;
    return source_texts[i];
}

static penna_status write_text(const char *path, const char *text)
{
    if (text &&
        pgas_check_file_size((int64_t)strlen(text), "a program's text", PENNA_SYSTEM_ERROR) != PENNA_OK)
        return PENNA_SYSTEM_ERROR;

    FILE *file = fopen(path, "we");
    if (!file)
        return pgas_errno("writing a program's text");
    fputs(text ? text : "", file);
    return fclose(file) == 0 ? PENNA_OK : pgas_errno("writing a program's text");
}

static penna_status run(const char *const command[], const char *folder, char paths[FILES][PATH_MAX])
{
    const char *words[MOST_WORDS];
    const char *const tail[] = {"-shared", "-fPIC", "-I", folder, "-o", paths[LIBRARY], "-", "-lm", NULL};
    char *arguments[MOST_WORDS];
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int count = 0;

    do
        words[count] = command[count];
    while (command[++count]);
    memcpy(words + count, tail, sizeof tail);
    memcpy(arguments, words, sizeof *words * (size_t)count + sizeof tail); /* POSIX leaves out their const */
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, paths[INPUT], O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, paths[LOG], O_WRONLY | O_CREAT, 0600);

    const int error = posix_spawnp(&child, command[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        return PGAS_FAIL(
            PENNA_UNSUPPORTED,
            "the operation has only source, and the C compiler %s cannot be run (see PENNA_CC): %s",
            command[0], strerror(error));
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return PENNA_OK;
}

static penna_status explain(const char *compiler, const char *path)
{
    struct image log;
    const penna_status status = compiler_failure(compiler, true, image_read(path, &log) ? log.data : "");

    free(log.data);
    return status;
}

penna_status cc_compile(const char *const command[], const struct program *program, struct image *image)
{
    const char *const texts[LOG] = {text_of(program->file), program->parameters, program->operation,
                                    text_of(names[POINT_HEADER])};
    const char *temporary = getenv("TMPDIR");
    char folder[PATH_MAX - 16];
    char paths[FILES][PATH_MAX];
    penna_status status = PENNA_OK;

    snprintf(folder, sizeof folder, "%s/penna-XXXXXX", temporary && *temporary ? temporary : P_tmpdir);
    if (!mkdtemp(folder))
        return pgas_errno("making a folder to compile in");
    for (int i = 0; i < FILES; i++) {
        snprintf(paths[i], PATH_MAX, "%s/%s", folder, names[i]);
        if (i < LOG && status == PENNA_OK)
            status = write_text(paths[i], texts[i]);
    }
    if (status == PENNA_OK)
        status = run(command, folder, paths);
    if (status == PENNA_OK && !image_read(paths[LIBRARY], image))
        status = explain(command[0], paths[LOG]);
    for (int i = 0; i < FILES; i++)
        unlink(paths[i]);
    rmdir(folder);
    return status;
}

/** The loader knows a library by its path, so the file stays open for as long, and no other gets its number.
 */
struct library {
    int file;
    void *handle;
};

penna_status cc_load(const struct image *image, struct program *program)
{
    struct library *library = pgas_calloc(1, sizeof *library);
    char path[64];

    if (!library)
        return PENNA_NO_MEMORY;
    program->module = library;
    library->file = -1;
    if (pgas_check_file_size((int64_t)image->bytes, "a compiled operation", PENNA_SYSTEM_ERROR) != PENNA_OK)
        return PENNA_SYSTEM_ERROR;
    library->file = memfd_create("penna-operation", MFD_CLOEXEC);
    if (library->file < 0 || write(library->file, image->data, image->bytes) != (ssize_t)image->bytes)
        return pgas_errno("loading a compiled operation");
    snprintf(path, sizeof path, "/proc/self/fd/%d", library->file);
    library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    program->entry = library->handle ? dlsym(library->handle, "entry") : NULL;
    return program->entry ? PENNA_OK
                          : PGAS_FAIL(PENNA_SYSTEM_ERROR, "loading a compiled operation: %s", dlerror());
}

void cc_unload(struct program *program)
{
    struct library *library = program->module;

    if (library->handle)
        dlclose(library->handle);
    if (library->file >= 0)
        close(library->file);
    free(library);
}

static void describe(const struct platform *platform, char target[TARGET_BYTES])
{
    (void)platform;
    snprintf(target, TARGET_BYTES, "the host");
}

static penna_status compile(const struct platform *platform, const struct program *program,
                            struct image *image)
{
    char compiler[PATH_MAX];
    const char *const command[] = {compiler, "-O2", "-Werror=implicit-function-declaration", "-xc", NULL};

    path_expand(platform->settings.cc, compiler);
    return cc_compile(command, program, image);
}

const struct compiler compiler_cc = {describe, compile, cc_load, cc_unload, NULL, NULL};
