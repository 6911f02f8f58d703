#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// The functions and macros that ask for the last error, themselves or through one other.
NameSet error_checkers(const CodeIndex& code) {
  NameSet checkers{"cudaGetLastError", "cudaPeekAtLastError", "getLastCudaError",
                   "cutilCheckMsg",    "CUT_CHECK_ERROR",     "C10_CUDA_KERNEL_LAUNCH_CHECK"};
  for (int level = 0; level < 2; ++level) {
    for (const std::string_view checker : NameSet(checkers)) {
      for (const Token use : code.find(checker)) {
        const Definition* around = use.file().definition_at(use);
        if (around != nullptr && !around->name.is("main") && !around->body.has("<<<")) {
          checkers.insert(around->name.text());
        }
      }
    }
  }
  return checkers;
}

}  // namespace

Changes unchecked_launch(const RuleContext& context) {
  const NameSet checkers = error_checkers(context.code);
  Changes changes;
  for (const CodeFile* file : context.code.files()) {
    const Token launch = contains(file->bytes(), "<<<") ? file->code().find({"<<<"}) : Token();
    const auto checks = [&](std::string_view name) { return checkers.contains(name); };
    if (launch && !launch.previous().is("operator") &&
        std::ranges::none_of(file->identifiers(), checks)) {
      changes.push_back(change_at(launch, Grade::hazard,
                                  "this file launches kernels and never calls cudaGetLastError(), "
                                  "so a launch that fails goes unnoticed"));
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
