#include "logs/suspect.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "logs/judges.hpp"
#include "util/lists.hpp"

namespace cuready::explain {

std::string Suspect::value(std::string_view name) const {
  const auto found = values.find(name);
  return found == values.end() ? "" : found->second;
}

void Suspect::settle(std::string id, std::string reason) {
  cause = std::move(id);
  evidence.push_back(std::move(reason));
  is_settled = true;
}

std::span<const std::string> Clues::values_of(std::string_view fact) const {
  const auto found = scan.facts.find(fact);
  return found == scan.facts.end() ? std::span<const std::string>() : found->second;
}

std::optional<Version> Clues::logged_toolkit() const {
  const auto versions = values_of("toolkit");
  return versions.size() == 1 ? Version::parse(versions.front()) : std::nullopt;
}

std::vector<NamedGpu> Clues::logged_gpus() const {
  std::vector<NamedGpu> gpus;
  for (const std::string& logged : values_of(shows("gpu_arch") ? "gpu_arch" : "gpu_name")) {
    const Result<NamedGpu> gpu = find_gpu(logged);
    if (gpu && std::ranges::count(gpus, gpu->arch, &NamedGpu::arch) == 0) {
      gpus.push_back(*gpu);
    }
  }
  return gpus;
}

Platform Clues::platform() const {
  if (shows("jetson")) {
    return Platform::jetson;
  }
  if (shows("wsl")) {
    return Platform::wsl;
  }
  if (shows("windows")) {
    return Platform::windows;
  }
  return machine == nullptr ? Platform::linux_pc : machine->inventory.system.platform;
}

const Judge& find_judge(std::string_view name) {
  for (const auto judges : {compiler_judges(), toolkit_judges(), msbuild_judges(), package_judges(),
                            runtime_judges()}) {
    if (const Judge* judge = find_first(judges, [&](const Judge& j) { return j.name == name; })) {
      return *judge;
    }
  }
  throw std::logic_error("data/log_rules: unknown judge: " + std::string(name));
}

}  // namespace cuready::explain
