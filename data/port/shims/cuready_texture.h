/* Added by cuready port. Texture and surface references, which CUDA 12 removed, made of objects.
 *
 * A reference is a variable in constant memory that holds an object's handle. Its settings stay on
 * the host. Binding finds or creates the object, and copies its handle to the current device after
 * the kernels that may still read the previous one. */
#ifndef CUREADY_TEXTURE_H
#define CUREADY_TEXTURE_H

#include <cuda_runtime.h>

#if CUDART_VERSION < 12000

#define CUREADY_REFERENCE
#define CUREADY_EXTERN_REFERENCE extern
#define cuready_settings(reference) (&(reference))
#define cuready_live_settings(reference) (&(reference))
//: CUREADY_SHARED
#define CUREADY_SHARED(name) struct cuready_name_##name
//:

#elif defined(__cplusplus)
extern "C++" {

/* No containers: after `using namespace std`, their names would clash with the project's. */
#include <limits.h>
#include <string.h>
#include <atomic>

#define CUREADY_SPACE __constant__
//: CUREADY_NO_CONSTANT_MEMORY
/* The project's own data fills constant memory. */
#undef CUREADY_SPACE
#define CUREADY_SPACE __device__
//:
#define CUREADY_WAIT_FOR(call) cudaSuccess
//: CUREADY_UNORDERED_STREAMS
/* The project may have streams that the default one does not order, so each binding waits. */
#undef CUREADY_WAIT_FOR
#define CUREADY_WAIT_FOR(call) (call)
//:
#define CUREADY_REFERENCE CUREADY_SPACE
#ifdef __CUDACC_RDC__
#define CUREADY_EXTERN_REFERENCE extern CUREADY_SPACE
#else
#define CUREADY_EXTERN_REFERENCE static CUREADY_SPACE
#endif

#define CUREADY_TRY(call)                      \
  do {                                         \
    const cudaError_t cuready_status = (call); \
    if (cuready_status != cudaSuccess) {       \
      return cuready_status;                   \
    }                                          \
  } while (0)

namespace cuready {

/* One variable of a reference. Without -rdc, each file has its own; they share a `first`. */
struct Variable {
  const void* address;
  Variable* first;
  void* settings;
  Variable* next;
};

class Variables {
 public:
  Variables() {
    while (busy().exchange(true)) {
    }
  }
  ~Variables() { busy() = false; }

  Variable*& head() const {
    static Variable* newest = NULL;
    return newest;
  }

  Variable* at(const void* address) const {
    for (Variable* known = head(); known; known = known->next) {
      if (known->address == address) {
        return known;
      }
    }
    const Variable added = {address, NULL, NULL, head()};
    head() = new Variable(added);
    return head()->first = head();
  }

 private:
  static std::atomic<bool>& busy() {
    static std::atomic<bool> locked(false);
    return locked;
  }
};

/* Stores a handle in a reference's variables, for the kernels that are launched from now on. */
inline cudaError_t store_handle(const void* variable, unsigned long long handle) {
  CUREADY_TRY(CUREADY_WAIT_FOR(cudaDeviceSynchronize()));
  const Variable* const first = Variables().at(variable)->first;
  const Variable* copy = Variables().head();
  for (; copy; copy = copy->next) {
    if (copy->first == first) {
      CUREADY_TRY(cudaMemcpyToSymbolAsync(copy->address, &handle, sizeof handle, 0,
                                          cudaMemcpyHostToDevice, cudaStreamLegacy));
    }
  }
  return CUREADY_WAIT_FOR(cudaStreamSynchronize(cudaStreamLegacy));
}

/* The objects that one texture reference has had in one context. A loop that binds the same few
 * buffers in turn finds them here, and need not wait for the device. */
struct TextureObjects {
  enum { most = 16 };
  struct Made {
    cudaResourceDesc resource;
    cudaTextureDesc sampling;
    cudaTextureObject_t object;
  };

  /* The default stream's id is new in each context, and after each reset. */
  unsigned long long context;
  Made made[most];
  int count;
  cudaResourceDesc bound;
  void* zeros;
  TextureObjects* next;
};

//: CUREADY_SHARED
template <class Name>
bool share(const void* variable) {
  static Variable* const first = Variables().at(variable);
  Variables().at(variable)->first = first;
  return true;
}

/* Follows each declaration of a reference that several files use. */
#define CUREADY_SHARED(name)  \
  struct cuready_name_##name; \
  static const bool cuready_shared_##name = cuready::share<cuready_name_##name>(&name)

//:
}  // namespace cuready

//: texture textureReference
struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned int maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias;
  float minMipmapLevelClamp;
  float maxMipmapLevelClamp;

  cudaTextureReadMode readMode;
  const void* variable;
  mutable bool bound;
  mutable size_t alignmentOffset;
  mutable cuready::TextureObjects* objects;
};

