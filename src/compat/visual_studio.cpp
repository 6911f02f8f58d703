#include "compat/visual_studio.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compat/table.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/powershell.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

const toml::table& installer_table() {
  static const toml::table table = embedded_toml("data/visual_studio.toml");
  return table;
}

bool is_offered(TomlView component, const VisualStudio& studio) {
  const toml::array& releases = *component["offered_by"].as_array();
  return std::ranges::any_of(releases, [&](const toml::node& release) {
    return release.value_or(0) == studio.version.part(0);
  });
}

/// The compiler that its C++ workload brings.
Version workload_msvc(const Version& studio) {
  switch (studio.part(0)) {
    case 15:
      return {19, 16};
    case 16:
      return {19, 20 + std::min(studio.part(1), 9)};
    case 17:
      return {19, 30 + std::min(studio.part(1), 14)};
    default:
      return {19, 50};
  }
}

struct ToolsetOffer {
  Version msvc;
  /// For the installer: "--add ID".
  std::string arguments;
  std::string folder;
};

/// Newest first. One that has no compiler needs the workload, whichever toolset it is to use.
std::vector<ToolsetOffer> offers_for(const VisualStudio& studio, bool has_compiler) {
  const TomlView workload = installer_table()["workload"][studio.has_ide() ? "ide" : "build_tools"];
  const std::string add_workload =
      fmt::format("--add {} --includeRecommended", toml_string(workload));
  const Version own = workload_msvc(studio.version);
  std::vector<ToolsetOffer> offers = {{.msvc = own, .arguments = add_workload}};
  for (const TomlView row : toml_tables(installer_table()["toolset"])) {
    if (const Version msvc = required_version(row["msvc"]);
        is_offered(row, studio) && msvc <= own) {
      const std::string add = "--add " + toml_string(row["id"]);
      offers.push_back({.msvc = msvc,
                        .arguments = has_compiler ? add : add_workload + " " + add,
                        .folder = toml_string(row["folder"])});
    }
  }
  // The workload's own toolset moves on with each update, so a named one is the safer offer.
  if (has_compiler) {
    std::ranges::rotate(offers, offers.begin() + 1);
  }
  return offers;
}

/// Without --passive the installer asks for an administrator's rights itself.
std::string modify_command(const WindowsSetup& windows, const VisualStudio& studio,
                           std::string_view arguments) {
  if (windows.installer.empty()) {
    return "";
  }
  return fmt::format("& {} modify --installPath {} {}",
                     powershell_word(path::to_windows(windows.installer)),
                     powershell_word(path::to_windows(studio.root)), arguments);
}

/// Those that compile C++ already come first.
std::vector<const VisualStudio*> studios_to_extend(const Inventory& inventory) {
  std::vector<const VisualStudio*> studios;
  for (const VisualStudio& studio : inventory.windows->visual_studios) {
    studios.push_back(&studio);
  }
  std::ranges::stable_partition(studios, [&](const VisualStudio* studio) {
    return !toolsets_in(inventory, *studio).empty();
  });
  return studios;
}

}  // namespace

std::string toolset_name(const Version& msvc) {
  const MsvcToolset toolset{.version = {14, msvc.part(1)}};
  return fmt::format("{} ({})", toolset.platform_toolset(), toolset.version.text());
}

const VisualStudio* installation_of(const Inventory& inventory, const Compiler& compiler) {
  if (!inventory.windows || !compiler.msvc) {
    return nullptr;
  }
  return find_first(inventory.windows->visual_studios, [&](const VisualStudio& studio) {
    return studio.root == compiler.msvc->installation;
  });
}

std::vector<const Compiler*> toolsets_in(const Inventory& inventory, const VisualStudio& studio) {
  std::vector<const Compiler*> toolsets;
  for (const Compiler& compiler : inventory.compilers) {
    if (compiler.msvc && compiler.msvc->installation == studio.root) {
      toolsets.push_back(&compiler);
    }
  }
  std::ranges::stable_sort(toolsets, std::greater{},
                           [](const Compiler* compiler) { return compiler->id.version; });
  return toolsets;
}

bool is_among_programs(std::string_view path, const Compiler& compiler) {
  // A toolset has bin/Hostx64/x64/cl.exe, and Visual Studio 2015 bin/amd64/cl.exe.
  const std::string above = path::parent(path::parent(compiler.path));
  return path::is_within(to_lower(path), to_lower(compiler.msvc ? path::parent(above) : above));
}

CauseValues toolset_advice(const Inventory& inventory,
                           const std::function<bool(const CompilerId&)>& fits) {
  if (!inventory.windows) {
    return {};
  }
  const auto will_do = [&](const ToolsetOffer& offer) {
    return fits({.family = CompilerFamily::msvc, .version = offer.msvc});
  };
  for (const VisualStudio* studio : studios_to_extend(inventory)) {
    const auto offers = offers_for(*studio, !toolsets_in(inventory, *studio).empty());
    if (const ToolsetOffer* offer = find_first(offers, will_do)) {
      return {{"new_toolset", toolset_name(offer->msvc)},
              {"toolset_folder", offer->folder},
              {"studio", describe(*studio)},
              {"add_toolset", modify_command(*inventory.windows, *studio, offer->arguments)}};
    }
  }
  const TomlView fresh = installer_table()["build_tools"];
  const auto offers =
      offers_for({.version = required_version(fresh["version"]), .edition = "BuildTools"}, false);
  const ToolsetOffer* offer = find_first(offers, will_do);
  if (offer == nullptr) {
    return {};
  }
  return {{"new_toolset", toolset_name(offer->msvc)},
          {"add_toolset", fmt::format(R"(winget install {} --override "--passive --wait {}")",
                                      toml_string(fresh["package"]), offer->arguments)}};
}

std::string toolset_up_to(const Version& msvc) {
  for (const TomlView row : toml_tables(installer_table()["toolset"])) {
    if (const Version released = required_version(row["msvc"]); released <= msvc) {
      return fmt::format("14.{}", released.part(1));
    }
  }
  return "";
}

std::string sdk_command(const WindowsSetup& windows, const VisualStudio& studio) {
  for (const TomlView row : toml_tables(installer_table()["sdk"])) {
    if (is_offered(row, studio)) {
      return modify_command(windows, studio, "--add " + toml_string(row["id"]));
    }
  }
  return "";
}

}  // namespace cuready
