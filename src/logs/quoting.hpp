#pragma once

#include <string>
#include <string_view>

// Logs that were saved inside a JSON string or a Python string, where a line break is `\n`.
namespace cuready::explain {

/// Whether a quote opens before the line's first backslash, every backslash starts an escape, and
/// one of them stands for a line break, a quote or a character's code. Windows' paths fail this.
bool holds_quoted_text(std::string_view line);

/// Returns the length of what precedes the text of a string that starts the line, or that is the
/// value of a JSON key. It is 0 if there is neither.
std::size_t opening_length(std::string_view line);

/// Replaces each escape with what it stands for. A backslash that starts none is kept.
std::string unescape(std::string_view text);

}  // namespace cuready::explain
