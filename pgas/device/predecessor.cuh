/* The kernel's side of programmatic dependent launch. */
#ifndef PGAS_DEVICE_PREDECESSOR_CUH
#define PGAS_DEVICE_PREDECESSOR_CUH

namespace pgas
{

/** Waits until the kernel before this one in its stream is over, and its stores are seen. */
__device__ inline void await_predecessor()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

} // namespace pgas

#endif
