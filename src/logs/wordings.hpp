#pragma once

#include <string>
#include <string_view>

#include "logs/diagnostic.hpp"
#include "util/regex.hpp"

namespace cuready::explain {

/// The text of a named group, or "" if it took no part.
std::string capture(const Match& match, std::string_view name);

/// Fills in the kind of `diagnostic` and what it is about. `text` is the clean line that it was
/// read from, and then the lines that go with it.
void classify(Diagnostic& diagnostic, std::string_view text);

}  // namespace cuready::explain
