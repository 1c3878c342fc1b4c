#include "decomp/compile/programs.h"

#include "decomp/compile/kernel_cache.h"
#include "decomp/compile/sources.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void program_define(struct program *program, penna_status *status, const char *format, ...)
{
    char line[256];
    char *longer = NULL;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (*status != PENNA_OK)
        return;
    if (asprintf(&longer, "%s#define %s\n", program->parameters ? program->parameters : "", line) < 0) {
        *status = PGAS_FAIL(PENNA_NO_MEMORY, "out of host memory for a program's text");
        return;
    }
    free(program->parameters);
    program->parameters = longer;
}

/** A program on its way to being loaded. */
struct request {
    struct program *program;
    char *key; /* all that decides the image */
    struct image image;
};

static penna_status make_key(const struct platform *platform, struct request *request)
{
    const struct program *program = request->program;
    char target[TARGET_BYTES];

    platform->memory->compiler->describe(platform, target);
    if (asprintf(&request->key, "%s\n%s\n%s\n%s%s", target, source_digest, program->file,
                 program->parameters ? program->parameters : "",
                 program->operation ? program->operation : "") >= 0)
        return PENNA_OK;
    request->key = NULL;
    return PGAS_FAIL(PENNA_NO_MEMORY, "out of host memory for a program's text");
}

/** Functions for the host compile in a moment, and are not kept. */
static penna_status obtain(const struct platform *platform, struct request *request, bool stores)
{
    const struct compiler *compiler = platform->memory->compiler;
    const char *cache = compiler->launch ? platform->settings.kernel_cache : "off";

    if (kernel_cache_find(cache, request->key, &request->image))
        return PENNA_OK;

    const penna_status status = compiler->compile(platform, request->program, &request->image);
    if (status == PENNA_OK && stores)
        kernel_cache_store(cache, request->key, &request->image);
    return status;
}

/** Collective. A rank with another GPU than the @p root's, and so another key, is left without an image. */
static penna_status broadcast(struct pgas_group *group, int root, struct request *request)
{
    const uint64_t digest = request->key ? pgas_digest(request->key, strlen(request->key)) : 0;
    uint64_t heading[] = {digest, request->image.bytes};
    penna_status status = pgas_mpi_bcast(group, group->comm, root, heading, sizeof heading);
    struct image *image = &request->image;

    if (status != PENNA_OK || heading[1] == 0)
        return status;
    if (group->rank != root)
        *image = (struct image){pgas_calloc(1, heading[1]), heading[1]};
    status = pgas_agree(group, image->data ? PENNA_OK : PENNA_NO_MEMORY);
    if (status == PENNA_OK)
        status = pgas_mpi_bcast(group, group->comm, root, image->data, image->bytes);
    if (heading[0] != digest) {
        free(image->data);
        *image = (struct image){0};
    }
    return status;
}

static penna_status load(const struct platform *platform, struct request *request)
{
    const penna_status status = request->image.data ? PENNA_OK : obtain(platform, request, false);

    return status == PENNA_OK ? platform->memory->compiler->load(&request->image, request->program) : status;
}

/** The ranks take the programs in turn, so that they compile side by side. Equal ones go to one rank, which
 *  then finds the second in the cache. */
static penna_status choose_roots(struct pgas_group *group, const struct request requests[], int count,
                                 int roots[])
{
    for (int i = 0, next = 0; i < count; i++) {
        int same = 0;

        while (requests[i].key && (!requests[same].key || strcmp(requests[same].key, requests[i].key) != 0))
            same++;
        roots[i] = !requests[i].key ? 0 : same < i ? roots[same] : next++ % group->size;
    }
    return pgas_mpi_bcast(group, group->comm, 0, roots, (size_t)count * sizeof *roots);
}

static penna_status share_and_load(struct platform *platform, struct request requests[], int count,
                                   int roots[])
{
    struct pgas_group *group = &platform->group;
    penna_status status = choose_roots(group, requests, count, roots);

    for (int i = 0; i < count && status == PENNA_OK; i++)
        if (requests[i].key && roots[i] == group->rank)
            status = obtain(platform, &requests[i], true);
    status = pgas_agree(group, status);
    for (int i = 0; i < count && status == PENNA_OK; i++)
        status = broadcast(group, roots[i], &requests[i]);
    for (int i = 0; i < count && status == PENNA_OK; i++)
        if (requests[i].key)
            status = load(platform, &requests[i]);
    return pgas_agree(group, status);
}

penna_status programs_load(struct platform *platform, struct program programs[], int count,
                           penna_status status)
{
    struct request *requests = status == PENNA_OK ? pgas_calloc((size_t)count, sizeof *requests) : NULL;
    int *roots = requests ? pgas_calloc((size_t)count, sizeof *roots) : NULL;

    if (status == PENNA_OK && !roots)
        status = PENNA_NO_MEMORY;
    for (int i = 0; i < count && status == PENNA_OK; i++) {
        requests[i].program = &programs[i];
        if (programs[i].file)
            status = make_key(platform, &requests[i]);
    }
    status = pgas_agree(&platform->group, status);
    if (status == PENNA_OK)
        status = share_and_load(platform, requests, count, roots);
    for (int i = 0; i < count && requests; i++) {
        free(requests[i].key);
        free(requests[i].image.data);
    }
    free(requests);
    free(roots);
    return status;
}

void program_release(const struct platform *platform, struct program *program)
{
    if (program->module)
        platform->memory->compiler->unload(program);
    free(program->parameters);
    *program = (struct program){0};
}
