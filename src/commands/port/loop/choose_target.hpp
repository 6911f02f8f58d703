#pragma once

#include "commands/port/engine/source_tree.hpp"
#include "commands/port/engine/target.hpp"
#include "toolchain/prepare.hpp"

namespace cuready::porting {

/// What to port for. The toolkit is the chosen one, else the one asked for whether or not it is
/// installed, else the newest that supports the GPUs. A toolkit that cannot compile for an
/// architecture that was asked for is a `usage` error.
Result<port::PortTarget> choose_target(const HostReader& host, const Preparation& preparation,
                                       const port::SourceTree& tree);

}  // namespace cuready::porting
