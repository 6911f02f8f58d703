#pragma once

#include <string_view>
#include <vector>

#include "observe/analysis/profile.hpp"
#include "util/result.hpp"

// Reads the files that payload/profile/ writes for each process.
namespace cuready {

Result<ProcessProfile> read_process_totals(std::string_view text);
/// A process may have died in the middle of its last line, which is then left out.
std::vector<Span> read_process_spans(std::string_view text);

}  // namespace cuready
