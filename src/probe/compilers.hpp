#pragma once

#include <list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "host/survey.hpp"
#include "model/compiler.hpp"

namespace cuready {

/// From the macros that a compiler defines (`-dM -E`). False if it is neither GCC nor Clang.
bool identify_compiler(std::string_view macros, Compiler& compiler);

/// Asks the compiler at its `path` what it is. It must outlive the survey's finish().
void examine_compiler(Survey& survey, Compiler& compiler);

/// Finds every host compiler. It must outlive the survey's finish().
class CompilerProbe final : public Interface {
 public:
  explicit CompilerProbe(Survey& survey);

  [[nodiscard]] std::vector<Compiler> compilers() const;

 private:
  void add_if_compiler(const FileInfo& file);
  Compiler& examine(const std::string& path);

  Survey* survey_;
  std::list<Compiler> found_;
  std::set<std::string> real_paths_;
  /// What nvcc runs if it is not told otherwise: a compiler that a variable names, or `gcc`.
  Compiler* default_ = nullptr;
};

}  // namespace cuready
