#pragma once

#include <string>
#include <vector>

#include "toolchain/install/installer.hpp"

namespace cuready {

/// The words that start pip with `python`. If that has no pip, it is run from a wheel: the one that
/// comes with Python or the distribution, or else Debian's, which is fetched into `scratch` without
/// root. Nothing is installed into any Python.
Attempt<std::vector<std::string>> find_pip(Host& host, Console& console, const std::string& python,
                                           const std::string& scratch);

}  // namespace cuready
