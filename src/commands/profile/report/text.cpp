#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "commands/profile/report/report.hpp"
#include "observe/analysis/kernel_names.hpp"
#include "output/figure_table.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

using ProfileRows = std::vector<std::vector<std::string>>;

constexpr std::size_t most_kernel_rows = 15;
constexpr std::size_t most_call_rows = 6;

std::string share_bar(double share, const Style& style) {
  constexpr double full_width = 30;
  std::string bar;
  for (long cell = 0; cell < std::lround(share * full_width); ++cell) {
    bar += style.unicode ? "█" : "#";
  }
  return bar;
}

std::string wall_time_table(const Profile& profile, const Style& style) {
  ProfileRows rows{{"Wall time", format_duration(profile.wall), "", ""}};
  const auto add = [&](const char* name, Nanoseconds time) {
    const double share = share_of(time, profile.wall);
    rows.push_back({name, format_duration(time), format_percent(share), share_bar(share, style)});
  };
  add("  CUDA start-up", profile.busy.startup);
  add("  CPU", profile.cpu());
  add("  CUDA calls, GPU idle", profile.busy.calls);
  add("  copies", profile.busy.copies);
  add("  kernels", profile.busy.kernels);
  if (profile.shutdown.count() != 0) {
    add("  shut-down", profile.shutdown);
  }
  return format_figure_table(std::move(rows), style, 1, 1);
}

std::string utilisation_line(const Profile& profile) {
  const BusyTimes& busy = profile.busy;
  if (busy.gpu().count() == 0) {
    return "Nothing ran on the GPU.\n";
  }
  return fmt::format("GPU utilisation: {} of the wall time, {} between its first and last work.\n",
                     format_percent(share_of(busy.gpu(), profile.wall)),
                     format_percent(share_of(busy.gpu(), busy.gpu_span)));
}

std::string mean_time(const TimeTotal& total) {
  return format_duration(total.total / std::max<std::int64_t>(total.count, 1));
}

/// A row for each of the first `most` totals, and one for all the others.
template <class MakeRow>
std::string totals_table(std::vector<std::string> heading, std::span<const TimeTotal> totals,
                         std::size_t most, const Style& style, MakeRow make_row) {
  if (totals.empty()) {
    return "";
  }
  ProfileRows rows{std::move(heading)};
  const std::size_t shown = totals.size() <= most + 1 ? totals.size() : most;
  for (const TimeTotal& total : totals.first(shown)) {
    rows.push_back(make_row(total));
  }
  TimeTotal rest;
  for (const TimeTotal& total : totals.subspan(shown)) {
    rest.count += total.count;
    rest.total += total.total;
  }
  if (shown < totals.size()) {
    rows.push_back({fmt::format("{} others (see --json)", with_commas(totals.size() - shown)),
                    with_commas(rest.count), format_duration(rest.total)});
  }
  return "\n" + format_figure_table(std::move(rows), style);
}

std::string kernel_table(std::span<const TimeTotal> kernels, const Style& style) {
  Nanoseconds all{};
  std::vector<std::string> names;
  for (const TimeTotal& kernel : kernels) {
    all += kernel.total;
    if (names.size() <= most_kernel_rows) {
      names.push_back(kernel.name);
    }
  }
  const auto row = [&](const TimeTotal& kernel) -> std::vector<std::string> {
    return {kernel.name.empty() ? "(unnamed)" : distinct_kernel_name(kernel.name, names),
            with_commas(kernel.count),
            format_duration(kernel.total),
            format_percent(share_of(kernel.total, all)),
            mean_time(kernel),
            format_duration(kernel.longest),
            format_extent(kernel.shape.grid),
            format_extent(kernel.shape.block)};
  };
  return totals_table({"Kernel", "runs", "total", "share", "mean", "longest", "grid", "block"},
                      kernels, most_kernel_rows, style, row);
}

std::vector<std::string> copy_row(const TimeTotal& copy) {
  const auto bytes = static_cast<double>(copy.bytes);
  const auto nanoseconds = static_cast<double>(std::max<std::int64_t>(copy.total.count(), 1));
  return {replace_all(copy.name, "_", " "),
          with_commas(copy.count),
          format_duration(copy.total),
          format_bytes(copy.bytes),
          three_digits(bytes / nanoseconds) + " GB/s",
          copy.pageable_bytes == 0 ? "" : format_bytes(copy.pageable_bytes)};
}

std::vector<std::string> call_row(const TimeTotal& call) {
  return {call.name, with_commas(call.count), format_duration(call.total), mean_time(call),
          format_duration(call.longest)};
}

std::string process_table(const Profile& profile, const Style& style) {
  if (profile.processes.size() < 2) {
    return "";
  }
  ProfileRows rows{{"Process", "id", "start-up", "copies", "kernels"}};
  for (const ProcessProfile& process : profile.processes) {
    rows.push_back({std::string(path::file_name(process.program)), std::to_string(process.id),
                    format_duration(process.busy.startup), format_duration(process.busy.copies),
                    format_duration(process.busy.kernels)});
  }
  return "\n" + format_figure_table(std::move(rows), style) +
         (profile.has_concurrent_processes
              ? "Of processes that ran side by side, the wall time follows the busiest.\n"
              : "");
}

}  // namespace

std::string render_profile(const Profile& profile, const Style& style) {
  const auto was_measured = [](const ProcessProfile& process) { return process.problem.empty(); };
  if (std::ranges::none_of(profile.processes, was_measured)) {
    return style.bold("Wall time  " + format_duration(profile.wall)) + "\n";
  }
  return wall_time_table(profile, style) + utilisation_line(profile) +
         kernel_table(profile.kernels, style) +
         totals_table({"Copy", "count", "total", "size", "rate", "not pinned"}, profile.copies,
                      profile.copies.size(), style, copy_row) +
         totals_table({"CUDA call", "count", "total", "mean", "longest"}, profile.calls,
                      most_call_rows, style, call_row) +
         process_table(profile, style);
}

}  // namespace cuready
