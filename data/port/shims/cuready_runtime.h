/* Added by cuready port. Parts of the CUDA runtime as they were, for C and C++. */
#ifndef CUREADY_RUNTIME_H
#define CUREADY_RUNTIME_H

#include <cuda_runtime_api.h>

//: cuready_device_attribute
static __inline int cuready_attribute_of(int device, enum cudaDeviceAttr attribute) {
  int value = 0;
  return cudaDeviceGetAttribute(&value, attribute, device) == cudaSuccess ? value : 0;
}

/* An attribute of the device that `properties` describes, which is found by its PCI address. */
static __inline int cuready_device_attribute(const struct cudaDeviceProp* properties,
                                             enum cudaDeviceAttr attribute) {
  int device = 0;
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess) {
    return 0;
  }
  for (; device < devices; ++device) {
    if (cuready_attribute_of(device, cudaDevAttrPciBusId) == properties->pciBusID &&
        cuready_attribute_of(device, cudaDevAttrPciDeviceId) == properties->pciDeviceID &&
        cuready_attribute_of(device, cudaDevAttrPciDomainId) == properties->pciDomainID) {
      return cuready_attribute_of(device, attribute);
    }
  }
  return 0;
}

#ifdef __cplusplus
extern "C++" {
static inline int cuready_device_attribute(const cudaDeviceProp& properties,
                                           cudaDeviceAttr attribute) {
  return cuready_device_attribute(&properties, attribute);
}
/* For iterators and smart pointers. */
template <class Pointer>
static inline int cuready_device_attribute(const Pointer& properties, cudaDeviceAttr attribute) {
  return cuready_device_attribute(static_cast<const cudaDeviceProp*>(&*properties), attribute);
}
}
#endif

//: cuready_cudaPointerGetAttributes
/* Fails for memory that CUDA does not know, as before CUDA 11. */
static __inline cudaError_t cuready_cudaPointerGetAttributes(
    struct cudaPointerAttributes* attributes, const void* pointer) {
  const cudaError_t status = cudaPointerGetAttributes(attributes, pointer);
  const int unknown = status == cudaSuccess && attributes->type == cudaMemoryTypeUnregistered;
  return unknown ? cudaErrorInvalidValue : status;
}

//: cuready_pending_cudaPointerGetAttributes
/* The same, for code that asks cudaGetLastError: a query with no result leaves that error. */
static __inline cudaError_t cuready_pending_cudaPointerGetAttributes(
    struct cudaPointerAttributes* attributes, const void* pointer) {
  const cudaError_t status = cuready_cudaPointerGetAttributes(attributes, pointer);
  return status == cudaErrorInvalidValue ? cudaPointerGetAttributes(0, pointer) : status;
}

//: cuready_memory_type
/* Managed memory counts as device memory, as it did in `memoryType`. */
static __inline enum cudaMemoryType cuready_memory_type(enum cudaMemoryType type) {
  return type == cudaMemoryTypeManaged ? cudaMemoryTypeDevice : type;
}

//: cuready_location
#if CUDART_VERSION >= 13000
static __inline struct cudaMemLocation cuready_location(int device) {
  struct cudaMemLocation location;
  location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = device == cudaCpuDeviceId ? 0 : device;
  return location;
}
#endif

//: cuready_cudaMemPrefetchAsync
static __inline cudaError_t cuready_cudaMemPrefetchAsync(const void* memory, size_t bytes,
                                                         int device, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
  return cudaMemPrefetchAsync(memory, bytes, cuready_location(device), 0, stream);
#else
  return cudaMemPrefetchAsync(memory, bytes, device, stream);
#endif
}

//: cuready_cudaMemAdvise
static __inline cudaError_t cuready_cudaMemAdvise(const void* memory, size_t bytes,
                                                  enum cudaMemoryAdvise advice, int device) {
#if CUDART_VERSION >= 13000
  return cudaMemAdvise(memory, bytes, advice, cuready_location(device));
#else
  return cudaMemAdvise(memory, bytes, advice, device);
#endif
}

//: cuready_optional_limit
/* Takes the result of setting a limit that newer GPUs do without. */
static __inline cudaError_t cuready_optional_limit(cudaError_t status) {
  if (status != cudaErrorUnsupportedLimit) {
    return status;
  }
  cudaGetLastError();
  return cudaSuccess;
}

//: CUREADY_NO_EDGE_DATA
/* The argument that CUDA 13 added to the graph calls, with its comma. */
#if CUDART_VERSION >= 13000
#define CUREADY_NO_EDGE_DATA NULL,
#else
#define CUREADY_NO_EDGE_DATA
#endif

//:
#endif /* CUREADY_RUNTIME_H */
