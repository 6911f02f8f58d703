#pragma once

#include "host/host.hpp"

namespace cuready::remote {

/// Whether the file or directory is one that data/remote/credentials.ignore names, or is a small
/// file with a private key in it. Source code never is.
bool holds_credentials(const HostReader& local, const FileInfo& file);

}  // namespace cuready::remote
