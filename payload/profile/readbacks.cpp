#include "profile/readbacks.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "profile/libraries.hpp"
#include "profile/platform.hpp"
#include "profile/readback_log.hpp"
#include "profile/session.hpp"

namespace profiler {
namespace {

struct ManagedBlock {
  CUdeviceptr start;
  std::size_t bytes;
};

struct Readbacks {
  Readbacks(std::uint64_t most_bytes, ReadbackLog::Append append)
      : log(most_bytes, std::move(append)) {}

  /// Guards the rest. It is never held across a call into the driver.
  std::mutex mutex;
  ReadbackLog log;
  /// In the order of their allocation.
  std::vector<ManagedBlock> managed;
};

Readbacks* readbacks = nullptr;

/// The part of the host's memory that a copy fills.
struct Destination {
  const char* start = nullptr;
  std::size_t row_bytes = 0;
  std::size_t rows = 1;
  std::size_t pitch = 0;
  std::size_t slices = 1;
  std::size_t slice_pitch = 0;
  bool is_asynchronous = false;
  CUstream stream = nullptr;
};

const char* pointer_to(CUdeviceptr address) {
  return reinterpret_cast<const char*>(address);  // NOLINT(performance-no-int-to-ptr)
}

bool is_on_host(CUmemorytype type, CUdeviceptr address) {
  return type == CU_MEMORYTYPE_UNIFIED ? !is_gpu_address(address) : type == CU_MEMORYTYPE_HOST;
}

template <class Copy>
Destination rows_of(const Copy& copy) {
  Destination to;
  if (is_on_host(copy.dstMemoryType, copy.dstDevice) &&
      !is_on_host(copy.srcMemoryType, copy.srcDevice)) {
    const char* const base = copy.dstMemoryType == CU_MEMORYTYPE_HOST
                                 ? static_cast<const char*>(copy.dstHost)
                                 : pointer_to(copy.dstDevice);
    to.start = base + copy.dstY * copy.dstPitch + copy.dstXInBytes;
    to.row_bytes = copy.WidthInBytes;
    to.rows = copy.Height;
    to.pitch = copy.dstPitch;
  }
  return to;
}

Destination slices_of(const CUDA_MEMCPY3D& copy) {
  Destination to = rows_of(copy);
  to.slices = copy.Depth;
  to.slice_pitch = copy.dstPitch * copy.dstHeight;
  to.start = to.start != nullptr ? to.start + copy.dstZ * to.slice_pitch : nullptr;
  return to;
}

template <class Copy>
Destination bytes_of(const Copy& copy) {
  return {static_cast<const char*>(copy.dstHost), copy.ByteCount};
}

template <class Copy>
Destination unified_bytes_of(const Copy& copy) {
  const bool is_readback = !is_gpu_address(copy.dst) && is_gpu_address(copy.src);
  return {is_readback ? pointer_to(copy.dst) : nullptr, copy.ByteCount};
}

template <class Parameters>
const Parameters& parameters_of(const CUpti_CallbackData& call) {
  return *static_cast<const Parameters*>(call.functionParams);
}

/// Whether it is `name`, with any suffix for a version or for the per-thread default stream.
bool is_call(const CUpti_CallbackData& call, const char* name) {
  const std::size_t length = std::strlen(name);
  return std::strncmp(call.functionName, name, length) == 0 &&
         (call.functionName[length] == '\0' || call.functionName[length] == '_');
}

Destination in_stream(Destination to, const CUpti_CallbackData& call, CUstream stream) {
  const bool is_per_thread = std::strstr(call.functionName, "_ptsz") != nullptr;
  to.is_asynchronous = true;
  to.stream = stream == nullptr && is_per_thread ? CU_STREAM_PER_THREAD : stream;
  return to;
}

Destination destination_of(const CUpti_CallbackData& call) {
  if (is_call(call, "cuMemcpyDtoH")) {
    return bytes_of(parameters_of<cuMemcpyDtoH_v2_params>(call));
  }
  if (is_call(call, "cuMemcpyAtoH")) {
    return bytes_of(parameters_of<cuMemcpyAtoH_v2_params>(call));
  }
  if (is_call(call, "cuMemcpy")) {
    return unified_bytes_of(parameters_of<cuMemcpy_params>(call));
  }
  if (is_call(call, "cuMemcpy2D") || is_call(call, "cuMemcpy2DUnaligned")) {
    return rows_of(*parameters_of<cuMemcpy2D_v2_params>(call).pCopy);
  }
  if (is_call(call, "cuMemcpy3D")) {
    return slices_of(*parameters_of<cuMemcpy3D_v2_params>(call).pCopy);
  }
  if (is_call(call, "cuMemcpyDtoHAsync")) {
    const auto& copy = parameters_of<cuMemcpyDtoHAsync_v2_params>(call);
    return in_stream(bytes_of(copy), call, copy.hStream);
  }
  if (is_call(call, "cuMemcpyAsync")) {
    const auto& copy = parameters_of<cuMemcpyAsync_params>(call);
    return in_stream(unified_bytes_of(copy), call, copy.hStream);
  }
  if (is_call(call, "cuMemcpy2DAsync")) {
    const auto& copy = parameters_of<cuMemcpy2DAsync_v2_params>(call);
    return in_stream(rows_of(*copy.pCopy), call, copy.hStream);
  }
  if (is_call(call, "cuMemcpy3DAsync")) {
    const auto& copy = parameters_of<cuMemcpy3DAsync_v2_params>(call);
    return in_stream(slices_of(*copy.pCopy), call, copy.hStream);
  }
  return {};
}

/// These copy scratch values that change from release to release. cuBLAS copies only results.
bool is_private_copy() {
  for (const std::string& library : calling_libraries()) {
    for (const char* name : {"cusparse", "cusolver", "cudnn", "cufft", "curand", "nccl"}) {
      if (library.find(name) != std::string::npos) {
        return true;
      }
    }
  }
  return false;
}

void log_copy(const Destination& to, std::uint32_t thread) {
  const std::size_t bytes = to.row_bytes * to.rows * to.slices;
  if (to.start == nullptr || bytes == 0 || is_private_copy() ||
      (to.is_asynchronous && !wait_for_stream(to.stream))) {
    return;
  }
  const bool has_gaps = (to.rows > 1 && to.pitch != to.row_bytes) ||
                        (to.slices > 1 && to.slice_pitch != to.row_bytes * to.rows);
  std::string gathered;
  for (std::size_t row = 0; has_gaps && row < to.rows * to.slices; ++row) {
    gathered.append(to.start + row / to.rows * to.slice_pitch + row % to.rows * to.pitch,
                    to.row_bytes);
  }
  const std::lock_guard<std::mutex> lock(readbacks->mutex);
  readbacks->log.add(has_gaps ? gathered.data() : to.start, bytes, thread, false);
}

/// Logs the managed block at `start`, or all of them for 0, while they can still be read.
void log_managed(CUdeviceptr start, std::uint32_t thread) {
  std::unique_lock<std::mutex> lock(readbacks->mutex);
  std::vector<ManagedBlock>& all = readbacks->managed;
  const auto first = std::stable_partition(all.begin(), all.end(), [&](const ManagedBlock& block) {
    return start != 0 && block.start != start;
  });
  const std::vector<ManagedBlock> blocks(first, all.end());
  all.erase(first, all.end());
  lock.unlock();
  if (blocks.empty() || !wait_for_context()) {
    return;
  }
  lock.lock();
  for (const ManagedBlock& block : blocks) {
    readbacks->log.add(pointer_to(block.start), block.bytes, thread, true);
  }
}

void follow_entry(const CUpti_CallbackData& call, std::uint32_t thread) {
  if (is_call(call, "cuMemFree") && parameters_of<cuMemFree_v2_params>(call).dptr != 0) {
    log_managed(parameters_of<cuMemFree_v2_params>(call).dptr, thread);
  } else if (is_call(call, "cuDevicePrimaryCtxReset") || is_call(call, "cuCtxDestroy")) {
    log_managed(0, thread);
  }
}

}  // namespace

void start_readbacks(const std::string& stem, std::uint64_t most_bytes) {
  readbacks = new Readbacks(most_bytes, [stem](const char* extension, const std::string& bytes) {
    return append_to_file(stem + extension, bytes);
  });
}

void note_launch_for_readbacks(const char* kernel) {
  if (readbacks != nullptr) {
    const std::lock_guard<std::mutex> lock(readbacks->mutex);
    readbacks->log.add_launch(kernel);
  }
}

void follow_readback(const CUpti_CallbackData& call, std::uint32_t thread) {
  if (readbacks == nullptr || call.functionParams == nullptr) {
    return;
  }
  if (call.callbackSite == CUPTI_API_ENTER) {
    follow_entry(call, thread);
    return;
  }
  if (std::strncmp(call.functionName, "cuMem", 5) != 0 ||
      *static_cast<const CUresult*>(call.functionReturnValue) != CUDA_SUCCESS) {
    return;
  }
  if (is_call(call, "cuMemAllocManaged")) {
    const auto& block = parameters_of<cuMemAllocManaged_params>(call);
    // Registered this late, it runs before the runtime's own handler ends the context.
    static const int registration = std::atexit([] {
      if (!is_fork()) {
        unobserved(log_remaining_managed_memory);
      }
    });
    static_cast<void>(registration);
    const std::lock_guard<std::mutex> lock(readbacks->mutex);
    readbacks->managed.push_back({*block.dptr, block.bytesize});
  } else {
    log_copy(destination_of(call), thread);
  }
}

void log_remaining_managed_memory() {
  if (readbacks != nullptr) {
    log_managed(0, 1);
  }
}

std::string save_readbacks() {
  if (readbacks == nullptr) {
    return "";
  }
  const std::lock_guard<std::mutex> lock(readbacks->mutex);
  return readbacks->log.flush();
}

}  // namespace profiler
