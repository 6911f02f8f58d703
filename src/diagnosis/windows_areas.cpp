#include <fmt/format.h>

#include <algorithm>

#include "compat/choice.hpp"
#include "compat/compiler_choice.hpp"
#include "compat/compiler_rules.hpp"
#include "compat/msbuild.hpp"
#include "compat/visual_studio.hpp"
#include "diagnosis/areas.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/powershell.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// "MSVC 19.29, toolset v142 of Visual Studio 2019 (default), not for CUDA 10.0".
std::string msvc_line(const Inventory& inventory, const Compiler& compiler,
                      const Toolkit* toolkit) {
  const VisualStudio* studio = installation_of(inventory, compiler);
  std::string line =
      studio == nullptr
          ? describe(compiler)
          : fmt::format("{}, toolset {} of Visual Studio {}{}", compiler.id.display(),
                        compiler.msvc->platform_toolset(), studio->has_ide() ? "" : "Build Tools ",
                        visual_studio_year(studio->version));
  if (compiler.is_default) {
    line += " (default)";
  }
  if (!compiler.problem.empty()) {
    return line + ", not working";
  }
  if (toolkit != nullptr && has_error(check_compiler(*toolkit, compiler))) {
    line += ", not for CUDA " + toolkit->version.release().text();
  }
  return line;
}

/// A developer prompt puts its toolset's programs on PATH.
bool is_on_path(const Inventory& inventory, const Compiler& compiler) {
  return std::ranges::any_of(path_list(inventory.environment, "PATH", ';'),
                             [&](const auto& entry) { return is_among_programs(entry, compiler); });
}

/// What a build that is not run through cuready gets. Outside a developer prompt these are notes:
/// Windows is meant to be so, and a project can name its toolset.
std::vector<Finding> check_default_msvc(const Inventory& inventory, const Toolchain& toolchain) {
  const Compiler* usual = default_compiler(inventory);
  if (usual == nullptr) {
    return {};
  }
  std::vector<Finding> findings =
      usual->problem.empty()
          ? check_compiler(toolchain.toolkit, *usual, msvc_advice(toolchain.toolkit, inventory))
          : std::vector{broken_compiler(*usual)};
  if (variable(inventory.environment, "VSCMD_ARG_TGT_ARCH") == "x86") {
    findings.push_back(make_finding("cl-targets-x86", {}, {"VSCMD_ARG_TGT_ARCH is x86"}));
  }
  if (is_on_path(inventory, *usual)) {
    return as_warnings(std::move(findings));
  }
  findings.push_back(make_finding("cl-not-on-path", {{"program", "plain nvcc"}}));
  for (Finding& finding : findings) {
    finding.severity = Severity::note;
  }
  return findings;
}

std::vector<Finding> check_sdk(const Inventory& inventory, const Compiler& compiler) {
  const VisualStudio* studio = installation_of(inventory, compiler);
  if (studio == nullptr || !inventory.windows->sdks.empty()) {
    return {};
  }
  return {make_finding("windows-sdk-missing",
                       {{"add_sdk", sdk_command(*inventory.windows, *studio)}},
                       {"no Windows Kits\\10\\Include\\VERSION\\ucrt, by the registry or in "
                        "Program Files (x86)"})};
}

std::string studio_line(const Inventory& inventory, const VisualStudio& studio) {
  std::vector<std::string> releases;
  if (!studio.msbuild_folders.empty()) {
    for (const Version& release : integrated_releases(studio.msbuild_folders.front())) {
      releases.push_back(release.text());
    }
  }
  std::string holds = releases.empty() ? "no CUDA integration" : "CUDA " + join(releases, ", ");
  if (toolsets_in(inventory, studio).empty()) {
    holds = "no C++ tools";
  }
  return fmt::format("{} ({}): {}", describe(studio), studio.root, holds);
}

