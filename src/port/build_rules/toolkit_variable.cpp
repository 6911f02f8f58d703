// A Makefile that runs `$(CUDA_HOME)/bin/nvcc` and leaves the variable to its author's shell.

#include <fmt/format.h>

#include <algorithm>

#include "port/build_files/editing.hpp"
#include "port/build_rules/rules.hpp"
#include "util/regex.hpp"

namespace cuready::port::build {

Changes toolkit_variable(const Context& context) {
  static const Regex missing(R"((?:^|\s)/bin/nvcc: )");
  static const Regex use(R"(\$[({](\w+)[)}]/+bin/nvcc\b)");
  Changes changes;
  const auto says_missing = [](const Diagnostic& each) {
    return bool(missing.search(each.message));
  };
  if (std::ranges::none_of(context.diagnostics, says_missing)) {
    return changes;
  }
  const std::string root = context.target.toolkit_root.value_or("/usr/local/cuda");
  for (const BuildFile& file : context.build.files()) {
    const auto match = file.language() == FileKind::make ? use.search(file.bytes()) : std::nullopt;
    if (!match || file.statements().empty() || !context.build.settings(file, (*match)[1]).empty()) {
      continue;
    }
    changes.push_back(change_at(
        file, (*match)[0], Grade::exact,
        fmt::format("nothing sets {}; it is now {} unless the environment says otherwise",
                    (*match)[1], root),
        {add_lines_before(file.statements().front(), fmt::format("{} ?= {}", (*match)[1], root))}));
  }
  return changes;
}

}  // namespace cuready::port::build
