#pragma once

#include <string>
#include <string_view>

namespace cuready::project {

/// Python source in which comments and triple-quoted strings are blanks, so that offsets and line
/// numbers stay.
std::string without_python_comments(std::string_view source);
/// The same, with the insides of all other strings blank too.
std::string python_code_alone(std::string_view source);

/// Whether the source calls load() or load_inline() of torch.utils.cpp_extension.
bool compiles_at_run_time(std::string_view source);

}  // namespace cuready::project
