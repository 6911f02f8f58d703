#include "commands/doctor/copy_integration.hpp"

#include <fmt/format.h>

#include "compat/choice.hpp"
#include "compat/msbuild.hpp"
#include "host/home.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

/// A folder that is missing is made in the nearest one that exists.
bool may_create_files_in(const HostReader& host, const std::string& folder) {
  for (std::string place = folder; place != path::parent(place); place = path::parent(place)) {
    if (const auto info = host.ask(StatFile{place})) {
      return info->writable;
    }
  }
  return false;
}

}  // namespace

Result<IntegrationCopy> plan_integration_copy(const HostReader& host, const Diagnosis& diagnosis) {
  IntegrationCopy copy;
  const ToolchainChoice& choice = diagnosis.choice;
  const Toolkit* toolkit = preferred_toolkit(diagnosis.inventory, choice);
  if (toolkit == nullptr) {
    return copy;
  }
  copy.plan = {.summary = fmt::format("copy the MSBuild integration of CUDA {}",
                                      toolkit->version.release().text()),
               .root = home_of(host.facts())};
  const Compiler* compiler = choice.toolchain ? &choice.toolchain->compiler : nullptr;
  for (const IntegrationGap& gap : integration_gaps(diagnosis.inventory, *toolkit, compiler)) {
    for (const std::string& name : gap.files) {
      auto bytes = host.ask(ReadFile{.path = path::join(toolkit->msbuild_extensions(), name)});
      if (!bytes) {
        return failure(bytes.error());
      }
      copy.plan.changes.push_back(
          {.path = path::join(gap.folder, name), .after = std::move(*bytes)});
    }
    if (!gap.files.empty() && !may_create_files_in(host, gap.folder)) {
      copy.protected_folders.push_back(gap.folder);
    }
  }
  return copy;
}

}  // namespace cuready
