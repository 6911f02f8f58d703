#pragma once

#include <string>

#include "binaries/judgement.hpp"
#include "host/host.hpp"

namespace cuready {

/// Reads the file, looks at the machine and judges. It runs nothing of the file's, and fails only
/// if the file cannot be read or is of no known format.
Result<inspect::Inspection> inspect_file(const HostReader& host, const std::string& file,
                                         const inspect::NamedTarget& named);

}  // namespace cuready
