#include "compat/combination.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compat/architectures.hpp"
#include "compat/compiler_rules.hpp"
#include "compat/cudnn_rules.hpp"
#include "compat/gpu_rules.hpp"
#include "compat/jetson.hpp"
#include "compat/releases.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// The toolkit must compile for the targets that are named, or else for the GPUs themselves.
std::vector<NamedGpu> compile_targets(const Combination& combination) {
  std::vector<NamedGpu> targets;
  for (const Arch& arch : combination.archs) {
    targets.push_back({.name = arch.sm(), .arch = arch});
  }
  return targets.empty() ? combination.gpus : targets;
}

std::vector<Finding> check_targets_run(std::span<const Arch> targets, const NamedGpu& gpu) {
  const auto runs = [&](Arch target) { return ptx_runs_on(target, gpu.arch); };
  if (targets.empty() || std::ranges::any_of(targets, runs)) {
    return {};
  }
  return {make_finding("no-kernel-image", {{"program", "A build for " + join_archs(targets)},
                                           {"gpu", gpu.name},
                                           {"arch", gpu.arch.sm()}})};
}

/// What is wrong whichever toolkit is used.
std::vector<Finding> check_without_toolkit(const Combination& combination) {
  std::vector<Finding> findings;
  for (const NamedGpu& gpu : gpus_of(combination)) {
    append(findings, check_driver_for_gpu(gpu, driver_of(combination)));
    append(findings, check_targets_run(combination.archs, gpu));
  }
  const auto& compiler = combination.compiler;
  if (compiler && combination.platform == Platform::windows &&
      compiler->family != CompilerFamily::msvc) {
    findings.push_back(make_finding("windows-needs-msvc", {{"compiler", compiler->display()}}));
  }
  if (combination.cmake) {
    append(findings, check_cmake(*combination.cmake, combination.cuda, combination.standard));
    append(findings, check_cmake_targets(*combination.cmake, combination.archs));
  }
  return findings;
}

std::vector<Finding> check_with_toolkit(const Combination& combination, const Version& cuda) {
  if (find_release(cuda) == nullptr) {
    return {beyond_tables("CUDA " + cuda.text())};
  }
  const Toolkit toolkit = toolkit_of_release(cuda);
  std::vector<Finding> findings;
  for (const NamedGpu& gpu : gpus_of(combination)) {
    append(findings, check_board(cuda, gpu, combination.platform));
  }
  for (const NamedGpu& gpu : compile_targets(combination)) {
    const bool may_be_later = gpu.arch > architectures().back().arch.plain() &&
                              find_architecture(gpu.arch) == nullptr &&
                              cuda >= cuda_releases().back().version;
    append(findings,
           may_be_later ? std::vector{beyond_tables(gpu.name)} : check_target(toolkit, gpu));
  }
  append(findings, check_driver(cuda, driver_of(combination), gpus_of(combination)));
  if (combination.compiler) {
    append(findings, check_compiler(toolkit, {.id = *combination.compiler}));
  }
  if (combination.compiler && !has_error(findings)) {
    append(findings, check_update(cuda, *combination.compiler));
  }
  if (combination.glibc) {
    append(findings, check_glibc(toolkit, *combination.glibc));
  }
  if (combination.standard) {
    append(findings, check_standard(cuda, combination.compiler, *combination.standard));
  }
  if (combination.cudnn) {
    append(findings, check_cudnn(*combination.cudnn, cuda, gpus_of(combination)));
  }
  return findings;
}

