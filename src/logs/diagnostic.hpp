#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "logs/diagnostic_kinds.hpp"

namespace cuready {

/// One message of a compiler, a linker, Make, CMake or the shell.
struct Diagnostic {
  /// The file blamed, or empty for none, as in a linker's error.
  std::string path;
  /// From 1; 0 for none.
  std::size_t line = 0;
  std::size_t column = 0;
  /// The tool's words after `error:`. They are for showing: code asks the fields below.
  std::string message;

  DiagnosticKind kind{};
  /// What the message is about, as its kind says.
  std::string name{};
  std::string owner{};
  std::string signature{};
  std::size_t number = 0;
  /// Each identifier that the message quotes, whatever its kind. Those that it suggests are not.
  std::vector<std::string> quoted{};

  /// No error, but of use: a failed recipe or source, or a warning that foretells a failed link.
  bool is_hint = false;
  /// From ptxas, a linker or nvcc, which find fault with compiled code and name no file of it.
  bool blames_code = false;
};

inline bool has_kind(std::span<const Diagnostic> diagnostics, DiagnosticKind kind) {
  return std::ranges::find(diagnostics, kind, &Diagnostic::kind) != diagnostics.end();
}

}  // namespace cuready
