#include "observe/analysis/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "util/lists.hpp"

namespace cuready {
namespace {

void add_to_total(TimeTotal& sum, const TimeTotal& more) {
  sum.count += more.count;
  sum.total += more.total;
  sum.bytes += more.bytes;
  sum.pageable_bytes += more.pageable_bytes;
  sum.shortest = std::min(sum.shortest, more.shortest);
  if (more.longest > sum.longest) {
    sum.longest = more.longest;
    sum.shape = more.shape;
    sum.registers = more.registers;
  }
}

std::vector<TimeTotal> totals_over(std::span<const ProcessProfile> processes,
                                   std::vector<TimeTotal> ProcessProfile::* list) {
  std::map<std::string_view, TimeTotal> by_name;
  for (const ProcessProfile& process : processes) {
    for (const TimeTotal& total : process.*list) {
      const auto [entry, is_new] = by_name.emplace(total.name, total);
      if (!is_new) {
        add_to_total(entry->second, total);
      }
    }
  }
  std::vector<TimeTotal> totals;
  for (auto& [name, total] : by_name) {
    totals.push_back(std::move(total));
  }
  std::ranges::stable_sort(totals, std::greater{}, &TimeTotal::total);
  return totals;
}

/// Of each run of processes whose lives overlap, the one that kept a GPU busiest.
std::vector<const ProcessProfile*> busiest_of_each_overlap(
    std::span<const ProcessProfile> processes) {
  std::vector<const ProcessProfile*> chosen;
  Nanoseconds overlap_ends{};
  for (const ProcessProfile& process : processes) {
    if (chosen.empty() || process.started >= overlap_ends) {
      chosen.push_back(&process);
    } else if (process.busy.gpu() > chosen.back()->busy.gpu()) {
      chosen.back() = &process;
    }
    overlap_ends = std::max(overlap_ends, process.saved);
  }
  return chosen;
}

}  // namespace

std::string format_extent(const Extent& extent) {
  const auto [x, y, z] = extent;
  if (z != 1) {
    return fmt::format("{}x{}x{}", x, y, z);
  }
  return y != 1 ? fmt::format("{}x{}", x, y) : std::to_string(x);
}

Profile combine_processes(std::vector<ProcessProfile> processes, const CommandTimes& command) {
  std::ranges::sort(processes, {}, &ProcessProfile::started);
  Profile profile{.kernels = totals_over(processes, &ProcessProfile::kernels),
                  .copies = totals_over(processes, &ProcessProfile::copies),
                  .calls = totals_over(processes, &ProcessProfile::calls)};
  const auto counted_processes = busiest_of_each_overlap(processes);
  for (const ProcessProfile* process : counted_processes) {
    profile.busy.kernels += process->busy.kernels;
    profile.busy.copies += process->busy.copies;
    profile.busy.startup += process->busy.startup;
    profile.busy.calls += process->busy.calls;
    profile.busy.gpu_span += process->busy.gpu_span;
  }
  for (const ProcessProfile& process : processes) {
    append(profile.failures, process.failures);
    if (process.is_complete && !process.parent.empty() && process.parent == command.starter) {
      profile.shutdown = std::max(command.ended - process.saved, Nanoseconds{});
    }
  }
  // The two come from different clocks, and a process can outlive the command that started it.
  profile.wall = std::max(command.wall, profile.busy.all());
  profile.shutdown = std::min(profile.shutdown, profile.wall - profile.busy.all());
  profile.has_concurrent_processes = counted_processes.size() < processes.size();
  profile.processes = std::move(processes);
  return profile;
}

}  // namespace cuready
