/* What the Python package cannot do through ctypes and penna.h: read DLPack's structs quickly, name MPI's
 * types, take part in a context's agreements, and keep a heap array mapped after its context has gone. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "decomp/context/context.h"

/* ---- DLPack's binary interface, of version 1 */

enum { DLPACK_CPU = 1, DLPACK_CUDA = 2, DLPACK_CUDA_HOST = 3, DLPACK_CUDA_MANAGED = 13 };
enum { DLPACK_READ_ONLY = 1 };

struct dlpack_tensor {
    char *data;
    int32_t device_type;
    int32_t device;
    int32_t axes;
    uint8_t code;
    uint8_t bits;
    uint16_t lanes;
    const int64_t *shape;
    const int64_t *strides; /* in elements; NULL for C's order */
    uint64_t offset;
};

struct dlpack_versioned {
    uint32_t version[2];
    void *manager;
    void (*deleter)(void *self);
    uint64_t flags;
    struct dlpack_tensor tensor;
};

enum { ON_HOST = -1, ELSEWHERE = -2 };

static int device_of(const struct dlpack_tensor *tensor)
{
    if (tensor->device_type == DLPACK_CPU || tensor->device_type == DLPACK_CUDA_HOST)
        return ON_HOST;
    if (tensor->device_type == DLPACK_CUDA || tensor->device_type == DLPACK_CUDA_MANAGED)
        return tensor->device;
    return ELSEWHERE;
}

static bool is_contiguous(const struct dlpack_tensor *tensor)
{
    bool in_order = true;
    int64_t count = 1;

    for (int axis = tensor->axes - 1; axis >= 0 && tensor->strides; axis--) {
        in_order &= tensor->shape[axis] == 1 || tensor->strides[axis] == count;
        count *= tensor->shape[axis];
    }
    return in_order || count == 0;
}

/** The capsule is not consumed, so its own destructor releases the tensor. */
static const struct dlpack_tensor *tensor_in(PyObject *capsule, bool *is_writable)
{
    static const char versioned_name[] = "dltensor_versioned";
    const struct dlpack_versioned *versioned =
        PyCapsule_IsValid(capsule, versioned_name) ? PyCapsule_GetPointer(capsule, versioned_name) : NULL;

    *is_writable = !versioned || !(versioned->flags & DLPACK_READ_ONLY);
    return versioned ? &versioned->tensor : PyCapsule_GetPointer(capsule, "dltensor");
}

static unsigned long long address_of(const struct dlpack_tensor *tensor)
{
    return (uintptr_t)tensor->data + tensor->offset;
}

static int type_of(const struct dlpack_tensor *tensor)
{
    return tensor->code << 8 | tensor->bits;
}

static PyObject *describe(PyObject *module, PyObject *capsule)
{
    bool is_writable = false;
    const struct dlpack_tensor *tensor = tensor_in(capsule, &is_writable);
    PyObject *shape = tensor ? PyTuple_New(tensor->axes) : NULL;

    (void)module;
    if (!shape)
        return NULL;
    for (int axis = 0; axis < tensor->axes; axis++) {
        PyObject *length = PyLong_FromLongLong(tensor->shape[axis]);

        if (!length || PyTuple_SetItem(shape, axis, length) != 0) {
            Py_DECREF(shape);
            return NULL;
        }
    }
    return Py_BuildValue("KNiiii", address_of(tensor), shape, type_of(tensor), device_of(tensor),
                         is_contiguous(tensor), is_writable);
}

static PyObject *match(PyObject *module, PyObject *const arguments[], Py_ssize_t count)
{
    enum { CAPSULE, WRITES, WANTED, ARGUMENTS };
    enum { TYPE, DEVICE, SHAPE };
    bool is_writable = false;

    (void)module;
    if (count != ARGUMENTS || !PyBytes_Check(arguments[WANTED]))
        return PyErr_Format(PyExc_TypeError, "match() takes a capsule, a flag and bytes");

    const struct dlpack_tensor *tensor = tensor_in(arguments[CAPSULE], &is_writable);
    const int64_t *wanted = (const void *)PyBytes_AS_STRING(arguments[WANTED]);
    if (!tensor)
        return NULL;
    if (PyBytes_GET_SIZE(arguments[WANTED]) == (SHAPE + tensor->axes) * (Py_ssize_t)sizeof *wanted &&
        wanted[TYPE] == type_of(tensor) && wanted[DEVICE] == device_of(tensor) &&
        memcmp(&wanted[SHAPE], tensor->shape, (size_t)tensor->axes * sizeof *wanted) == 0 &&
        is_contiguous(tensor) && (is_writable || arguments[WRITES] == Py_False))
        return Py_BuildValue("[K]", address_of(tensor));
    Py_RETURN_NONE;
}

/* ---- Execution calls, which take some microseconds longer through ctypes */

typedef penna_status in_place_call(penna_plan *, int, void *const[], penna_stream);
typedef penna_status two_array_call(penna_plan *, int, void *const[], void *const[], penna_stream);

/** A list that is too long is cut short, and the call then refuses its length. */
static int read_addresses(PyObject *list, void *addresses[PENNA_MAX_FIELDS])
{
    const Py_ssize_t fields = PyList_Size(list);

    for (Py_ssize_t i = 0; i < fields && i < PENNA_MAX_FIELDS; i++)
        addresses[i] = PyLong_AsVoidPtr(PyList_GET_ITEM(list, i));
    return (int)fields;
}

