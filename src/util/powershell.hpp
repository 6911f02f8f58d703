#pragma once

#include <string>
#include <string_view>

namespace cuready {

/// `text` as a literal string for PowerShell.
std::string powershell_quote(std::string_view text);
/// `word` as one argument for PowerShell: in double quotes, which cmd takes too, unless it holds
/// something that they would expand.
std::string powershell_word(std::string_view word);

}  // namespace cuready
