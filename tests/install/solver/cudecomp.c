/* Transposes an array whose cells hold their own x, through cuDecomp's interface, on the host. */
#include <cudecomp.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    cudecompHandle_t handle = NULL;
    cudecompGridDesc_t grid = NULL;
    cudecompGridDescConfig_t config;
    cudecompPencilInfo_t info;
    double in[96], out[96], work[1024];

    for (int i = 0; i < 96; i++)
        in[i] = i % 8;
    MPI_Init(&argc, &argv);
    cudecompGridDescConfigSetDefaults(&config);
    for (int axis = 0; axis < 3; axis++)
        config.gdims[axis] = 8 - 2 * axis;
    config.pdims[0] = 2;
    config.pdims[1] = 1;
    bool right = cudecompInit(&handle, MPI_COMM_WORLD) == CUDECOMP_RESULT_SUCCESS &&
                 cudecompGridDescCreate(handle, &grid, &config, NULL) == CUDECOMP_RESULT_SUCCESS &&
                 cudecompGetPencilInfo(handle, grid, &info, 1, NULL, NULL) == CUDECOMP_RESULT_SUCCESS &&
                 cudecompTransposeXToY(handle, grid, in, out, work, CUDECOMP_DOUBLE, NULL, NULL, NULL, NULL,
                                       0) == CUDECOMP_RESULT_SUCCESS;
    for (int i = 0; i < 96 && right; i++)
        right = out[i] == info.lo[0] + i % 4;
    puts(right ? "right" : "wrong");
    cudecompGridDescDestroy(handle, grid);
    cudecompFinalize(handle);
    return MPI_Finalize();
}
