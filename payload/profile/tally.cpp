#include "profile/tally.hpp"

#include <algorithm>
#include <utility>

#include "common/record.hpp"

namespace profiler {
namespace {

using payload::Record;

std::string text_of(const Extent& extent) {
  return std::to_string(extent[0]) + "," + std::to_string(extent[1]) + "," +
         std::to_string(extent[2]);
}

Record& add_shape(Record& record, const LaunchShape& shape) {
  return record.add("grid", text_of(shape.grid))
      .add("block", text_of(shape.block))
      .add("shared", shape.dynamic_shared_bytes);
}

void add_limits(Record& record, const LaunchLimits& limits) {
  record.add("max_grid", text_of(limits.grid))
      .add("max_block", text_of(limits.block))
      .add("max_threads", limits.threads)
      .add("max_registers", limits.registers)
      .add("max_shared", limits.shared_bytes)
      .add("max_shared_on_request", limits.shared_bytes_on_request)
      .add("arch", limits.arch)
      .add("kernel_max_threads", limits.kernel_threads)
      .add("kernel_registers", limits.kernel_registers)
      .add("kernel_static_shared", limits.kernel_static_shared_bytes)
      .add("kernel_max_shared", limits.kernel_dynamic_shared_bytes);
}

Record span(const char* kind, const char* name, Interval time, std::uint32_t correlation) {
  Record record("span");
  record.add("kind", kind).add("name", name).add("start", time.start).add("end", time.end);
  record.add("correlation", correlation);
  return record;
}

bool same_numbers(const FailedCall& a, const FailedCall& b) {
  return a.shape == b.shape && a.bytes == b.bytes;
}

template <class Map, class Key>
bool has_key(const Map& map, const Key& key) {
  return map.find(key) != map.end();  // NOLINT(readability-container-contains): this is C++14.
}

/// Finds without making a string of `name`.
template <class Map>
auto& entry(Map& map, const char* name) {
  const auto found = map.find(name);
  return found != map.end() ? found->second : map[name];
}

/// CUPTI leaves a time stamp zero if the work had not reached that point when it was flushed.
bool is_finished(Interval time) {
  return time.start != 0 && time.end >= time.start;
}

}  // namespace

void Tally::Durations::add(std::uint64_t duration) {
  ++count;
  total += duration;
  shortest = std::min(shortest, duration);
  longest = std::max(longest, duration);
}

void Tally::occupy(Layer first, Interval time) {
  for (std::size_t layer = first; layer < layer_count; ++layer) {
    layers_[layer].add(time);
  }
  if (first <= copies) {
    gpu_span_ = {std::min(gpu_span_.start, time.start), std::max(gpu_span_.end, time.end)};
  }
}

bool Tally::wants_span() {
  return ++events_ <= most_spans_;
}

void Tally::add_launch(const char* kernel) {
  ++launches_;
  last_launched_ = kernel;
}

void Tally::add(const KernelRun& run) {
  if (!is_finished(run.time)) {
    ++unfinished_;
    if (run.correlation <= unfinished_correlation_) {
      unfinished_correlation_ = run.correlation;
      unfinished_kernel_ = run.name;
    }
    return;
  }
  occupy(kernels, run.time);
  const bool has_room = kernels_.size() < most_kernels || has_key(kernels_, run.name);
  KernelTotal& total = entry(kernels_, has_room ? run.name : "");
  if (run.time.length() >= total.durations.longest) {
    total.shape = run.shape;
    total.registers = run.registers;
  }
  total.durations.add(run.time.length());
  if (wants_span()) {
    Record record = span("kernel", run.name, run.time, run.correlation);
    record.add("device", run.place.device).add("lane", run.place.stream);
    spans_ += add_shape(record, run.shape).line();
  }
}

void Tally::add(const CopyRun& run) {
  if (!is_finished(run.time)) {
    ++unfinished_;
    return;
  }
  occupy(copies, run.time);
  CopyTotal& total = entry(copies_, run.kind);
  total.durations.add(run.time.length());
  total.bytes += run.bytes;
  total.pageable_bytes += run.pageable ? run.bytes : 0;
  if (wants_span()) {
    Record record = span("copy", run.kind, run.time, run.correlation);
    record.add("device", run.place.device).add("lane", run.place.stream).add("bytes", run.bytes);
    spans_ += record.line();
  }
}

void Tally::add(const Call& call) {
  occupy(calls, call.time);
  entry(calls_, call.function).add(call.time.length() - std::min(call.startup, call.time.length()));
  if (wants_span()) {
    spans_ +=
        span("call", call.function, call.time, call.correlation).add("lane", call.thread).line();
  }
}

void Tally::add_startup(const Call& step) {
  occupy(startup, step.time);
  if (wants_span()) {
    spans_ += span("startup", step.function, step.time, 0).add("lane", step.thread).line();
  }
}

Tally::Counted Tally::add(FailedCall call) {
  const bool is_full = failures_.size() >= most_failures;
  if (is_full && !has_key(variants_, FailureKind(call.function, call.code, call.kernel))) {
    call.kernel.clear();
  }
  std::vector<std::size_t>& variants =
      variants_[FailureKind(call.function, call.code, call.kernel)];
  const auto find_variant = [&] {
    return std::find_if(variants.begin(), variants.end(),
                        [&](std::size_t i) { return same_numbers(failures_[i].call, call); });
  };
  if (find_variant() == variants.end() && (is_full || variants.size() >= most_variants)) {
    call.shape = {};
    call.bytes = 0;
  }
  const auto found = find_variant();
  if (found != variants.end()) {
    ++failures_[*found].count;
    return {*found, false};
  }
  variants.push_back(failures_.size());
  failures_.push_back({std::move(call), {}, 1, false});
  return {failures_.size() - 1, true};
}

void Tally::describe(std::size_t failure, FailureDetails details) {
  failures_[failure].details = std::move(details);
}

std::string Tally::failure_lines() const {
  std::string lines;
  for (const Failure& failure : failures_) {
    const FailedCall& call = failure.call;
    Record record("failure");
    record.add("function", call.function).add("code", call.code);
    record.add("error", failure.details.error).add("count", failure.count);
    record.add("read", failure.was_read ? 1 : 0).add("launch", call.is_launch ? 1 : 0);
    record.add("kernel", call.kernel);
    if (call.is_launch) {
      add_limits(add_shape(record, call.shape), failure.details.limits);
    } else {
      record.add("bytes", call.bytes).add("device_memory", failure.details.device_memory_bytes);
    }
    lines += record.line();
  }
  return lines;
}

std::string Tally::totals() {
  Record timeline("timeline");
  timeline.add("to_kernels", layers_[kernels].total()).add("to_copies", layers_[copies].total());
  timeline.add("to_startup", layers_[startup].total()).add("to_calls", layers_[calls].total());
  timeline.add("gpu_span", gpu_span_.length()).add("events", events_);
  timeline.add("unfinished_kernel", unfinished_kernel_).add("last_launched", last_launched_);
  timeline.add("launches", launches_);
  std::string lines = timeline.add("unfinished", unfinished_).add("dropped", dropped_).line();

  const auto timed = [](const char* kind, const std::string& name, const Durations& durations) {
    Record record(kind);
    record.add("name", name).add("count", durations.count).add("total", durations.total);
    record.add("shortest", durations.shortest).add("longest", durations.longest);
    return record;
  };
  for (const auto& kernel : kernels_) {
    Record record = timed("kernel", kernel.first, kernel.second.durations);
    lines +=
        add_shape(record, kernel.second.shape).add("registers", kernel.second.registers).line();
  }
  for (const auto& copy : copies_) {
    Record record = timed("copy", copy.first, copy.second.durations);
    record.add("bytes", copy.second.bytes).add("pageable_bytes", copy.second.pageable_bytes);
    lines += record.line();
  }
  for (const auto& call : calls_) {
    lines += timed("call", call.first, call.second).line();
  }
  return lines + failure_lines();
}

std::string Tally::take_spans() {
  return std::exchange(spans_, {});
}

}  // namespace profiler