static PyObject *execute(PyObject *module, PyObject *const arguments[], Py_ssize_t count)
{
    enum { FUNCTION, PLAN, STREAM, ARRAYS, OUTPUTS };
    void *arrays[PENNA_MAX_FIELDS];
    void *outputs[PENNA_MAX_FIELDS];

    (void)module;
    if (count <= ARRAYS)
        return PyErr_Format(PyExc_TypeError, "execute() takes a list of addresses");

    const uintptr_t function = PyLong_AsSize_t(arguments[FUNCTION]);
    penna_plan *plan = PyLong_AsVoidPtr(arguments[PLAN]);
    penna_stream stream = PyLong_AsVoidPtr(arguments[STREAM]);
    const int fields = read_addresses(arguments[ARRAYS], arrays);
    if (count > OUTPUTS)
        read_addresses(arguments[OUTPUTS], outputs);
    if (PyErr_Occurred())
        return NULL;

    PyThreadState *thread = PyEval_SaveThread();
    const penna_status status = count > OUTPUTS
                                    ? ((two_array_call *)function)(plan, fields, arrays, outputs, stream)
                                    : ((in_place_call *)function)(plan, fields, arrays, stream);
    PyEval_RestoreThread(thread);
    return PyLong_FromLong(status);
}

/* ---- Contexts */

static int to_pointer(PyObject *number, void *pointer)
{
    *(void **)pointer = PyLong_AsVoidPtr(number);
    return !PyErr_Occurred();
}

static PyObject *create_context(PyObject *module, PyObject *arguments)
{
    const penna_context_options *options = NULL;
    penna_context *context = NULL;
    int comm = 0;

    (void)module;
    if (!PyArg_ParseTuple(arguments, "iO&", &comm, to_pointer, &options))
        return NULL;

    PyThreadState *thread = PyEval_SaveThread();
    const penna_status status = penna_context_create(MPI_Comm_f2c(comm), options, &context);
    PyEval_RestoreThread(thread);

    const bool on_gpu = context && options->memory == PENNA_MEMORY_CUDA;
    return Py_BuildValue("iNi", status, PyLong_FromVoidPtr(context),
                         on_gpu ? context->platform.team.device.ordinal : ON_HOST);
}

static PyObject *agree(PyObject *module, PyObject *arguments)
{
    penna_context *context = NULL;
    const char *call = NULL;
    const char *message = NULL;
    struct pgas_signature signature;
    int own = PENNA_OK;

    (void)module;
    if (!PyArg_ParseTuple(arguments, "O&sis", to_pointer, &context, &call, &own, &message))
        return NULL;
    pgas_signature_begin(&signature, call);

    PyThreadState *thread = PyEval_SaveThread();
    const penna_status status = context_agree(context, PGAS_FAIL(own, "%s", message), &signature);
    PyEval_RestoreThread(thread);
    return PyLong_FromLong(status);
}

static PyObject *intersect(PyObject *module, PyObject *arguments)
{
    penna_context *context = NULL;
    Py_buffer flags;

    (void)module;
    if (!PyArg_ParseTuple(arguments, "O&w*", to_pointer, &context, &flags))
        return NULL;

    struct pgas_group *group = &context->platform.group;
    PyThreadState *thread = PyEval_SaveThread();
    const penna_status status =
        pgas_mpi_allreduce(group, group->comm, flags.buf, (int)flags.len, MPI_UNSIGNED_CHAR, MPI_BAND);
    PyEval_RestoreThread(thread);
    PyBuffer_Release(&flags);
    return PyLong_FromLong(status);
}

static PyObject *forget_failure(PyObject *module, PyObject *number)
{
    penna_context *context = PyLong_AsVoidPtr(number);

    (void)module;
    if (!context)
        return NULL;
    context->failed.status = PENNA_OK;
    Py_RETURN_NONE;
}

/* ---- Heap arrays that outlive their context */

struct segment {
    const struct pgas_transport *transport;
    struct pgas_device device;
    char *base;
    size_t bytes;
};

static void unmap_segment(PyObject *capsule)
{
    struct segment *segment = PyCapsule_GetPointer(capsule, NULL);

    segment->transport->space->activate(&segment->device);
    segment->transport->space->wait_for_device(); /* for kernels that still use the array */
    segment->transport->unmap(segment->base, segment->bytes);
    free(segment);
}

static PyObject *keep_segment(PyObject *module, PyObject *arguments)
{
    penna_context *context = NULL;
    void *array = NULL;

    (void)module;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_pointer, &context, to_pointer, &array))
        return NULL;

    const struct pgas_team *team = &context->platform.team;
    struct pgas_window *window = pgas_window_at(&team->windows, pgas_heap_find(&team->heap, array)->address);
    if (window->kept || team->windows.keep_mapped)
        Py_RETURN_NONE;
    window->kept = true;

    struct segment *segment = malloc(sizeof *segment);
    if (!segment)
        return PyErr_NoMemory();
    *segment = (struct segment){team->windows.transport, team->device, window->base, window->bytes};
    return PyCapsule_New(segment, NULL, unmap_segment);
}

/* _native.pyi says what each does. */
static PyMethodDef methods[] = {
    {"describe", describe, METH_O, NULL},
    {"match", (PyCFunction)(void (*)(void))match, METH_FASTCALL, NULL},
    {"execute", (PyCFunction)(void (*)(void))execute, METH_FASTCALL, NULL},
    {"create_context", create_context, METH_VARARGS, NULL},
    {"agree", agree, METH_VARARGS, NULL},
    {"intersect", intersect, METH_VARARGS, NULL},
    {"forget_failure", forget_failure, METH_O, NULL},
    {"keep_segment", keep_segment, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "penna._native",
                                        .m_methods = methods};

    return PyModuleDef_Init(&module);
}
