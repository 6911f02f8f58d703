#include <fmt/format.h>

#include "compat/causes.hpp"
#include "compat/cudnn_rules.hpp"
#include "compat/machine_gpus.hpp"
#include "diagnosis/areas.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/powershell.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// The header that a build with the chosen toolkit gets: the toolkit's own, else the system's.
const Cudnn* cudnn_in_use(const Inventory& inventory, const Toolkit& toolkit) {
  for (const std::string& root :
       {toolkit.root, std::string("/usr/local/include"), std::string("/usr/include")}) {
    if (const Cudnn* found = find_first(inventory.cudnns, [&](const Cudnn& cudnn) {
          return cudnn.version && path::is_within(cudnn.header, root);
        })) {
      return found;
    }
  }
  return nullptr;
}

std::vector<Finding> check_against_library(const Inventory& inventory, const Cudnn& cudnn) {
  const SharedLibrary* library =
      loaded_library(inventory, fmt::format("libcudnn.so.{}", cudnn.version->part(0)));
  const auto loaded = library != nullptr ? version_of(*library) : std::nullopt;
  if (!loaded || loaded->release() == cudnn.version->release()) {
    return {};
  }
  return {make_finding("cudnn-version-mismatch",
                       {{"loaded", loaded->text()}, {"expected", cudnn.version->text()}},
                       {"builds include " + cudnn.header, "programs load " + library->real_path})};
}

/// cuDNN's installer for Windows does not add its DLLs to PATH.
std::vector<Finding> check_cudnn_dll(const Inventory& inventory, const ToolchainChoice& choice) {
  const SharedLibrary* found = nullptr;
  const int cuda = choice.toolchain ? choice.toolchain->toolkit.version.part(0) : 0;
  for (const SharedLibrary& library : inventory.libraries) {
    if (!path::file_name(library.path).starts_with("cudnn64_")) {
      continue;
    }
    if (library.on_loader_path) {
      return {};
    }
    found = found == nullptr || contains(library.path, fmt::format("/bin/{}.", cuda)) ? &library
                                                                                      : found;
  }
  if (found == nullptr) {
    return {};
  }
  const std::string directory = path::parent(found->path);
  return {make_finding("cuda-library-not-on-loader-path",
                       {{"name", std::string(path::file_name(found->path))},
                        {"directory", directory},
                        {"path_entry", powershell_word(path::to_windows(directory) + ";")}})};
}

}  // namespace

Area cudnn_area(const Inventory& inventory, const ToolchainChoice& choice) {
  Area area = inventory.cudnns.empty() ? empty_area("cuDNN") : Area{.name = "cuDNN"};
  std::vector<std::string> versions;
  for (const Cudnn& cudnn : inventory.cudnns) {
    add_once(area.lines,
             fmt::format("{} ({})", cudnn.version ? cudnn.version->text() : "incomplete",
                         path::parent(cudnn.header)));
    if (cudnn.version) {
      add_once(versions, cudnn.version->text());
    } else {
      area.findings.push_back(
          make_finding("cudnn-headers-partly-copied", {{"header", cudnn.header}}));
    }
  }
  if (versions.size() > 1) {
    area.findings.push_back(make_finding("several-cudnns", {{"versions", join(versions, ", ")}}));
  }
  if (const Cudnn* cudnn =
          choice.toolchain ? cudnn_in_use(inventory, choice.toolchain->toolkit) : nullptr) {
    append(area.findings, check_cudnn(*cudnn->version, choice.toolchain->toolkit.version,
                                      machine_gpus(inventory)));
    append(area.findings, check_against_library(inventory, *cudnn));
  }
  append(area.findings, check_cudnn_dll(inventory, choice));
  area.findings = as_warnings(std::move(area.findings));
  return area;
}

}  // namespace cuready
