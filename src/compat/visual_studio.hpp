#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compat/causes.hpp"
#include "model/inventory.hpp"

// What a Visual Studio holds, and what its installer could add. Commands are for PowerShell.
namespace cuready {

/// "v141 (14.16)" for MSVC 19.16.
std::string toolset_name(const Version& msvc);

/// The installation that holds this compiler, or null.
const VisualStudio* installation_of(const Inventory& inventory, const Compiler& compiler);
/// Newest first.
std::vector<const Compiler*> toolsets_in(const Inventory& inventory, const VisualStudio& studio);

/// Whether a file or directory is among that MSVC's programs, for whichever CPUs.
bool is_among_programs(std::string_view path, const Compiler& compiler);

/// How to get the newest MSVC for which `fits` holds, as values for causes. There are none if
/// Microsoft offers no such compiler, or if the machine is no Windows.
///
///   new_toolset     its name
///   toolset_folder  its full version, if a project must name that
///   studio          the installation to add it to; absent if the Build Tools must be installed
///   add_toolset     the command
CauseValues toolset_advice(const Inventory& inventory,
                           const std::function<bool(const CompilerId&)>& fits);

/// The command that adds a Windows SDK to that installation, or "".
std::string sdk_command(const WindowsSetup& windows, const VisualStudio& studio);

/// Returns the newest toolset that Microsoft has released up to a compiler's bound: "14.44"
/// for 19.49.
std::string toolset_up_to(const Version& msvc);

}  // namespace cuready
