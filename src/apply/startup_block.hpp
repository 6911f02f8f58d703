#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "util/marked_block.hpp"

// The part of a shell's start-up file that cuready keeps. The rest of that file changes all the
// time, so undo takes back the block alone.
namespace cuready {

inline constexpr BlockMarks startup_marks = {.opening = "# >>> cuready >>>",
                                             .closing = "# <<< cuready <<<"};

/// The lines between the marks, each ended by a line feed, if the text has exactly one block.
std::optional<std::string> startup_block_in(std::string_view text);

/// `text`, which has one block, with the block of `earlier` in its place, or with none.
std::string with_startup_block_of(std::string_view text, std::string_view earlier);

}  // namespace cuready
