/* Added by cuready port. Calls of the CUDA driver with the arguments they took before CUDA 13. */
#ifndef CUREADY_DRIVER_H
#define CUREADY_DRIVER_H

#include <cuda.h>

//: cuready_cuCtxCreate
static __inline CUresult cuready_cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device) {
#if CUDA_VERSION >= 13000
  return cuCtxCreate(context, NULL, flags, device);
#else
  return cuCtxCreate(context, flags, device);
#endif
}

//: CUREADY_NO_CONTEXT_OPTIONS
/* The argument that CUDA 13 added to cuCtxCreate, with its comma. */
#if CUDA_VERSION >= 13000
#define CUREADY_NO_CONTEXT_OPTIONS NULL,
#else
#define CUREADY_NO_CONTEXT_OPTIONS
#endif

//: cuready_driver_location
#if CUDA_VERSION >= 13000
static __inline CUmemLocation cuready_driver_location(CUdevice device) {
  CUmemLocation location;
  location.type = device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
  location.id = device == CU_DEVICE_CPU ? 0 : device;
  return location;
}
#endif

//: cuready_cuMemPrefetchAsync
static __inline CUresult cuready_cuMemPrefetchAsync(CUdeviceptr memory, size_t bytes,
                                                    CUdevice device, CUstream stream) {
#if CUDA_VERSION >= 13000
  return cuMemPrefetchAsync(memory, bytes, cuready_driver_location(device), 0, stream);
#else
  return cuMemPrefetchAsync(memory, bytes, device, stream);
#endif
}

//: cuready_cuMemAdvise
static __inline CUresult cuready_cuMemAdvise(CUdeviceptr memory, size_t bytes, CUmem_advise advice,
                                             CUdevice device) {
#if CUDA_VERSION >= 13000
  return cuMemAdvise(memory, bytes, advice, cuready_driver_location(device));
#else
  return cuMemAdvise(memory, bytes, advice, device);
#endif
}

//:
#endif /* CUREADY_DRIVER_H */