/* Anything but a reference holds its own settings. */
template <class Holder>
__host__ __device__ Holder* cuready_settings(const Holder& holder) {
  return const_cast<Holder*>(&holder);
}

#ifdef __CUDACC__
template <class Texel, int Shape = cudaTextureType1D,
          cudaTextureReadMode ReadMode = cudaReadModeElementType>
struct texture {
  operator textureReference&() const { return *cuready_settings(*this); }
  cudaTextureObject_t object;
};

template <class Texel, int Shape, cudaTextureReadMode ReadMode>
textureReference* cuready_settings(const texture<Texel, Shape, ReadMode>& reference) {
  const cuready::Variables variables;
  cuready::Variable* const first = variables.at(&reference)->first;
  if (!first->settings) {
    textureReference* record = new textureReference();
    record->addressMode[0] = record->addressMode[1] = record->addressMode[2] = cudaAddressModeClamp;
    record->channelDesc = cudaCreateChannelDesc<Texel>();
    record->readMode = ReadMode;
    record->variable = &reference;
    first->settings = record;
  }
  return static_cast<textureReference*>(first->settings);
}
#endif

namespace cuready {

/* A parameter that takes a reference, its address, or its settings. */
struct AnyTexture {
  AnyTexture(const textureReference& settings) : record(settings) {}
  AnyTexture(const textureReference* settings) : record(*settings) {}
#ifdef __CUDACC__
  template <class Texel, int Shape, cudaTextureReadMode ReadMode>
  AnyTexture(const texture<Texel, Shape, ReadMode>& named) : record(*cuready_settings(named)) {}
  template <class Texel, int Shape, cudaTextureReadMode ReadMode>
  AnyTexture(const texture<Texel, Shape, ReadMode>* named) : record(*cuready_settings(*named)) {}
#endif
  const textureReference& record;
};

/* A parameter that takes a channel format or its address. */
struct AnyFormat {
  AnyFormat(const cudaChannelFormatDesc& given) : format(given) {}
  AnyFormat(const cudaChannelFormatDesc* given) : format(*given) {}
  size_t texel_bytes() const { return (format.x + format.y + format.z + format.w) / 8; }
  cudaChannelFormatDesc format;
};

inline void describe_sampling(const textureReference& record, cudaTextureDesc* sampling) {
  memset(sampling, 0, sizeof *sampling);
  memcpy(sampling->addressMode, record.addressMode, sizeof record.addressMode);
  sampling->filterMode = record.filterMode;
  sampling->readMode = record.readMode;
  sampling->sRGB = record.sRGB;
  sampling->normalizedCoords = record.normalized;
  sampling->maxAnisotropy = record.maxAnisotropy;
  sampling->mipmapFilterMode = record.mipmapFilterMode;
  sampling->mipmapLevelBias = record.mipmapLevelBias;
  sampling->minMipmapLevelClamp = record.minMipmapLevelClamp;
  sampling->maxMipmapLevelClamp = record.maxMipmapLevelClamp;
}

inline cudaError_t find_objects(const textureReference& record, TextureObjects** found) {
  unsigned long long context = 0;
  CUREADY_TRY(cudaStreamGetId(cudaStreamLegacy, &context));
  const Variables lock;
  for (*found = record.objects; *found; *found = (*found)->next) {
    if ((*found)->context == context) {
      return cudaSuccess;
    }
  }
  *found = new TextureObjects();
  (*found)->context = context;
  (*found)->next = record.objects;
  record.objects = *found;
  return cudaSuccess;
}

/* An array's address may be given to another array, so only objects of plain memory are reused. */
inline cudaError_t find_object(TextureObjects* objects, TextureObjects::Made* wanted) {
  const cudaResourceType type = wanted->resource.resType;
  const bool is_plain = type == cudaResourceTypeLinear || type == cudaResourceTypePitch2D;
  for (int each = 0; is_plain && each < objects->count; ++each) {
    const TextureObjects::Made& made = objects->made[each];
    if (memcmp(&made.resource, &wanted->resource, sizeof made.resource) == 0 &&
        memcmp(&made.sampling, &wanted->sampling, sizeof made.sampling) == 0) {
      wanted->object = made.object;
      return cudaSuccess;
    }
  }
  CUREADY_TRY(cudaCreateTextureObject(&wanted->object, &wanted->resource, &wanted->sampling, NULL));
  if (objects->count == TextureObjects::most) {
    CUREADY_TRY(cudaDeviceSynchronize());
    while (objects->count > 0) {
      CUREADY_TRY(cudaDestroyTextureObject(objects->made[--objects->count].object));
    }
  }
  memcpy(&objects->made[objects->count++], wanted, sizeof *wanted);
  return cudaSuccess;
}

inline cudaError_t bind_texture(const textureReference& record, const cudaResourceDesc& resource) {
  TextureObjects* objects = NULL;
  CUREADY_TRY(find_objects(record, &objects));
  TextureObjects::Made wanted;
  memcpy(&wanted.resource, &resource, sizeof resource);
  describe_sampling(record, &wanted.sampling);
  if (resource.resType == cudaResourceTypeLinear) {
    /* Linear memory was never filtered, whatever the settings said. */
    wanted.sampling.filterMode = cudaFilterModePoint;
    wanted.sampling.normalizedCoords = 0;
  }
  if (resource.resType == cudaResourceTypeLinear && resource.res.linear.sizeInBytes == 0) {
    /* Every fetch from no memory gives zero, and an object cannot be made of none. */
    const size_t largest_texel = 16;
    if (!objects->zeros) {
      CUREADY_TRY(cudaMalloc(&objects->zeros, largest_texel));
      CUREADY_TRY(cudaMemsetAsync(objects->zeros, 0, largest_texel, cudaStreamLegacy));
    }
    wanted.resource.res.linear.devPtr = objects->zeros;
    wanted.resource.res.linear.sizeInBytes = largest_texel;
  }
  CUREADY_TRY(find_object(objects, &wanted));
  objects->bound = wanted.resource;
  record.bound = true;
  return store_handle(record.variable, wanted.object);
}

}  // namespace cuready