Finding gap_finding(const IntegrationGap& gap, const Toolkit& toolkit) {
  const std::string cuda = toolkit.version.release().text();
  const bool can_copy = !gap.files.empty();
  const std::string lacking = can_copy ? join(gap.files, ", ") : "CUDA " + cuda + ".props";
  const Finding finding =
      make_finding("vs-integration-missing",
                   {{"studio", describe(*gap.studio)},
                    {"wanted", cuda},
                    {can_copy ? "can_copy" : "no_source", "yes"}},
                   {fmt::format("{} lacks {}", gap.folder, lacking),
                    can_copy ? "" : toolkit.msbuild_extensions() + " is missing or empty"});
  // A toolkit from conda never has these files.
  const bool is_from_conda =
      has(toolkit.origins, ToolkitOrigin::conda) || has(toolkit.origins, ToolkitOrigin::cuready);
  return with_severity(finding, is_from_conda ? Severity::note : Severity::warning);
}

/// NVIDIA's .props go by the release's own variable, then by the registry, and never by CUDA_PATH.
std::vector<Finding> check_toolkit_variable(const Inventory& inventory, const Toolkit& toolkit) {
  const std::string name = cuda_path_variable(toolkit.version);
  const std::string value = variable(inventory.environment, name);
  const std::string named = to_lower(path::normalise(path::from_windows(value)));
  const Toolkit* other = find_first(inventory.toolkits, [&](const Toolkit& candidate) {
    return to_lower(candidate.root) == named &&
           candidate.version.release() != toolkit.version.release();
  });
  const bool is_unknown =
      value.empty() ? !has(inventory.windows->registered_cuda, toolkit.version.release())
                    : std::ranges::count(inventory.stale_paths, name, &StalePath::variable) > 0;
  if (toolkit.msbuild_files.empty() || (other == nullptr && !is_unknown)) {
    return {};
  }
  return {make_finding("msbuild-cannot-find-toolkit",
                       {{"variable", name},
                        {"cuda", toolkit.version.release().text()},
                        {"other", other != nullptr ? describe(*other) : ""},
                        {"directory", powershell_word(path::to_windows(toolkit.root))}})};
}

}  // namespace

Area msvc_area(const Inventory& inventory, const ToolchainChoice& choice) {
  if (inventory.compilers.empty()) {
    return empty_area("Compiler");
  }
  Area area{.name = "Compiler"};
  const Toolkit* toolkit = preferred_toolkit(inventory, choice);
  for (const Compiler& compiler : inventory.compilers) {
    const auto place = compiler.is_default ? area.lines.begin() : area.lines.end();
    area.lines.insert(place, msvc_line(inventory, compiler, toolkit));
  }
  if (const auto& sdks = inventory.windows->sdks; !sdks.empty()) {
    area.lines.push_back("Windows SDK " + sdks.back().text());
  }
  area.findings = check_sdk(
      inventory, choice.toolchain ? choice.toolchain->compiler : inventory.compilers.front());
  if (choice.toolchain) {
    append(area.findings, check_default_msvc(inventory, *choice.toolchain));
  }
  return area;
}

Area msbuild_area(const Inventory& inventory, const ToolchainChoice& choice) {
  const auto& studios = inventory.windows->visual_studios;
  if (studios.empty()) {
    return empty_area("MSBuild", "no Visual Studio or Build Tools");
  }
  Area area{.name = "MSBuild"};
  for (const VisualStudio& studio : studios) {
    area.lines.push_back(studio_line(inventory, studio));
    if (!studio.is_complete) {
      area.findings.push_back(
          make_finding("vs-install-unfinished", {{"studio", describe(studio)}}));
    }
  }
  if (const Toolkit* toolkit = preferred_toolkit(inventory, choice)) {
    const Compiler* compiler = choice.toolchain ? &choice.toolchain->compiler : nullptr;
    for (const IntegrationGap& gap : integration_gaps(inventory, *toolkit, compiler)) {
      area.findings.push_back(gap_finding(gap, *toolkit));
    }
    append(area.findings, check_toolkit_variable(inventory, *toolkit));
  }
  return area;
}

}  // namespace cuready
