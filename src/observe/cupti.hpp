#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/host.hpp"
#include "model/finding.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// The toolkit's profiling library.
struct Cupti {
  /// To search before the toolkit's own. The first holds cupti.h.
  std::vector<std::string> include_directories;
  std::string library;
};

/// The toolkit's own CUPTI, or else one of its major version among the machine's Python wheels.
std::optional<Cupti> find_cupti(const HostReader& host, const Toolkit& toolkit,
                                const Inventory& inventory);
/// Says where it was sought, and how to get it in the way that the toolkit was installed.
Finding cupti_missing(const Toolkit& toolkit, const Inventory& inventory);

}  // namespace cuready
