#pragma once

#include <string_view>
#include <vector>

#include "host/host.hpp"
#include "logs/explanation.hpp"
#include "logs/scanner.hpp"
#include "model/inventory.hpp"
#include "util/byte_source.hpp"

namespace cuready {

/// Reads all of a log. A compressed one is an `unrecognised` error.
Result<explain::Scan> scan_log(ByteStream& log);

/// Explains a failure that happened on `host`. For output that is still arriving, feed an
/// explain::Scanner and pass what it finishes with. Unless `known` is given, the machine is
/// probed, and only if a rule that matched needs it.
explain::Explanation explain_scan(const explain::Scan& scan, const HostReader& host,
                                  const Inventory* known = nullptr);

/// The same for output that is all in hand, leaving out warnings and notes.
std::vector<Finding> errors_in(std::string_view log, const HostReader& host,
                               const Inventory* known = nullptr);

}  // namespace cuready
