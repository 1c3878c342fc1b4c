/* Locations, from hwloc's XML, for a machine whose kernel does not know its own, as a virtual one may not.
 * The header's inline helpers would need the library at link time, so this walks the objects itself. */
#include "pgas/base/library.h"
#include "pgas/transports/locality.h"

#include <hwloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HWLOC_CALLS(ROW)        \
    ROW(hwloc_bitmap_first)     \
    ROW(hwloc_bitmap_weight)    \
    ROW(hwloc_get_api_version)  \
    ROW(hwloc_get_obj_by_depth) \
    ROW(hwloc_get_type_depth)   \
    ROW(hwloc_topology_destroy) \
    ROW(hwloc_topology_init)    \
    ROW(hwloc_topology_load)    \
    ROW(hwloc_topology_set_io_types_filter)

static struct {
    HWLOC_CALLS(PGAS_CALL_MEMBER)
} hwloc;
static const char *const names[] = {HWLOC_CALLS(PGAS_CALL_NAME) NULL};
static struct pgas_library library = {"libhwloc.so.15", names, &hwloc, false};

static hwloc_obj_t first_of(hwloc_topology_t topology, hwloc_obj_type_t type)
{
    return hwloc.hwloc_get_obj_by_depth(topology, hwloc.hwloc_get_type_depth(topology, type), 0);
}

/** As the kernel names a bridge or a PCI device. A bridge's attributes begin as a device's do. */
static void name_of(hwloc_obj_t object, char name[32])
{
    const union hwloc_obj_attr_u *is = object->attr;

    if (object->type == HWLOC_OBJ_BRIDGE && is->bridge.upstream_type == HWLOC_OBJ_BRIDGE_HOST)
        snprintf(name, 32, "pci%04x:%02x", is->bridge.downstream.pci.domain,
                 is->bridge.downstream.pci.secondary_bus);
    else
        snprintf(name, 32, "%04x:%02x:%02x.%x", is->pcidev.domain, is->pcidev.bus, is->pcidev.dev,
                 is->pcidev.func);
}

static void prepend(hwloc_obj_t object, struct pgas_location *location)
{
    const struct pgas_location below = *location;
    char name[32];

    name_of(object, name);
    snprintf(location->pci_path, sizeof location->pci_path, "%s%s%.220s", name, *below.pci_path ? "/" : "",
             below.pci_path);
}

static void locate(hwloc_obj_t object, struct pgas_location *location)
{
    for (; object; object = object->parent) {
        if (object->type == HWLOC_OBJ_BRIDGE || object->type == HWLOC_OBJ_PCI_DEVICE)
            prepend(object, location);
        if (object->type == HWLOC_OBJ_PACKAGE)
            location->package = (int)object->os_index;
        if (object->nodeset && hwloc.hwloc_bitmap_weight(object->nodeset) == 1)
            location->numa_node = hwloc.hwloc_bitmap_first(object->nodeset);
    }
}

static void locate_adapter(void *topology, const char *name, struct pgas_location *location)
{
    hwloc_obj_t device = first_of(topology, HWLOC_OBJ_OS_DEVICE);

    while (device && (!device->name || strcmp(device->name, name) != 0))
        device = device->next_cousin;
    locate(device, location);
}

static void locate_pci_device(void *topology, const char *address, struct pgas_location *location)
{
    for (hwloc_obj_t device = first_of(topology, HWLOC_OBJ_PCI_DEVICE); device;
         device = device->next_cousin) {
        char name[32];

        name_of(device, name);
        if (strcmp(name, address) == 0)
            locate(device, location);
    }
}

static void locate_processor(void *topology, int processor, struct pgas_location *location)
{
    hwloc_obj_t unit = first_of(topology, HWLOC_OBJ_PU);

    while (unit && unit->os_index != (unsigned)processor)
        unit = unit->next_cousin;
    locate(unit, location);
}

static void destroy(void *topology)
{
    hwloc.hwloc_topology_destroy(topology);
}

void pgas_hwloc_locator(struct pgas_locator *locator)
{
    hwloc_topology_t topology = NULL;

    if (!getenv("HWLOC_XMLFILE") || pgas_library_load(&library) != PENNA_OK ||
        hwloc.hwloc_get_api_version() >> 16 != HWLOC_API_VERSION >> 16 ||
        hwloc.hwloc_topology_init(&topology) != 0)
        return;
    if (hwloc.hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT) == 0 &&
        hwloc.hwloc_topology_load(topology) == 0 && first_of(topology, HWLOC_OBJ_OS_DEVICE))
        *locator =
            (struct pgas_locator){locate_adapter, locate_pci_device, locate_processor, destroy, topology};
    else
        destroy(topology);
}
