/* Penna's compiled kernels on the host, so that their logic is tested where there is no GPU. */
#pragma once

#include <penna.h>

/** Has the plans of a host @p context use the kernels that a GPU would, compiled by the host's C++ compiler.
 *  They never wait for peers themselves. If @p also_for_gpu, each must compile with NVRTC too, if that is
 * there.
 */
void emulate_kernels(penna_context *context, bool also_for_gpu = false);
