#include "binaries/gpu_fit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compat/architectures.hpp"
#include "compat/causes.hpp"
#include "compat/releases.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::inspect {
namespace {

struct RoutedGroup {
  const ModuleGroup* group = nullptr;
  Route route;
};
using RoutedGroups = std::vector<RoutedGroup>;

/// The modules of a binary, by whether they have code for one GPU.
struct ModuleCoverage {
  RoutedGroups served;
  RoutedGroups unserved;
  /// Without code, and meant for other GPUs.
  RoutedGroups excused;
};

bool is_runnable(const ModuleGroup& group) {
  return std::ranges::any_of(group.images,
                             [](const Image& image) { return image.kind != CodeKind::lto; });
}

std::uint64_t modules_in(const RoutedGroups& groups) {
  std::uint64_t count = 0;
  for (const RoutedGroup& routed : groups) {
    count += routed.group->count;
  }
  return count;
}

ModuleCoverage coverage_of(const Binary& binary, Arch gpu, const DriverFacts& driver) {
  ModuleCoverage coverage;
  for (const ModuleGroup& group : binary.modules) {
    if (!is_runnable(group)) {
      continue;
    }
    const RoutedGroup routed{.group = &group, .route = best_route(group.images, gpu, driver)};
    if (routed.route.is_open()) {
      coverage.served.push_back(routed);
    } else {
      (is_specialised(group, binary) ? coverage.excused : coverage.unserved).push_back(routed);
    }
  }
  if (coverage.served.empty()) {
    append(coverage.unserved, std::exchange(coverage.excused, {}));
  }
  return coverage;
}

/// Words the findings about one binary on one GPU.
class FitWording {
 public:
  FitWording(const Binary& binary, const std::string& name, const NamedGpu& gpu,
             const DriverFacts& driver)
      : binary_(&binary), driver_(&driver) {
    values_ = {{"program", name},
               {"arch", gpu.arch.sm()},
               {"digits", gpu.arch.digits()},
               {"gpu", gpu.name == gpu.arch.sm() ? "" : gpu.name},
               {"total", std::to_string(count_modules(binary))}};
    if (const Architecture* row = find_architecture(gpu.arch)) {
      values_["first_cuda"] = row->first_cuda.text();
      values_["last_cuda"] = text_of(row->last_cuda);
    }
  }

  /// Why these modules, of which there is at least one, cannot run.
  [[nodiscard]] Finding failure(const RoutedGroups& groups) const {
    const auto* too_new = find_first(groups, [](const RoutedGroup& routed) {
      return routed.route.kind == RouteKind::ptx_too_new;
    });
    if (too_new != nullptr) {
      return about(groups, "ptx-too-new-for-driver", ptx_values(*too_new->route.image));
    }
    CauseValues values = values_;
    if (modules_in(groups) < count_modules(*binary_)) {
      values["lacking"] = std::to_string(modules_in(groups));
    }
    return about(groups, "no-kernel-image", values);
  }

  [[nodiscard]] Finding tally(const RoutedGroups& groups, std::string_view id) const {
    CauseValues values = values_;
    values["lacking"] = std::to_string(modules_in(groups));
    return about(groups, id, values);
  }

  [[nodiscard]] Finding compiled_at_load(const Image& image) const {
    return make_finding("ptx-compiled-at-load", ptx_values(image));
  }

 private:
  [[nodiscard]] CauseValues ptx_values(const Image& image) const {
    CauseValues values = values_;
    values["ptx"] = image.isa().text();
    values["ptx_arch"] = image.arch.compute();
    values["driver"] = text_of(driver_->version);
    if (const auto supported = cuda_of(*driver_); supported && supported->part(0) > 0) {
      values["driver_cuda"] = supported->text();
    }
    if (const CudaRelease* release = release_for_ptx(image.isa())) {
      values["cuda"] = release->version.text();
      values["needed_driver"] = text_of(release->driver(driver_->platform));
    }
    return values;
  }

  static Finding about(RoutedGroups groups, std::string_view id, const CauseValues& values) {
    constexpr std::size_t most_lines = 3;
    std::ranges::stable_sort(groups, std::greater<>(),
                             [](const RoutedGroup& routed) { return routed.group->count; });
    std::vector<std::string> evidence;
    for (const RoutedGroup& routed : groups) {
      if (evidence.size() == most_lines) {
        evidence.push_back("and " + counted(groups.size() - most_lines, "other list"));
        break;
      }
      const ModuleGroup& group = *routed.group;
      evidence.push_back(fmt::format("{}{}{} with {}", counted(group.count, "module"),
                                     group.member.empty() ? "" : " (" + group.member + ")",
                                     group.registered ? "" : " kept as data",
                                     describe(group.images)));
    }
    return make_finding(id, values, evidence);
  }

  const Binary* binary_;
  const DriverFacts* driver_;
  CauseValues values_;
};

RoutedGroups general_among(RoutedGroups groups, const Binary& binary) {
  std::erase_if(groups,
                [&](const RoutedGroup& routed) { return is_specialised(*routed.group, binary); });
  return groups;
}

/// The worst route among the modules that the program must use, or else the best of the others.
Route deciding_route(const RoutedGroups& served, const Binary& binary) {
  const auto kind_of = [](const RoutedGroup& routed) { return routed.route.kind; };
  const RoutedGroups general = general_among(served, binary);
  return general.empty() ? std::ranges::min(served, {}, kind_of).route
                         : std::ranges::max(general, {}, kind_of).route;
}

}  // namespace

bool has_runnable_code(const Binary& binary) {
  return std::ranges::any_of(binary.modules, is_runnable);
}

GpuFit fit_modules(const Binary& binary, const std::string& name, const NamedGpu& gpu,
                   const DriverFacts& driver) {
  GpuFit fit{.gpu = gpu};
  if (!has_runnable_code(binary)) {
    return fit;
  }
  const ModuleCoverage coverage = coverage_of(binary, gpu.arch, driver);
  const FitWording wording(binary, name, gpu, driver);
  if (!coverage.unserved.empty()) {
    if (picks_by_architecture(binary) && !general_among(coverage.served, binary).empty()) {
      fit.findings = {wording.tally(coverage.unserved, "kernel-images-incomplete")};
    } else {
      fit.verdict = Verdict::fails;
      fit.findings = {wording.failure(coverage.unserved)};
    }
    return fit;
  }
  const Route route = deciding_route(coverage.served, binary);
  if (route.kind == RouteKind::ptx_beyond_tables) {
    fit.findings = {beyond_tables("PTX ISA " + route.image->isa().text())};
    return fit;
  }
  fit.verdict = Verdict::works;
  fit.image = route.image;
  if (route.kind == RouteKind::ptx) {
    fit.findings.push_back(wording.compiled_at_load(*route.image));
  }
  if (!coverage.excused.empty()) {
    fit.findings.push_back(wording.tally(coverage.excused, "modules-for-other-gpus"));
  }
  return fit;
}

}  // namespace cuready::inspect
