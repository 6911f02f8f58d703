#pragma once

#include <optional>
#include <string>

#include "host/host.hpp"

namespace cuready::project {

/// Whether `folder` holds nvcc with its headers. A project's own script called bin/nvcc does not.
bool is_toolkit_folder(const HostReader& host, const std::string& folder);

/// The toolkit that the real path `folder` is, or belongs to. A prefix such as /usr also holds
/// things of others, so only the toolkit's own subfolders count.
std::optional<std::string> toolkit_around(const HostReader& host, const std::string& folder);

}  // namespace cuready::project