std::vector<FittingRange> ranges_for(const Version& cuda, const Combination& combination) {
  const CudaRelease* release = find_release(cuda);
  if (release == nullptr) {
    return {};
  }
  const Toolkit toolkit = toolkit_of_release(cuda);
  std::vector<FittingRange> ranges = {
      {"gpu", toolkit.archs.front().sm() + " to " + toolkit.archs.back().sm()}};
  const auto add_bound = [&](const char* part, const std::optional<Version>& bound) {
    if (bound) {
      ranges.push_back({part, "up to " + bound->text()});
    }
  };
  if (const auto floor = release->driver_floor(combination.platform)) {
    const auto paired = release->driver(combination.platform);
    ranges.push_back(
        {"driver", floor->text() + " or later" +
                       (paired > floor ? fmt::format(" ({} to run PTX)", paired->text()) : "")});
  }
  if (combination.platform != Platform::windows) {
    add_bound("gcc", toolkit.limits.gcc_max);
    add_bound("clang", toolkit.limits.clang_max);
    add_bound("glibc", toolkit.limits.glibc_max);
  }
  add_bound("msvc", newest_msvc(toolkit));
  ranges.push_back({"std", fmt::format("up to C++{}", release->standard)});
  if (const std::string cudnn = fitting_cudnn(cuda, gpus_of(combination)); !cudnn.empty()) {
    ranges.push_back({"cudnn", cudnn});
  }
  return ranges;
}

/// One release with what speaks against it.
struct Trial {
  Version cuda;
  std::vector<Finding> findings;

  /// Lower is better. Among releases that fail, fewer reasons are nearer to working.
  [[nodiscard]] auto rank() const {
    const Verdict verdict = verdict_of(findings);
    return std::tuple(verdict == Verdict::fails, verdict == Verdict::unknown, findings.size());
  }
};

}  // namespace

std::vector<NamedGpu> gpus_of(const Combination& combination) {
  return combination.gpus.empty() ? compile_targets(combination) : combination.gpus;
}

DriverFacts driver_of(const Combination& combination) {
  // People also name a driver by the CUDA version that nvidia-smi shows.
  if (combination.driver && combination.driver->part(0) < 100) {
    return {.cuda = combination.driver, .platform = combination.platform};
  }
  const bool is_jetson = combination.platform == Platform::jetson && combination.driver;
  return {.version = combination.driver,
          .cuda = is_jetson ? cuda_of_jetson_driver(*combination.driver) : std::nullopt,
          .platform = combination.platform};
}

Verdict verdict_of(const std::vector<Finding>& findings) {
  if (has_error(findings)) {
    return Verdict::fails;
  }
  const bool is_open = std::ranges::count(findings, "beyond-tables", &Finding::id) > 0;
  return is_open ? Verdict::unknown : Verdict::works;
}

std::string describe_releases(const std::vector<Version>& chosen) {
  std::vector<std::string> runs;
  std::string start;
  for (const CudaRelease& release : cuda_releases()) {
    if (!has(chosen, release.version)) {
      start.clear();
    } else if (start.empty()) {
      start = runs.emplace_back(release.version.text());
    } else {
      runs.back() = start + " to " + release.version.text();
    }
  }
  return runs.empty() ? "none" : join(runs, ", ");
}

Assessment assess(const Combination& combination) {
  const auto& wanted = combination.cuda;
  Assessment assessment;
  std::vector<Trial> trials;
  for (const CudaRelease& release : cuda_releases()) {
    Trial trial{release.version, check_with_toolkit(combination, release.version)};
    if (verdict_of(trial.findings) == Verdict::works) {
      assessment.fitting_cuda.push_back(release.version);
    }
    if (!wanted || (wanted->size() == 1 && release.version.is_within(*wanted))) {
      trials.insert(trials.begin(), std::move(trial));
    }
  }
  if (trials.empty()) {
    trials.push_back({*wanted, check_with_toolkit(combination, *wanted)});
  }
  const Trial& best = *std::ranges::min_element(trials, {}, &Trial::rank);

  std::vector<Finding> findings = check_without_toolkit(combination);
  if (!wanted && has_error(best.findings)) {
    findings.push_back(make_finding("no-toolkit-fits", {{"cuda", best.cuda.text()}}));
  }
  append(findings, best.findings);
  assessment.findings = ranked(findings);
  assessment.verdict = verdict_of(findings);
  assessment.ranges = {{"cuda", describe_releases(assessment.fitting_cuda)}};
  if (wanted) {
    append(assessment.ranges, ranges_for(best.cuda, combination));
  }
  return assessment;
}

}  // namespace cuready
