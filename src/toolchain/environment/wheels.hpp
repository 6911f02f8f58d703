#pragma once

#include <optional>
#include <string>

#include "host/host.hpp"
#include "model/toolchain.hpp"

namespace cuready {

/// PyTorch's headers include those of cuBLAS, cuSPARSE and cuSOLVER, which a small toolkit lacks
/// and PyTorch's own wheels hold. This makes a directory whose `include` and `lib` lead to what the
/// wheels have and the toolkit has not, and to nothing else, so that no header of the toolkit is
/// hidden by another release's. It gives nothing if the toolkit is whole or the wheels cannot help.
std::optional<std::string> borrow_from_wheels(Host& host, const Toolchain& toolchain);

}  // namespace cuready
