#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cuready {

/// The candidate that `typed` is most likely a slip for, if any is close.
std::optional<std::string> nearest_word(std::string_view typed,
                                        std::span<const std::string> candidates);

}  // namespace cuready