//: cuready_live_settings
namespace cuready {

/* Settings that take effect without another binding, at the end of the statement. */
class LiveSettings {
 public:
  explicit LiveSettings(AnyTexture reference)
      : record_(const_cast<textureReference&>(reference.record)) {
    describe_sampling(record_, &before_);
  }
  ~LiveSettings() {
    cudaTextureDesc after;
    describe_sampling(record_, &after);
    if (record_.bound && memcmp(&before_, &after, sizeof after) != 0) {
      /* The next assignment may mend settings that are invalid now, so no error is left. */
      const bool was_clear = cudaPeekAtLastError() == cudaSuccess;
      if (bind_again() != cudaSuccess && was_clear) {
        cudaGetLastError();
      }
    }
  }
  textureReference* operator->() const { return &record_; }

 private:
  cudaError_t bind_again() const {
    TextureObjects* objects = NULL;
    CUREADY_TRY(find_objects(record_, &objects));
    const cudaResourceDesc resource = objects->bound;
    bool exists = objects->count > 0 && resource.res.array.array != NULL;
    if (exists && resource.resType == cudaResourceTypePitch2D) {
      cudaPointerAttributes memory;
      CUREADY_TRY(cudaPointerGetAttributes(&memory, resource.res.pitch2D.devPtr));
      exists = memory.type != cudaMemoryTypeUnregistered;
    }
    return exists ? bind_texture(record_, resource) : cudaSuccess;
  }

  textureReference& record_;
  cudaTextureDesc before_;
};

/* No setting may bind an array again once it is freed, and the runtime cannot be asked about it. */
template <class Array>
Array forget_array(Array array) {
  const Variables variables;
  for (const Variable* variable = variables.head(); variable; variable = variable->next) {
    const textureReference* record = static_cast<const textureReference*>(variable->settings);
    for (TextureObjects* each = record ? record->objects : NULL; each; each = each->next) {
      if (static_cast<const void*>(each->bound.res.array.array) == array) {
        each->bound.res.array.array = NULL;
      }
    }
  }
  return array;
}

}  // namespace cuready

