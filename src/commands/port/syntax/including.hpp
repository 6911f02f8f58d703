#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "commands/port/engine/change.hpp"
#include "commands/port/semantic/code_index.hpp"

namespace cuready::port {

/// Adds `#include header` where it serves all the `uses`, which are in one file: among the first
/// includes, ahead of the project's own macros. If the uses are all under `#ifdef FEATURE`, so is
/// it.
Edit add_include(std::span<const Token> uses, const std::string& header);

/// The `#include` lines that bring one of the tree's files into a namespace, a class or a function,
/// by the file brought in. A header that such a file includes must have come in before.
std::multimap<const CodeFile*, Token> nested_includes(const CodeIndex& code);

/// Whether `from` may include `to`, itself or by way of the tree's other files.
bool reaches_by_includes(const CodeIndex& code, const CodeFile& from, const CodeFile& to);

/// The same, or they are one file.
bool is_or_includes(const CodeIndex& code, const CodeFile& from, const CodeFile& to);

/// The relative path by which `file` can include another file of the tree.
std::string include_path(const CodeFile& file, std::string_view included);

}  // namespace cuready::port
