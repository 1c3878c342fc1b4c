/* An adapter's locality, by hwloc: the depth of the smallest object that holds both it and the rank's CPU.
 * The header's inline helpers would need the library at link time, so this walks the objects itself. */
#include "pgas/base/library.h"
#include "pgas/transports/adapters.h"

#include <hwloc.h>
#include <string.h>

#define HWLOC_CALLS(ROW)        \
    ROW(hwloc_bitmap_isset)     \
    ROW(hwloc_get_api_version)  \
    ROW(hwloc_get_obj_by_depth) \
    ROW(hwloc_topology_destroy) \
    ROW(hwloc_topology_init)    \
    ROW(hwloc_topology_load)    \
    ROW(hwloc_topology_set_io_types_filter)

static struct {
    HWLOC_CALLS(PGAS_CALL_MEMBER)
} hwloc;
static const char *const names[] = {HWLOC_CALLS(PGAS_CALL_NAME) NULL};
static struct pgas_library library = {"libhwloc.so.15", names, &hwloc, false};

static hwloc_obj_t find_adapter(hwloc_topology_t topology, const char *name)
{
    hwloc_obj_t device = hwloc.hwloc_get_obj_by_depth(topology, HWLOC_TYPE_DEPTH_OS_DEVICE, 0);

    while (device && (device->attr->osdev.type != HWLOC_OBJ_OSDEV_OPENFABRICS || !device->name ||
                      strcmp(device->name, name) != 0))
        device = device->next_cousin;
    return device;
}

/** The whole machine has depth 0. Bridges, devices and memory have negative ones. */
static int shared_depth(hwloc_obj_t object, unsigned processor)
{
    while (object && (object->depth < 0 || !hwloc.hwloc_bitmap_isset(object->cpuset, processor)))
        object = object->parent;
    return object ? object->depth : 0;
}

bool pgas_ports_rate_by_hwloc(struct pgas_port ports[], int count, struct pgas_affinity affinity)
{
    hwloc_topology_t topology = NULL;
    bool known = false;

    if (pgas_library_load(&library) != PENNA_OK ||
        hwloc.hwloc_get_api_version() >> 16 != HWLOC_API_VERSION >> 16 ||
        hwloc.hwloc_topology_init(&topology) != 0)
        return false;

    const bool loaded =
        hwloc.hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT) == 0 &&
        hwloc.hwloc_topology_load(topology) == 0;
    for (int i = 0; i < count && loaded; i++) {
        hwloc_obj_t adapter = find_adapter(topology, ports[i].adapter);

        ports[i].locality = shared_depth(adapter, affinity.processor);
        known |= adapter != NULL;
    }
    hwloc.hwloc_topology_destroy(topology);
    return known;
}
