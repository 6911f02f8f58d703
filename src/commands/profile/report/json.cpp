#include "commands/profile/report/report.hpp"
#include "output/json_values.hpp"

namespace cuready {
namespace {

Json json_of_total(const TimeTotal& total) {
  return {{"name", total.name},
          {"count", total.count},
          {"total_ns", total.total.count()},
          {"min_ns", total.shortest.count()},
          {"max_ns", total.longest.count()}};
}

void add_launch_shape(Json& object, const LaunchShape& shape) {
  object["grid"] = shape.grid;
  object["block"] = shape.block;
  object["dynamic_shared_bytes"] = shape.dynamic_shared_bytes;
}

Json json_of_kernel(const TimeTotal& kernel) {
  Json object = json_of_total(kernel);
  add_launch_shape(object, kernel.shape);
  object["registers"] = kernel.registers;
  return object;
}

Json json_of_copies(const TimeTotal& copies) {
  Json object = json_of_total(copies);
  object["bytes"] = copies.bytes;
  object["pageable_bytes"] = copies.pageable_bytes;
  return object;
}

Json json_of_failed_calls(const FailedCalls& calls) {
  Json object{{"function", calls.function},
              {"code", calls.code},
              {"error", calls.error},
              {"count", calls.count},
              {"fetched", calls.was_read}};
  if (calls.is_launch) {
    object["kernel"] = calls.kernel;
  }
  if (calls.shape != LaunchShape{}) {
    add_launch_shape(object, calls.shape);
  }
  if (calls.bytes != 0) {
    object["bytes"] = calls.bytes;
  }
  return object;
}

Json json_of_busy_times(const BusyTimes& busy) {
  return {{"startup_ns", busy.startup.count()},
          {"calls_ns", busy.calls.count()},
          {"copies_ns", busy.copies.count()},
          {"kernels_ns", busy.kernels.count()}};
}

Json json_of_process(const ProcessProfile& process) {
  return {{"id", process.id},
          {"program", process.program},
          {"complete", process.is_complete},
          {"time", json_of_busy_times(process.busy)}};
}

}  // namespace

Json profile_fields(const Profile& profile) {
  Json time{{"wall_ns", profile.wall.count()}, {"cpu_ns", profile.cpu().count()}};
  time.update(json_of_busy_times(profile.busy));
  time["shutdown_ns"] = profile.shutdown.count();
  return {{"time", time},
          {"gpu_utilisation", share_of(profile.busy.gpu(), profile.wall)},
          {"gpu_utilisation_while_in_use", share_of(profile.busy.gpu(), profile.busy.gpu_span)},
          {"kernels", json_list(profile.kernels, json_of_kernel)},
          {"copies", json_list(profile.copies, json_of_copies)},
          {"calls", json_list(profile.calls, json_of_total)},
          {"failed_calls", json_list(profile.failures, json_of_failed_calls)},
          {"processes", json_list(profile.processes, json_of_process)}};
}

}  // namespace cuready