#define cudaFreeArray(array) cudaFreeArray(cuready::forget_array<cudaArray_t>(array))
#define cudaFreeMipmappedArray(array) \
  cudaFreeMipmappedArray(cuready::forget_array<cudaMipmappedArray_t>(array))

template <class Holder>
__host__ __device__ Holder* cuready_live_settings(const Holder& holder) {
  return const_cast<Holder*>(&holder);
}

inline cuready::LiveSettings cuready_live_settings(const textureReference& record) {
  return cuready::LiveSettings(record);
}

#ifdef __CUDACC__
template <class Texel, int Shape, cudaTextureReadMode ReadMode>
cuready::LiveSettings cuready_live_settings(const texture<Texel, Shape, ReadMode>& reference) {
  return cuready::LiveSettings(reference);
}
#endif

//: align_texture
namespace cuready {

inline cudaError_t device_limit(cudaDeviceAttr attribute, size_t* limit) {
  int device = 0;
  int value = 0;
  CUREADY_TRY(cudaGetDevice(&device));
  CUREADY_TRY(cudaDeviceGetAttribute(&value, attribute, device));
  *limit = value;
  return cudaSuccess;
}

/* A texture starts at the aligned address below `memory`; fetches must add the offset. */
inline cudaError_t align_texture(const textureReference& record, const void* memory, size_t* offset,
                                 void** start) {
  size_t alignment = 0;
  CUREADY_TRY(device_limit(cudaDevAttrTextureAlignment, &alignment));
  record.alignmentOffset = reinterpret_cast<size_t>(memory) % alignment;
  *start = const_cast<char*>(static_cast<const char*>(memory)) - record.alignmentOffset;
  if (offset) {
    *offset = record.alignmentOffset;
  }
  return offset || record.alignmentOffset == 0 ? cudaSuccess : cudaErrorInvalidValue;
}

}  // namespace cuready

//: cudaBindTexture
inline cudaError_t cudaBindTexture(size_t* offset, cuready::AnyTexture reference,
                                   const void* memory, cuready::AnyFormat channels,
                                   size_t bytes = UINT_MAX) {
  cudaResourceDesc resource;
  memset(&resource, 0, sizeof resource);
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.desc = channels.format;
  CUREADY_TRY(
      cuready::align_texture(reference.record, memory, offset, &resource.res.linear.devPtr));
  resource.res.linear.sizeInBytes = bytes == 0 ? 0 : bytes + reference.record.alignmentOffset;
  if (bytes == UINT_MAX) {
    size_t texels = 0;
    CUREADY_TRY(cuready::device_limit(cudaDevAttrMaxTexture1DLinearWidth, &texels));
    resource.res.linear.sizeInBytes = texels * channels.texel_bytes();
  }
  return cuready::bind_texture(reference.record, resource);
}

inline cudaError_t cudaBindTexture(size_t* offset, cuready::AnyTexture reference,
                                   const void* memory, size_t bytes = UINT_MAX) {
  return cudaBindTexture(offset, reference, memory, reference.record.channelDesc, bytes);
}

//: cudaBindTexture2D
inline cudaError_t cudaBindTexture2D(size_t* offset, cuready::AnyTexture reference,
                                     const void* memory, cuready::AnyFormat channels,
                                     size_t columns, size_t rows, size_t row_bytes) {
  cudaResourceDesc resource;
  memset(&resource, 0, sizeof resource);
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D.desc = channels.format;
  CUREADY_TRY(
      cuready::align_texture(reference.record, memory, offset, &resource.res.pitch2D.devPtr));
  resource.res.pitch2D.width = columns;
  resource.res.pitch2D.height = rows;
  resource.res.pitch2D.pitchInBytes = row_bytes;
  return cuready::bind_texture(reference.record, resource);
}

inline cudaError_t cudaBindTexture2D(size_t* offset, cuready::AnyTexture reference,
                                     const void* memory, size_t columns, size_t rows,
                                     size_t row_bytes) {
  return cudaBindTexture2D(offset, reference, memory, reference.record.channelDesc, columns, rows,
                           row_bytes);
}

//: cudaBindTextureToArray
inline cudaError_t cudaBindTextureToArray(cuready::AnyTexture reference, cudaArray_const_t texels,
                                          cuready::AnyFormat = cudaChannelFormatDesc()) {
  cudaResourceDesc resource;
  memset(&resource, 0, sizeof resource);
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = const_cast<cudaArray_t>(texels);
  return cuready::bind_texture(reference.record, resource);
}

