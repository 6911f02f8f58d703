#pragma once

#include <string>
#include <string_view>

namespace cuready::explain {

/// Leaves of a saved line what the tool printed: UTF-8 with no colour codes or control
/// characters, trimmed, and without what CI services, Docker, MSBuild, editors, mail and Markdown
/// put before it.
void clean_line(std::string& line);

/// A clean line as patterns see it: every kind of quote is `'`, every run of space is one space,
/// and full-width punctuation is ASCII's.
std::string fold_punctuation(std::string_view line);

/// Appends what the literal filter sees of a clean line: folded, in lower case, and with neither
/// spaces nor quotes, so that it is the same wherever the line was wrapped.
void append_skeleton(std::string& skeleton, std::string_view line);

}  // namespace cuready::explain
