#include "commands/profile/report/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "observe/analysis/kernel_names.hpp"
#include "output/json.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

bool is_gpu_span(const Span& span) {
  return span.kind == SpanKind::kernel || span.kind == SpanKind::copy;
}

std::string trace_string(std::string_view text) {
  return std::string(trim(json_text(text)));
}

/// The format's unit is the microsecond.
std::string trace_time(Nanoseconds time) {
  return fmt::format("{:.3f}", static_cast<double>(time.count()) / 1000);
}

/// Writes events as text, since a tree of them would take ten times the memory.
class TraceWriter {
 public:
  explicit TraceWriter(Nanoseconds origin) : origin_(origin) {}

  void add(const ProcessProfile& process) {
    process_ = &process;
    tracks_.clear();
    emit(fmt::format(R"("ph":"M","name":"process_name","args":{{"name":{}}})",
                     trace_string(path::file_name(process.program))));
    std::map<std::uint64_t, const Span*> calls;
    for (const Span& span : process.spans) {
      add_slice(span);
      if (!is_gpu_span(span) && span.correlation != 0) {
        calls[span.correlation] = &span;
      }
    }
    for (const Span& span : process.spans) {
      if (const auto call = calls.find(span.correlation);
          is_gpu_span(span) && call != calls.end()) {
        add_arrow(*call->second, span);
      }
    }
  }

  [[nodiscard]] std::string text() const {
    return fmt::format("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[{}\n]}}\n", events_);
  }

 private:
  void emit(std::string_view fields) {
    events_ +=
        fmt::format("{}\n{{\"pid\":{},{}}}", events_.empty() ? "" : ",", process_->id, fields);
  }

  /// Viewers take a track's number for a thread's id, so no two processes may share one.
  std::size_t track_of(const Span& span) {
    const auto [track, is_new] =
        tracks_.emplace(std::tuple(is_gpu_span(span), span.device, span.lane), tracks_made_ + 1);
    if (is_new) {
      ++tracks_made_;
      const std::string name = is_gpu_span(span)
                                   ? fmt::format("GPU {} stream {}", span.device, span.lane)
                                   : fmt::format("CPU thread {}", span.lane);
      emit(fmt::format(R"("ph":"M","tid":{},"name":"thread_name","args":{{"name":"{}"}})",
                       track->second, name));
    }
    return track->second;
  }

  std::string place_of(const Span& span) {
    const Nanoseconds start = span.start - process_->span_origin + (process_->started - origin_);
    return fmt::format(R"("tid":{},"ts":{})", track_of(span), trace_time(start));
  }

  void add_slice(const Span& span) {
    std::string name = span.name;
    std::string details = span.kind == SpanKind::startup ? R"("cat":"startup")" : R"("cat":"call")";
    if (span.kind == SpanKind::kernel) {
      name = short_kernel_name(span.name);
      details = fmt::format(R"("cat":"kernel","args":{{"grid":"{}","block":"{}"}})",
                            format_extent(span.shape.grid), format_extent(span.shape.block));
    } else if (span.kind == SpanKind::copy) {
      details = fmt::format(R"("cat":"copy","args":{{"bytes":{}}})", span.bytes);
    }
    emit(fmt::format(R"("ph":"X",{},"dur":{},"name":{},{})", place_of(span),
                     trace_time(span.end - span.start), trace_string(name), details));
  }

  void add_arrow(const Span& call, const Span& work) {
    const std::string arrow = fmt::format(R"("id":{},"name":"launch","cat":"launch")", ++arrows_);
    emit(fmt::format(R"("ph":"s",{},{})", place_of(call), arrow));
    emit(fmt::format(R"("ph":"f","bp":"e",{},{})", place_of(work), arrow));
  }

  Nanoseconds origin_;
  const ProcessProfile* process_ = nullptr;
  std::map<std::tuple<bool, std::uint64_t, std::uint64_t>, std::size_t> tracks_;
  std::size_t tracks_made_ = 0;
  std::size_t arrows_ = 0;
  std::string events_;
};

}  // namespace

std::string render_trace(const Profile& profile) {
  TraceWriter writer(profile.processes.empty() ? Nanoseconds{} : profile.processes.front().started);
  for (const ProcessProfile& process : profile.processes) {
    writer.add(process);
  }
  return writer.text();
}

}  // namespace cuready
