#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cuready {

/// `base` with the changes of both `one` and `other`, line by line. There is no result if they
/// change the same line in different ways, or add different lines at the same place.
std::optional<std::string> merge_lines(std::string_view base, std::string_view one,
                                       std::string_view other);

}  // namespace cuready
