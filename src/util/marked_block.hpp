#pragma once

#include <string>
#include <string_view>

#include "util/result.hpp"

namespace cuready {

/// The lines that open and close the part of a user's file that a program keeps.
struct BlockMarks {
  std::string_view opening;
  std::string_view closing;
};

/// `text` with `body` as its only marked block: where the first one was, or else at the end. No
/// other byte changes. A mark without its partner is an error that starts with "NAME:LINE".
Result<std::string> with_marked_block(std::string_view text, std::string_view name,
                                      const BlockMarks& marks, std::string_view body);

}  // namespace cuready
