#include "decomp/backends/mpi/device_pointers.h"

#include "pgas/base/arithmetic.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* An extension of Open MPI and MPICH. */
extern int MPIX_Query_cuda_support(void) __attribute__((weak));

/** One of Open MPI's integer or logical variables, or -1 if its component is not in use. */
static int control_variable(const char *name)
{
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    int index = 0;
    int count = 0;
    int value = 0; /* a logical one fills one byte of it */

    if (MPI_T_cvar_get_index(name, &index) != MPI_SUCCESS ||
        MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) != MPI_SUCCESS)
        return -1;
    if (count != 1 || MPI_T_cvar_read(handle, &value) != MPI_SUCCESS)
        value = -1;
    MPI_T_cvar_handle_free(&handle);
    return value;
}

static void inspect_open_mpi(struct mpi_library *library)
{
    int level = MPI_THREAD_SINGLE;

    /* Open MPI 4 makes the tool interface's thread level that of the whole library. */
    MPI_Query_thread(&level);
    if (MPI_T_init_thread(level, &level) != MPI_SUCCESS)
        return;
    library->cuda_enabled = control_variable("opal_cuda_support") > 0;
    library->uses_ob1 = control_variable("pml_ob1_major_version") > 0;
    library->uses_ucx = control_variable("pml_ucx_major_version") > 0;
    library->prefers_smcuda =
        control_variable("btl_smcuda_exclusivity") > control_variable("btl_vader_exclusivity");
    MPI_T_finalize();
}

/** Before 1.13, UCX could take the memory of a static CUDA runtime, such as Penna's, for the host's. */
static bool ucx_has_cuda(void)
{
    void *module = dlopen("libuct_cuda.so.0", RTLD_LAZY | RTLD_NOLOAD);
    void *ucp = dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD);
    void *address = module && ucp ? dlsym(ucp, "ucp_get_version") : NULL;
    void (*get_version)(unsigned *major, unsigned *minor, unsigned *release) = NULL;
    unsigned version[3] = {0};

    memcpy(&get_version, &address, sizeof address);
    if (get_version)
        get_version(&version[0], &version[1], &version[2]);
    if (module)
        dlclose(module);
    if (ucp)
        dlclose(ucp);
    return version[0] > 1 || version[1] >= 13;
}

void mpi_library_inspect(struct mpi_library *library)
{
    int length = 0;

    *library = (struct mpi_library){.ucx_has_cuda = ucx_has_cuda()};
    MPI_Get_library_version(library->version, &length);
    library->claims_cuda = MPIX_Query_cuda_support && MPIX_Query_cuda_support();
    if (strstr(library->version, "Open MPI"))
        inspect_open_mpi(library);
}

static bool is_switched_on(const char *variable)
{
    const char *value = getenv(variable);

    return value && strcmp(value, "1") == 0;
}

static penna_status check_cray(const struct mpi_library *library)
{
    (void)library;
    if (is_switched_on("MPICH_GPU_SUPPORT_ENABLED"))
        return PENNA_OK;
    return PGAS_FAIL(PENNA_UNSUPPORTED, "Cray MPICH needs MPICH_GPU_SUPPORT_ENABLED=1 for device pointers");
}

static penna_status check_mvapich(const struct mpi_library *library)
{
    const char *variable = strstr(library->version, "MVAPICH2") ? "MV2_USE_CUDA" : "MVP_ENABLE_GPU";

    if (is_switched_on(variable))
        return PENNA_OK;
    return PGAS_FAIL(PENNA_UNSUPPORTED, "MVAPICH needs a build for GPUs, and %s=1, for device pointers",
                     variable);
}

static bool list_has(const char *list, const char *word)
{
    for (size_t length = 0; *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, ",^");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
    }
    return false;
}

/* Of UCX's transports for CUDA, cuda_copy is the one that it cannot do without. */
static penna_status check_ucx(const struct mpi_library *library)
{
    const char *transports = getenv("UCX_TLS");

    if (!library->ucx_has_cuda)
        return PGAS_FAIL(PENNA_UNSUPPORTED,
                         "MPI needs UCX 1.13 or later, built with CUDA, for device pointers");
    if (!transports || !*transports || strcmp(transports, "all") == 0 ||
        (*transports == '^') != (list_has(transports, "cuda") || list_has(transports, "cuda_copy")))
        return PENNA_OK;
    return PGAS_FAIL(PENNA_UNSUPPORTED, "UCX_TLS is \"%.100s\", and must allow cuda_copy for device pointers",
                     transports);
}

static penna_status check_open_mpi(const struct mpi_library *library)
{
    if (!library->cuda_enabled || !library->claims_cuda)
        return PGAS_FAIL(
            PENNA_UNSUPPORTED,
            "Open MPI needs a build with CUDA, and --mca opal_cuda_support 1, for device pointers");
    if (library->uses_ucx)
        return check_ucx(library);
    if (library->uses_ob1 && library->prefers_smcuda)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_UNSUPPORTED,
                     "Open MPI needs pml ucx, or pml ob1 with btl smcuda, for device pointers");
}

static penna_status check_mpich(const struct mpi_library *library)
{
    if (!library->claims_cuda)
        return PGAS_FAIL(PENNA_UNSUPPORTED,
                         "MPICH needs a build with CUDA, and MPIR_CVAR_ENABLE_GPU=1, for device pointers");
    return strstr(library->version, "ch4:ucx") ? check_ucx(library) : PENNA_OK;
}

penna_status mpi_library_check(const struct mpi_library *library)
{
    /* Those that derive from MPICH may name it too, so it comes last. */
    static const struct {
        const char *name;
        penna_status (*check)(const struct mpi_library *library);
    } vendors[] = {
        {"CRAY MPICH", check_cray},
        {"MVAPICH", check_mvapich},
        {"Open MPI", check_open_mpi},
        {"MPICH Version", check_mpich},
    };

    for (int i = 0; i < PGAS_COUNT(vendors); i++)
        if (strcasestr(library->version, vendors[i].name))
            return vendors[i].check(library);
    return PGAS_FAIL(PENNA_UNSUPPORTED, "this MPI is not known to take device pointers");
}

static struct mpi_library in_use;

static void inspect_once(void)
{
    mpi_library_inspect(&in_use);
}

penna_status mpi_check_device_pointers(const struct library_settings *settings)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (settings->cuda_aware_mpi == PGAS_ALWAYS)
        return PENNA_OK;
    if (settings->cuda_aware_mpi == PGAS_NEVER)
        return PGAS_FAIL(PENNA_UNSUPPORTED,
                         "PENNA_CUDA_AWARE_MPI is no: unset it if MPI takes device pointers");
    pthread_once(&once, inspect_once);
    if (mpi_library_check(&in_use) == PENNA_OK)
        return PENNA_OK;
    return PGAS_FAIL(PENNA_UNSUPPORTED, "%s (PENNA_CUDA_AWARE_MPI=yes passes them regardless)",
                     pgas_message());
}
