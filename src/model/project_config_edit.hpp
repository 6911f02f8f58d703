#pragma once

#include <string>
#include <string_view>

#include "model/toolchain.hpp"
#include "util/result.hpp"

namespace cuready {

/// The text of a cuready.toml with whatever `pins` names set under [toolchain]. Comments, order,
/// spacing and line ends stay as they are. Faults read as parse_project_config()'s do.
Result<std::string> with_toolchain_pins(std::string_view text, std::string_view name,
                                        const ToolchainRequest& pins);

}  // namespace cuready
