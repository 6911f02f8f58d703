#include <fmt/format.h>

#include "compat/causes.hpp"
#include "compat/cudnn_rules.hpp"
#include "compat/machine_gpus.hpp"
#include "doctor/areas.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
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
  area.findings = as_warnings(std::move(area.findings));
  return area;
}

}  // namespace cuready
