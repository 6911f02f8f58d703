#pragma once

#include <string>

#include "observe/analysis/profile.hpp"

namespace cuready {

/// The processes' spans in the Trace Event Format, which Perfetto and chrome://tracing open: a
/// track for each thread and stream, and an arrow from each call to its work on the GPU.
std::string render_trace(const Profile& profile);

}  // namespace cuready
