#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cuready {

/// `word` as one literal word for a POSIX shell. Plain words are left bare.
std::string shell_quote(std::string_view word);
/// A command line that a POSIX shell splits back into exactly `words`.
std::string shell_join(std::span<const std::string> words);

}  // namespace cuready
