#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/installation.hpp"

// The file toolchain_record_name, which marks a directory as a whole part that cuready installed.
namespace cuready {

std::string format_part_record(const ToolchainPart& part);
/// Without its directory. Nothing if the text is damaged or from a newer cuready.
std::optional<ToolchainPart> parse_part_record(std::string_view text);

}  // namespace cuready
