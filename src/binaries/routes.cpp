#include "binaries/routes.hpp"

#include <algorithm>
#include <set>

#include "compat/architectures.hpp"
#include "compat/releases.hpp"

namespace cuready::inspect {
namespace {

RouteKind ptx_route_kind(const Image& image, const DriverFacts& driver) {
  const auto supported = cuda_of(driver);
  if (!supported) {
    return RouteKind::ptx;
  }
  if (const CudaRelease* release = release_for_ptx(image.isa())) {
    return release->version <= *supported ? RouteKind::ptx : RouteKind::ptx_too_new;
  }
  const CudaRelease* own = find_release(*supported);
  return own != nullptr && own->ptx && own != &cuda_releases().back()
             ? RouteKind::ptx_too_new
             : RouteKind::ptx_beyond_tables;
}

RouteKind route_kind(const Image& image, Arch gpu, const DriverFacts& driver) {
  if (image.kind == CodeKind::machine_code && machine_code_runs_on(image.arch, gpu)) {
    return RouteKind::machine_code;
  }
  if (image.kind == CodeKind::ptx && ptx_runs_on(image.arch, gpu)) {
    return ptx_route_kind(image, driver);
  }
  return RouteKind::none;
}

std::size_t count_generations(const ModuleGroup& group) {
  std::set<int> generations;
  for (const Image& image : group.images) {
    generations.insert(image.arch.major_part());
  }
  return generations.size();
}

/// Whether its targets are the newer end of the other's, as for kernels that need newer hardware.
bool is_newer_end_of(const ModuleGroup& group, const ModuleGroup& other) {
  const auto own = std::ranges::minmax(group.images, {}, &Image::arch);
  const auto others = std::ranges::minmax(other.images, {}, &Image::arch);
  return own.min.arch > others.min.arch && own.max.arch >= others.max.arch;
}

/// `-arch=sm_90a` adds plain PTX, so where there is machine code, that alone shows the intent.
bool has_only_suffixed_targets(const ModuleGroup& group) {
  std::vector<Arch> archs = targets_of(group.images, CodeKind::machine_code);
  if (archs.empty()) {
    archs = targets_of(group.images, CodeKind::ptx);
  }
  return std::ranges::none_of(archs, [](Arch arch) { return arch.suffix == Arch::Suffix::none; });
}

}  // namespace

std::optional<Version> cuda_of(const DriverFacts& driver) {
  if (driver.cuda || !driver.version || driver.platform == Platform::jetson) {
    return driver.cuda;
  }
  // A driver older than the tables supports none of their releases.
  return cuda_of_driver(*driver.version, driver.platform).value_or(Version{0});
}

Route best_route(const std::vector<Image>& images, Arch gpu, const DriverFacts& driver) {
  Route best;
  // The images are sorted, so of two that are equally good the nearer architecture wins.
  for (const Image& image : images) {
    const RouteKind kind = route_kind(image, gpu, driver);
    if (kind != RouteKind::none && kind <= best.kind) {
      best = {.kind = kind, .image = image};
    }
  }
  return best;
}

bool picks_by_architecture(const Binary& binary) {
  // A build with one stale or misconfigured object has two lists of targets, however large it is.
  constexpr std::size_t fewest_lists = 3;
  constexpr std::uint64_t fewest_modules = 10;
  return binary.modules.size() >= fewest_lists && count_modules(binary) >= fewest_modules;
}

bool is_specialised(const ModuleGroup& group, const Binary& binary) {
  constexpr std::uint64_t majority_factor = 10;
  const auto is_wider = [generations = count_generations(group)](const ModuleGroup& other) {
    return other.registered && count_generations(other) > generations;
  };
  const auto is_main_list = [&](const ModuleGroup& other) {
    return other.count >= majority_factor * group.count && is_newer_end_of(group, other);
  };
  if (!group.registered) {
    return true;
  }
  if (picks_by_architecture(binary)) {
    return std::ranges::any_of(binary.modules, is_wider);
  }
  return has_only_suffixed_targets(group) || std::ranges::any_of(binary.modules, is_main_list);
}

}  // namespace cuready::inspect
