#include <algorithm>
#include <array>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/including.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

constexpr auto removed_features =
    std::to_array<std::string_view>({"__shfl", "__ballot", "__any", "__all", "shfl.", "vote.",
                                     "texture<", "texture <", "cudaThread"});

bool mentions_removed_feature(std::string_view text) {
  return std::ranges::any_of(removed_features,
                             [&](auto feature) { return contains(text, feature); });
}

/// ptxas quotes the instructions as `shfl` and `vote`.
bool is_about_removed_feature(const Diagnostic& diagnostic) {
  return std::ranges::any_of(diagnostic.quoted, [](const std::string& name) {
    return name == "shfl" || name == "vote" || mentions_removed_feature(name);
  });
}

/// nvcc does not include cuda.h by itself, and without it `#if CUDA_VERSION >= 9000` is false.
void define_cuda_version(const RuleContext& context, Changes& changes) {
  const bool surely_missing = !context.code.includes("cuda.h") ||
                              std::ranges::any_of(context.diagnostics, is_about_removed_feature);
  for (const CodeFile* file : context.code.files()) {
    std::vector<Token> tests = file->find("CUDA_VERSION");
    std::erase_if(tests, [](Token use) { return !is_in_guard(use); });
    if (surely_missing && !tests.empty() && mentions_removed_feature(file->bytes()) &&
        std::ranges::count(file->includes(), "cuda.h", &Include::name) == 0) {
      changes.push_back(change_at(tests.front(), Grade::review,
                                  "CUDA_VERSION is defined by <cuda.h>, and without it this guard "
                                  "picks its oldest code; assumes that the newer code is right",
                                  {add_include(tests, "<cuda.h>")}));
    }
  }
}

void replace_compiler_version(const CodeIndex& code, Changes& changes) {
  for (const Token use : code.find("__CUDACC_VER__")) {
    const Token before = use.previous().is("(") ? use.previous().previous() : use.previous();
    if (!before.is_any({"defined", "ifdef", "ifndef", "define", "undef"})) {
      changes.push_back(
          change_at(use, Grade::exact, "since CUDA 9, __CUDACC_VER__ is no number",
                    {replace(use, "(__CUDACC_VER_MAJOR__ * 10000 + __CUDACC_VER_MINOR__ * 100)")}));
    }
  }
}

}  // namespace

Changes version_guard(const RuleContext& context) {
  Changes changes;
  if (context.target.cuda >= Version{9} && context.code.definitions("CUDA_VERSION").empty()) {
    define_cuda_version(context, changes);
    replace_compiler_version(context.code, changes);
  }
  return changes;
}

}  // namespace cuready::port::rules
