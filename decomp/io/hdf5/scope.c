#include "decomp/io/hdf5/scope.h"

#include <string.h>

void scope_begin(struct scope *scope)
{
    *scope = (struct scope){0};
    H5Eget_auto2(H5E_DEFAULT, &scope->printer, &scope->printers_data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

penna_status scope_end(struct scope *scope)
{
    while (scope->count > 0)
        H5Idec_ref(scope->held[--scope->count]);
    H5Eset_auto2(H5E_DEFAULT, scope->printer, scope->printers_data);
    return pgas_error_take(&scope->error);
}

/** The innermost error has the cause. A failed system call's is buried among its arguments. */
static herr_t describe_error(unsigned depth, const H5E_error2_t *error, void *own)
{
    static const char lead[] = "error message = '";
    const char *text = error->desc ? error->desc : "";
    const char *reason = strstr(text, lead);
    penna_status *status = own;

    if (*status == PENNA_SYSTEM_ERROR &&
        (error->min_num == H5E_NOTFOUND || error->min_num == H5E_BADTYPE || error->min_num == H5E_EXISTS ||
         error->min_num == H5E_ALREADYEXISTS))
        *status = PENNA_INVALID_ARGUMENT;
    if (depth > 0)
        return 0;
    if (reason)
        pgas_describe("%.*s", (int)strcspn(reason + strlen(lead), "'"), reason + strlen(lead));
    else if (strstr(text, "bad") && strstr(text, "version"))
        *status = PGAS_FAIL(PENNA_UNSUPPORTED, "it needs a newer HDF5 than Penna's %d.%d.%d (%s)",
                            H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE, text);
    else
        pgas_describe("%s", text);
    return 0;
}

hid_t scope_check(struct scope *scope, hid_t result)
{
    penna_status status = PENNA_SYSTEM_ERROR;

    if (result >= 0 || !scope_is_ok(scope))
        return result;
    pgas_describe("HDF5 failed");
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, describe_error, &status);
    scope_fail(scope, status);
    return result;
}

hid_t scope_hold(struct scope *scope, hid_t id)
{
    if (id >= 0)
        scope->held[scope->count++] = id;
    return scope_check(scope, id);
}
