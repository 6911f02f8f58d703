#pragma once

#include <string>
#include <vector>

#include "commands/new/ide_setup.hpp"
#include "commands/new/scaffold/visual_studio.hpp"
#include "host/host.hpp"
#include "model/plan.hpp"

namespace cuready {

/// The user's folder of project templates for that installation, or "" if there is no IDE.
std::string template_folder(const HostReader& host, const IdeSetup& setup);

/// The project's sources: from `planned` where it has them, and else from under `root`.
Result<std::vector<scaffold::SourceText>> template_sources(const HostReader& host,
                                                           const std::string& root,
                                                           const scaffold::ProjectOutline& project,
                                                           const std::vector<FileChange>& planned);

}  // namespace cuready
