#include "compat/gpu_rules.hpp"

#include <fmt/format.h>

#include "compat/architectures.hpp"
#include "compat/causes.hpp"
#include "compat/jetson.hpp"
#include "compat/releases.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// The newest target of the toolkit whose PTX the GPU can run.
std::string ptx_route(const Toolkit& toolkit, Arch gpu) {
  std::string route;
  for (const Arch& arch : toolkit.archs) {
    const Architecture* row = find_architecture(arch);
    if (ptx_runs_on(arch, gpu) && row != nullptr && !row->is_tegra) {
      route = arch.compute();
    }
  }
  return route;
}

bool compiles_for(const Toolkit& toolkit, Arch arch) {
  if (!has(toolkit.archs, arch.plain())) {
    return false;
  }
  // nvcc does not list its suffixed targets.
  if (arch.suffix == Arch::Suffix::none || find_architecture(arch) == nullptr) {
    return true;
  }
  const auto first = first_cuda_for(arch);
  return first && toolkit.version >= *first;
}

enum class DriverFit : std::uint8_t { full, machine_code_only, none, unknown };

DriverFit driver_fit(const Version& cuda, const DriverFacts& driver) {
  if (driver.cuda) {
    if (cuda.release() <= *driver.cuda) {
      return DriverFit::full;
    }
    return cuda.part(0) >= 11 && cuda.part(0) == driver.cuda->part(0) ? DriverFit::machine_code_only
                                                                      : DriverFit::none;
  }
  const CudaRelease* release = find_release(cuda);
  const auto floor = release != nullptr ? release->driver_floor(driver.platform) : std::nullopt;
  if (!floor || !driver.version) {
    return DriverFit::unknown;
  }
  if (floor->exceeds(*driver.version)) {
    return DriverFit::none;
  }
  const auto paired = release->driver(driver.platform);
  return paired && paired->exceeds(*driver.version) ? DriverFit::machine_code_only
                                                    : DriverFit::full;
}

}  // namespace

DriverFacts driver_facts(const Inventory& inventory) {
  if (!has_nvidia_gpu(inventory)) {
    return {};
  }
  // A Jetson's driver comes with JetPack, so that tells its CUDA if it does not answer itself.
  const JetPack* jetpack = inventory.driver.cuda ? nullptr : jetpack_of(inventory.system);
  return {.version = inventory.driver.version,
          .cuda = jetpack != nullptr ? jetpack->cuda : inventory.driver.cuda,
          .platform = inventory.system.platform};
}

Finding beyond_tables(const std::string& subject) {
  return make_finding("beyond-tables", {{"subject", subject}});
}

std::vector<Finding> check_target(const Toolkit& toolkit, const NamedGpu& gpu) {
  if (compiles_for(toolkit, gpu.arch)) {
    return {};
  }
  CauseValues values = {{"cuda", toolkit.version.release().text()}, {"arch", gpu.arch.sm()}};
  if (gpu.name != gpu.arch.sm()) {
    values["gpu"] = gpu.name;
  }
  const std::vector<std::string> evidence = {
      fmt::format("{} compiles for {}", toolkit.nvcc.empty() ? "that release" : toolkit.nvcc,
                  join_archs(toolkit.archs))};
  const Architecture* row = find_architecture(gpu.arch);
  const auto first = first_cuda_for(gpu.arch);
  if (row != nullptr && row->dropped_in && toolkit.version >= *row->dropped_in) {
    values["dropped_in"] = row->dropped_in->text();
    values["last_cuda"] = row->last_cuda.value_or(Version()).text();
    return {make_finding("arch-dropped-by-toolkit", values, evidence)};
  }
  if (!first && gpu.arch.number <= architectures().back().arch.number) {
    return {make_finding("arch-name-invalid", values, evidence)};
  }
  values["first_cuda"] = text_of(first);
  values["ptx_arch"] = ptx_route(toolkit, gpu.arch);
  return {make_finding("arch-too-new-for-toolkit", values, evidence)};
}

std::vector<Finding> check_board(const Version& cuda, const NamedGpu& gpu, Platform platform) {
  if (platform != Platform::jetson && !contains(gpu.name, "Jetson")) {
    return {};
  }
  for (const JetsonSoc& soc : jetson_socs()) {
    if (soc.arch == gpu.arch && soc.last_cuda && cuda.exceeds(*soc.last_cuda)) {
      return {make_finding("jetson-cuda-too-new", {{"gpu", gpu.name},
                                                   {"cuda", cuda.release().text()},
                                                   {"last_cuda", soc.last_cuda->text()}})};
    }
    if (soc.arch == gpu.arch && soc.first_cuda_13 && cuda.part(0) == 13 &&
        cuda < *soc.first_cuda_13) {
      return {make_finding("jetson-cuda-too-new", {{"gpu", gpu.name},
                                                   {"cuda", cuda.release().text()},
                                                   {"next_cuda", soc.first_cuda_13->text()}})};
    }
  }
  return {};
}

std::vector<Finding> check_driver(const Version& cuda, const DriverFacts& driver) {
  if (!driver.version && !driver.cuda) {
    return {};
  }
  const DriverFit fit = driver_fit(cuda, driver);
  if (fit == DriverFit::full) {
    return {};
  }
  if (fit == DriverFit::unknown) {
    return {beyond_tables(driver.platform == Platform::jetson
                              ? "a Jetson's driver numbers"
                              : "the driver for CUDA " + cuda.release().text())};
  }
  CauseValues values = {
      {"cuda", cuda.release().text()},
      {"driver", text_of(driver.version)},
      {"driver_cuda",
       text_of(driver.cuda ? driver.cuda : cuda_of_driver(*driver.version, driver.platform))}};
  if (const CudaRelease* release = find_release(cuda)) {
    values["needed_driver"] =
        text_of(fit == DriverFit::none ? release->driver_floor(driver.platform)
                                       : release->driver(driver.platform));
  }
  if (fit == DriverFit::none) {
    return {make_finding("driver-too-old", values)};
  }
  return {with_severity(make_finding("ptx-too-new-for-driver", values), Severity::warning)};
}

std::vector<Finding> check_driver(const Version& cuda, const DriverFacts& driver,
                                  std::span<const NamedGpu> gpus) {
  std::vector<Finding> findings = check_driver(cuda, driver);
  const auto newest = driver.cuda || !driver.version
                          ? driver.cuda
                          : cuda_of_driver(*driver.version, driver.platform);
  const NamedGpu* newer = find_first(gpus, [&](const NamedGpu& gpu) {
    return newest && first_cuda_for(gpu.arch.plain()) > newest;
  });
  if (newer != nullptr && !findings.empty()) {
    findings.front() = with_values(findings.front(), {{"gpu", newer->name}});
  }
  return findings;
}

std::vector<Finding> check_driver_for_gpu(const NamedGpu& gpu, const DriverFacts& driver,
                                          CauseValues values) {
  const Architecture* row = find_architecture(gpu.arch);
  if (row == nullptr || row->is_tegra || !driver.version) {
    return {};
  }
  values["gpu"] = gpu.name;
  values["driver"] = driver.version->text();
  if (row->last_driver && driver.version->exceeds(*row->last_driver)) {
    values["last_driver"] = row->last_driver->text();
    return {make_finding("driver-dropped-gpu", values)};
  }
  const CudaRelease* release = find_release(row->first_cuda);
  const auto first = release != nullptr ? release->driver(driver.platform) : std::nullopt;
  if (first && driver.version->part(0) < first->part(0)) {
    values["needed_driver"] = first->first(1).text();
    return {make_finding("driver-too-old", values)};
  }
  return {};
}

}  // namespace cuready
