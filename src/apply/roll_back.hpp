#pragma once

#include <string>

#include "host/host.hpp"

namespace cuready {

/// If the last change at `root` is a port that was cut short among the writes of one round, this
/// takes back that round. An edit may span several files, and no rule would finish half of one.
Result<void> roll_back_interrupted_round(Host& host, const std::string& root);

}  // namespace cuready
