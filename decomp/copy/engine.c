#include "decomp/copy/engine.h"

#include <stdlib.h>
#include <string.h>

penna_status copy_engine_find(const struct copy_engine *const engines[], const char *name,
                              const struct copy_engine **engine)
{
    const bool any = strcmp(name, "auto") == 0;

    for (const struct copy_engine *const *row = engines; *row; row++) {
        if (!any && strcmp(name, (*row)->name) != 0)
            continue;
        *engine = *row;
        if (!(*row)->usable || (*row)->usable())
            return PENNA_OK;
        if (!any)
            return PGAS_FAIL(PENNA_UNSUPPORTED, "the copy engine %s needs %s", name, (*row)->needs);
    }
    return PGAS_FAIL(PENNA_INVALID_ARGUMENT,
                     "PENNA_HOST_COPY is \"%s\", and must be auto or one that penna-bench info lists", name);
}

penna_status copy_list_add_section(struct copy_list *list)
{
    struct copy_section *sections =
        pgas_make_room(list->sections, list->section_count, &list->section_capacity, sizeof *sections);

    if (!sections)
        return PENNA_NO_MEMORY;
    list->sections = sections;
    sections[list->section_count++] = (struct copy_section){.first = list->count, .end = list->count};
    return PENNA_OK;
}

penna_status copy_list_add(struct copy_list *list, const struct copy_box *box)
{
    struct copy_box *boxes = pgas_make_room(list->boxes, list->count, &list->capacity, sizeof *boxes);
    struct copy_section *section = &list->sections[list->section_count - 1];

    if (!boxes)
        return PENNA_NO_MEMORY;
    list->boxes = boxes;
    boxes[list->count++] = *box;
    section->end = list->count;
    section->bytes += copy_box_bytes(box);
    return PENNA_OK;
}

penna_status copy_list_compile(struct copy_list *list, const struct copy_engine *engine,
                               const struct pgas_device *device)
{
    list->engine = engine;
    list->threads = device->threads;
    return engine->compile ? engine->compile(list, device) : PENNA_OK;
}

void copy_list_release(struct copy_list *list)
{
    if (list->compiled)
        list->engine->release(list->compiled);
    free(list->boxes);
    free(list->sections);
    *list = (struct copy_list){0};
}
