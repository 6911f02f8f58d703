#include "commands/port/loop/choose_target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "commands/port/build_rules/places.hpp"
#include "compat/architectures.hpp"
#include "compat/machine_gpus.hpp"
#include "compat/releases.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"

namespace cuready::porting {
namespace {

bool compiles_for_all(const Version& cuda, std::span<const Arch> archs) {
  const std::vector<Arch> taken = archs_of_release(cuda);
  return std::ranges::all_of(archs, [&](Arch arch) { return has(taken, arch.plain()); });
}

/// The newest release in the tables that is within `wanted` and compiles for `archs`.
Result<Version> release_from_tables(const std::optional<Version>& wanted,
                                    std::span<const Arch> archs) {
  std::vector<Version> fitting;
  bool is_known = !wanted;
  for (const CudaRelease& release : cuda_releases()) {
    is_known = is_known || release.version.is_within(wanted->first(2));
    if (compiles_for_all(release.version, archs)) {
      fitting.push_back(release.version);
    }
  }
  for (const Version& version : std::views::reverse(fitting)) {
    if (!wanted || version.is_within(wanted->first(2))) {
      return version;
    }
  }
  if (!is_known) {
    return failure(
        ErrorKind::usage,
        fmt::format("CUDA {} is neither installed nor a release that cuready knows ({} to {})",
                    wanted->text(), cuda_releases().front().version.text(),
                    cuda_releases().back().version.text()));
  }
  if (fitting.empty()) {
    return failure(ErrorKind::usage,
                   fmt::format("no CUDA release compiles for {}", join_archs(archs, " and ")));
  }
  return failure(ErrorKind::usage,
                 fmt::format("CUDA {} does not compile for {}; CUDA {} to {} do", wanted->text(),
                             join_archs(archs), fitting.front().text(), fitting.back().text()));
}

/// /usr/local/cuda where that leads to the toolkit, since it is right on other machines too.
std::string root_to_write(const HostReader& host, const Toolkit& toolkit) {
  const std::string conventional = "/usr/local/cuda";
  const auto roots = host.ask_each(std::vector<StatFile>{{conventional}, {toolkit.root}});
  return roots[0] && roots[1] && roots[0]->real_path == roots[1]->real_path ? conventional
                                                                            : toolkit.root;
}

std::vector<std::string> candidates_for(const std::string& place, const Environment& environment) {
  static const Regex home(R"(^(?:~|\$[({]?HOME[)}]?)/(.*))");
  if (const auto match = home.match(place)) {
    return {path::join(variable(environment, "HOME"), (*match)[1])};
  }
  if (path::is_absolute(place)) {
    return {place};
  }
  std::vector<std::string> paths;
  for (const std::string& folder : path_list(environment, "PATH")) {
    paths.push_back(path::join(folder, place));
  }
  return paths;
}

std::set<std::string, std::less<>> absent_places(const HostReader& host,
                                                 const port::SourceTree& tree) {
  std::set<std::string, std::less<>> absent;
  std::vector<std::string> owners;
  std::vector<StatFile> questions;
  for (const std::string& place : port::build::places_named_by(tree)) {
    absent.insert(place);
    for (std::string& candidate : candidates_for(place, host.facts().environment)) {
      owners.push_back(place);
      questions.push_back({std::move(candidate)});
    }
  }
  const auto answers = host.ask_each(questions);
  for (std::size_t index = 0; index < answers.size(); ++index) {
    if (answers[index]) {
      absent.erase(owners[index]);
    }
  }
  return absent;
}

void describe_installed(const HostReader& host, const Toolchain& toolchain,
                        const Inventory& inventory, port::PortTarget& target) {
  target.cuda = toolchain.toolkit.version.release();
  target.toolkit_root = root_to_write(host, toolchain.toolkit);
  if (!toolchain.compiler.is_default) {
    target.host_compiler = toolchain.compiler.path;
  }
  if (!inventory.cudnns.empty()) {
    target.cudnn = inventory.cudnns.front().version;
  }
}

}  // namespace

Result<port::PortTarget> choose_target(const HostReader& host, const Preparation& preparation,
                                       const port::SourceTree& tree) {
  const Inventory& inventory = preparation.inventory;
  port::PortTarget target{.archs = preparation.request.archs,
                          .is_windows = host.facts().is_windows};
  if (target.archs.empty()) {
    for (const NamedGpu& gpu : machine_gpus(inventory)) {
      target.archs.push_back(gpu.arch);
    }
  }
  if (preparation.choice.toolchain) {
    describe_installed(host, *preparation.choice.toolchain, inventory, target);
  } else if (const auto release = release_from_tables(preparation.request.cuda, target.archs)) {
    target.cuda = *release;
  } else {
    return failure(release.error());
  }
  if (target.archs.empty()) {
    target.any_gpu = true;
    target.archs = {archs_of_release(target.cuda).front()};
  }
  std::ranges::sort(target.archs);
  if (!inventory.cmakes.empty()) {
    target.cmake = inventory.cmakes.front().version;
  }
  target.absent = absent_places(host, tree);
  return target;
}

}  // namespace cuready::porting
