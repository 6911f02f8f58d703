#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "port/code/code_index.hpp"
#include "port/rule.hpp"
#include "util/toml.hpp"

/// Finding the places where a project means one of the toolkit's names.
namespace cuready::port::rules {

/// Whether the project supplies the name itself: as a function, macro, type or enumerator.
bool project_defines(const CodeIndex& code, std::string_view name);

/// The uses of a global name of the toolkit: not members, nor declarations, nor tests in an `#if`.
/// If the project defines the name, only the uses that a compiler rejected.
std::vector<Token> toolkit_uses(const CodeIndex& code, std::string_view name);

/// The uses of `space::name`, and of `name` where the file says `using namespace space`.
/// Each is the token `name`.
std::vector<Token> qualified_uses(const CodeIndex& code, std::string_view space,
                                  std::string_view name);

/// Whether the target has reached a table row's `cuda` or `cudnn` version.
bool row_applies(TomlView row, const Target& target);

/// "CUDA 13.0" or "cuDNN 8", from the same keys.
std::string row_release(TomlView row);

}  // namespace cuready::port::rules
