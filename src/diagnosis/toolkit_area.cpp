#include <fmt/format.h>

#include <algorithm>

#include "compat/causes.hpp"
#include "compat/choice.hpp"
#include "compat/install_advice.hpp"
#include "diagnosis/areas.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// One origin stands for two variables, and NVIDIA's installer for Windows sets the second.
std::string origin_name(ToolkitOrigin origin, const Inventory& inventory) {
  const Environment& environment = inventory.environment;
  const bool is_cuda_path = origin == ToolkitOrigin::cuda_home &&
                            environment.contains("CUDA_PATH") && !environment.contains("CUDA_HOME");
  return std::string(is_cuda_path ? "CUDA_PATH" : name_of(origin));
}

std::string toolkit_line(const Toolkit& toolkit, const Inventory& inventory) {
  std::vector<std::string> named_by;
  for (const ToolkitOrigin origin : toolkit.origins) {
    if (origin <= ToolkitOrigin::path) {
      named_by.push_back(origin_name(origin, inventory));
    }
  }
  return describe(toolkit) + (toolkit.problem.empty() ? "" : ", not working") +
         (named_by.empty() ? "" : ", in " + join(named_by, " and "));
}

/// With the fixes for this kind of machine.
Finding advised_finding(std::string_view id, CauseValues values, const Inventory& inventory) {
  values.merge(install_advice(inventory));
  return make_finding(id, values);
}

/// One in a prefix of its own is meant to be reached through `exec`, or by activating it.
bool is_apart(const Toolkit& toolkit) {
  return toolkit.origins.front() == ToolkitOrigin::cuready ||
         toolkit.origins.front() == ToolkitOrigin::conda;
}

/// What an unmodified build gets from PATH, against what it should get.
std::vector<Finding> check_path(const Inventory& inventory, const ToolchainChoice& choice,
                                const ToolchainRequest& request) {
  const Toolkit* on_path = toolkit_from(inventory, ToolkitOrigin::path);
  if (!choice.toolchain) {
    return {};
  }
  const Toolkit& chosen = choice.toolchain->toolkit;
  const ToolkitOrigin origin = chosen.origins.front();
  const Severity severity = is_apart(chosen) ? Severity::note : Severity::warning;
  if (on_path == nullptr) {
    return {
        with_severity(advised_finding("nvcc-not-on-path",
                                      {{"bin_directory", path::parent(chosen.nvcc)}}, inventory),
                      severity)};
  }
  if (origin <= ToolkitOrigin::path || request.cuda || !request.archs.empty()) {
    return {};
  }
  return {with_severity(
      advised_finding("nvcc-shadowed",
                      {{"found", describe(*on_path)}, {"better", describe(chosen)}}, inventory),
      severity)};
}

std::vector<Finding> check_mixing(const Inventory& inventory) {
  const Toolkit* on_path = toolkit_from(inventory, ToolkitOrigin::path);
  if (on_path == nullptr || !on_path->problem.empty()) {
    return {};
  }
  std::vector<Finding> findings;
  const auto compare = [&](std::string_view name, const Version& version, const std::string& what) {
    if (version.size() > 0 && version.release() != on_path->version.release()) {
      findings.push_back(advised_finding(
          "toolkits-mixed",
          {{"variable", std::string(name)}, {"other", what}, {"found", describe(*on_path)}},
          inventory));
    }
  };
  for (const Toolkit& toolkit : inventory.toolkits) {
    if (toolkit.origins.front() < ToolkitOrigin::path) {
      compare(origin_name(toolkit.origins.front(), inventory), toolkit.version, describe(toolkit));
    }
  }
  const auto directories = path_list(inventory.environment, "LD_LIBRARY_PATH");
  const SharedLibrary* runtime = find_first(inventory.libraries, [&](const SharedLibrary& library) {
    return path::file_name(library.path).starts_with("libcudart.so") &&
           has(directories, path::parent(library.path));
  });
  if (runtime != nullptr) {
    compare("LD_LIBRARY_PATH", version_of(*runtime).value_or(Version()), runtime->real_path);
  }
  return findings;
}

/// Only a note: nvcc links the runtime statically unless it is told otherwise.
std::vector<Finding> check_runtime_library(const Inventory& inventory, const Toolkit& toolkit) {
  // Before CUDA 11 the name that programs ask for has the minor version too, and so has 11's.
  const Version& cuda = toolkit.version;
  const Version series =
      cuda.part(0) == 11 ? Version{11, 0} : cuda.first(cuda.part(0) < 11 ? 2 : 1);
  const std::string name = "libcudart.so." + series.text();
  const bool is_installed =
      std::ranges::count(inventory.libraries, path::join(toolkit.library_directory, name),
                         &SharedLibrary::path) > 0;
  if (!is_installed || is_apart(toolkit) || loaded_library(inventory, name) != nullptr) {
    return {};
  }
  return {with_severity(make_finding("cuda-library-not-on-loader-path",
                                     {{"name", name}, {"directory", toolkit.library_directory}}),
                        Severity::note)};
}

std::vector<Finding> check_installs(const Inventory& inventory, const ToolchainChoice& choice) {
  std::vector<Finding> findings;
  for (const Toolkit& toolkit : inventory.toolkits) {
    const bool is_in_use = toolkit.origins.front() <= ToolkitOrigin::path ||
                           (choice.toolchain && choice.toolchain->toolkit.nvcc == toolkit.nvcc);
    if (!toolkit.problem.empty()) {
      if (!has(choice.findings, broken_toolkit(toolkit)) &&
          !has(toolkit.origins, ToolkitOrigin::cudacxx)) {
        findings.push_back(
            with_severity(broken_toolkit(toolkit), is_in_use ? Severity::warning : Severity::note));
      }
    } else if (!toolkit.broken_link.empty()) {
      findings.push_back(
          make_finding("nvcc-is-a-link", {{"link", toolkit.broken_link}, {"nvcc", toolkit.nvcc}}));
    } else if (toolkit.include_directory.empty() && is_in_use) {
      findings.push_back(make_finding("toolkit-incomplete", {{"toolkit", describe(toolkit)}}));
    }
  }
  return findings;
}

}  // namespace

Area toolkit_area(const Inventory& inventory, const ToolchainChoice& choice,
                  const ToolchainRequest& request) {
  Area area = inventory.toolkits.empty() ? empty_area("Toolkit") : Area{.name = "Toolkit"};
  for (const Toolkit& toolkit : inventory.toolkits) {
    area.lines.push_back(toolkit_line(toolkit, inventory));
  }
  area.findings = check_installs(inventory, choice);
  for (const std::string& source : inventory.keyless_apt_sources) {
    area.findings.push_back(with_severity(
        make_finding("cuda-repo-key-rotated", {{"source", source}}), Severity::warning));
  }
  append(area.findings, check_path(inventory, choice, request));
  append(area.findings, check_mixing(inventory));
  if (choice.toolchain) {
    append(area.findings, check_runtime_library(inventory, choice.toolchain->toolkit));
  }
  for (const StalePath& stale : inventory.stale_paths) {
    // A dead entry in a list is skipped, and only misleads whoever reads it. A release's own
    // variable matters only to MSBuild, whose area judges it.
    const bool is_harmless = stale.variable == "PATH" || stale.variable == "LD_LIBRARY_PATH" ||
                             stale.variable.starts_with("CUDA_PATH_V");
    area.findings.push_back(with_severity(
        advised_finding("stale-cuda-path", {{"variable", stale.variable}, {"path", stale.path}},
                        inventory),
        is_harmless ? Severity::note : Severity::warning));
  }
  return area;
}

}  // namespace cuready