//: cudaBindTextureToMipmappedArray
inline cudaError_t cudaBindTextureToMipmappedArray(cuready::AnyTexture reference,
                                                   cudaMipmappedArray_const_t levels,
                                                   cuready::AnyFormat = cudaChannelFormatDesc()) {
  cudaResourceDesc resource;
  memset(&resource, 0, sizeof resource);
  resource.resType = cudaResourceTypeMipmappedArray;
  resource.res.mipmap.mipmap = const_cast<cudaMipmappedArray_t>(levels);
  return cuready::bind_texture(reference.record, resource);
}

//: cudaUnbindTexture
/* The object lives on, since a running kernel may still read it. */
inline cudaError_t cudaUnbindTexture(cuready::AnyTexture reference) {
  reference.record.bound = false;
  return cudaSuccess;
}

//: cudaGetTextureReference
inline cudaError_t cudaGetTextureReference(const textureReference** settings,
                                           cuready::AnyTexture reference) {
  *settings = &reference.record;
  return cudaSuccess;
}

//: cudaGetTextureAlignmentOffset
inline cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, cuready::AnyTexture reference) {
  *offset = reference.record.alignmentOffset;
  return reference.record.bound ? cudaSuccess : cudaErrorInvalidTextureBinding;
}

//: surfaceReference
struct surfaceReference {
  cudaSurfaceObject_t object;
};

//: cudaBindSurfaceToArray
inline cudaError_t cudaBindSurfaceToArray(const surfaceReference* reference,
                                          cudaArray_const_t texels, const cudaChannelFormatDesc*) {
  cudaResourceDesc resource;
  memset(&resource, 0, sizeof resource);
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = const_cast<cudaArray_t>(texels);
  cudaSurfaceObject_t object = 0;
  CUREADY_TRY(cudaCreateSurfaceObject(&object, &resource));
  cudaSurfaceObject_t stale = 0;
  CUREADY_TRY(cudaDeviceSynchronize());
  CUREADY_TRY(cudaMemcpyFromSymbol(&stale, static_cast<const void*>(reference), sizeof stale));
  CUREADY_TRY(cuready::store_handle(reference, object));
  return stale != 0 ? cudaDestroySurfaceObject(stale) : cudaSuccess;
}

inline cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference,
                                          cudaArray_const_t texels,
                                          cudaChannelFormatDesc format = cudaChannelFormatDesc()) {
  return cudaBindSurfaceToArray(&reference, texels, &format);
}

//: cudaGetSurfaceReference
inline cudaError_t cudaGetSurfaceReference(const surfaceReference** found,
                                           const surfaceReference* reference) {
  *found = reference;
  return cudaSuccess;
}

//:
#ifdef __CUDACC__

//+ texture_fetches.h
//: cuready_member

/* The reference that a class holds in its static member that is declared at that place. */
template <class Owner, int Place, class Reference>
static CUREADY_SPACE Reference cuready_member;
//: surface

template <class Texel, int Shape = cudaSurfaceType1D>
struct surface : surfaceReference {
  __device__ operator cudaSurfaceObject_t() const { return object; }
};
//:

#endif /* __CUDACC__ */
}
#endif /* CUDART_VERSION */
//: CUREADY_INITIAL

#ifdef __cplusplus
extern "C++" {
/* What a reference's constructor did. */
template <class Settings>
bool cuready_initial(Settings* settings, int normalized,
                     cudaTextureFilterMode filter = cudaFilterModePoint,
                     cudaTextureAddressMode address = cudaAddressModeClamp) {
  settings->normalized = normalized;
  settings->filterMode = filter;
  settings->addressMode[0] = settings->addressMode[1] = settings->addressMode[2] = address;
  return true;
}

template <class Settings>
bool cuready_initial(Settings* settings, int normalized, cudaTextureFilterMode filter,
                     cudaTextureAddressMode address, cudaChannelFormatDesc format) {
  settings->channelDesc = format;
  return cuready_initial(settings, normalized, filter, address);
}
}
#endif

#define CUREADY_INITIAL(name, ...) \
  static const bool cuready_initial_##name = cuready_initial(cuready_settings(name), __VA_ARGS__)

//:
#endif /* CUREADY_TEXTURE_H */
