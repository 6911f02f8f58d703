#pragma once

#include <string>
#include <string_view>

namespace cuready {

/// Converts by the system's own library, in posix/ or win32/. `charset` is a name as iconv has it.
/// A byte that cannot be converted becomes U+FFFD.
std::string convert_to_utf8(std::string_view bytes, const std::string& charset);

}  // namespace cuready
