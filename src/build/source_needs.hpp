#pragma once

#include <string>
#include <string_view>
#include <vector>

// What a lone source file needs from nvcc, by data/source_flags.toml.
namespace cuready::build {

/// The files in the Make rule that `nvcc -M` writes, each once.
std::vector<std::string> parse_dependencies(std::string_view rule);

/// nvcc's flags for a source that includes `headers`, directly or not. `text` is its own text with
/// that of the project's headers.
std::vector<std::string> flags_for_source(const std::vector<std::string>& headers,
                                          std::string_view text, bool on_windows = false);

bool defines_main(std::string_view text);

}  // namespace cuready::build
