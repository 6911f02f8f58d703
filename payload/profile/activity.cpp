// Turns CUPTI's activity records into totals as they arrive.
#include <cstdlib>

#include "profile/session.hpp"

namespace profiler {
namespace {

// Each CUPTI release only appends to these records, so an older layout reads a newer record.
#if CUPTI_API_VERSION >= 130000
using KernelRecord = CUpti_ActivityKernel10;
using CopyRecord = CUpti_ActivityMemcpy6;
using FillRecord = CUpti_ActivityMemset4;
#else
using KernelRecord = CUpti_ActivityKernel4;
using CopyRecord = CUpti_ActivityMemcpy;
using FillRecord = CUpti_ActivityMemset;
#endif

constexpr std::size_t buffer_bytes = std::size_t{1} << 20U;

Extent extent_of(std::int32_t x, std::int32_t y, std::int32_t z) {
  return {static_cast<std::uint64_t>(x), static_cast<std::uint64_t>(y),
          static_cast<std::uint64_t>(z)};
}

KernelRun run_of(const KernelRecord& record) {
  KernelRun run;
  run.name = record.name != nullptr ? record.name : "";
  run.time = {record.start, record.end};
  run.place = {record.deviceId, record.streamId};
  run.shape = {extent_of(record.gridX, record.gridY, record.gridZ),
               extent_of(record.blockX, record.blockY, record.blockZ),
               static_cast<std::uint64_t>(record.dynamicSharedMemory)};
  run.registers = record.registersPerThread;
  run.correlation = record.correlationId;
  return run;
}

const char* name_of_direction(std::uint8_t kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
      return "host_to_device";
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
      return "device_to_host";
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
      return "host_to_host";
    case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP:
      return "peer_to_peer";
    default:
      return "device_to_device";
  }
}

CopyRun run_of(const CopyRecord& record) {
  CopyRun run;
  run.kind = name_of_direction(record.copyKind);
  run.pageable = record.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ||
                 record.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
  run.bytes = record.bytes;
  run.time = {record.start, record.end};
  run.place = {record.deviceId, record.streamId};
  // The record of a copy between GPUs shares this one's layout only as far as the stream.
  run.correlation = record.kind == CUPTI_ACTIVITY_KIND_MEMCPY ? record.correlationId : 0;
  return run;
}

CopyRun run_of(const FillRecord& record) {
  CopyRun run;
  run.kind = "memset";
  run.bytes = record.bytes;
  run.time = {record.start, record.end};
  run.place = {record.deviceId, record.streamId};
  run.correlation = record.correlationId;
  return run;
}

template <class Record>
void count_as(const CUpti_Activity* activity) {
  const auto run = run_of(*reinterpret_cast<const Record*>(activity));
  const std::lock_guard<std::mutex> lock(session().mutex);
  session().tally.add(run);
}

void count(const CUpti_Activity* activity) {
  switch (activity->kind) {
    case CUPTI_ACTIVITY_KIND_KERNEL:
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return count_as<KernelRecord>(activity);
    case CUPTI_ACTIVITY_KIND_MEMCPY:
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return count_as<CopyRecord>(activity);
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return count_as<FillRecord>(activity);
    default:
      return;
  }
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::malloc(buffer_bytes));
  *size = *buffer != nullptr ? buffer_bytes : 0;
  *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t used) {
  const Cupti& cupti = session().cupti;
  CUpti_Activity* activity = nullptr;
  while (used != 0 && cupti.next_record(buffer, used, &activity) == CUPTI_SUCCESS) {
    count(activity);
  }
  std::free(buffer);
  std::size_t dropped = 0;
  cupti.dropped_records(context, stream, &dropped);
  const std::lock_guard<std::mutex> lock(session().mutex);
  session().tally.add_dropped(dropped);
}

}  // namespace

std::string watch_activity() {
  const Cupti& cupti = session().cupti;
  CUptiResult result = cupti.register_buffers(lend_buffer, take_buffer);
  if (result != CUPTI_SUCCESS) {
    return cupti.problem_of("cuptiActivityRegisterCallbacks", result);
  }
  for (const auto kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                          CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET}) {
    result = cupti.enable_activity(kind);
    if (result != CUPTI_SUCCESS) {
      return cupti.problem_of("cuptiActivityEnable", result);
    }
  }
  return "";
}

}  // namespace profiler
