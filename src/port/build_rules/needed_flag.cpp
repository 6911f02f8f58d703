// Flags that only a diagnostic justifies, because they would break or change other projects.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "port/build_rules/added_flags.hpp"
#include "port/build_rules/rules.hpp"
#include "port/code/code_index.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

struct Remedy {
  /// Searched for in the diagnostic with its detail.
  Regex symptom;
  AddedFlag flag;
  Grade grade = Grade::exact;
  std::string_view reason;
};

const std::vector<Remedy>& remedies() {
  static const std::vector<Remedy> known = {
      {Regex("--expt-relaxed-constexpr|calling a constexpr __host__ function"),
       {"--expt-relaxed-constexpr"},
       Grade::exact,
       "device code calls the host's constexpr functions"},
      {Regex("lambda requires --(?:expt-)?extended-lambda"),
       {"--expt-extended-lambda"},
       Grade::exact,
       "a lambda is marked __device__"},
      {Regex(R"(more than one operator[\s\S]*operand types are: .*\b(?:__)?half\b)"),
       {"-D__CUDA_NO_HALF_OPERATORS__"},
       Grade::review,
       "the project's half operators collide with the toolkit's, and are assumed to be all it "
       "needs"},
      {Regex(R"(more than one operator[\s\S]*operand types are: .*\b(?:__)?half2\b)"),
       {"-D__CUDA_NO_HALF2_OPERATORS__"},
       Grade::review,
       "the project's half2 operators collide with the toolkit's, and are assumed to be all it "
       "needs"},
      {Regex("static-global-template-stub"),
       {.text = "-static-global-template-stub=false", .needs_cuda_13 = true},
       Grade::exact,
       "a template kernel is launched from another file than the one that instantiates it"},
      {Regex(R"(\(\.bss[^)]*\): multiple definition of '\w+')"),
       {.text = "-fcommon", .tool = Tool::host_compiler},
       Grade::exact,
       "C files share a variable that a header defines, which GCC allowed before version 10"},
  };
  return known;
}

/// The linker's only word on a template kernel without a host stub is that it is undefined.
bool misses_template_kernel(const Diagnostic& diagnostic, const Context& context) {
  static const Regex undefined(R"(undefined reference to 'void (?:\w+::)*(\w+)<)");
  const auto match = undefined.search(diagnostic.message);
  if (!match || context.target.cuda < Version{13}) {
    return false;
  }
  return std::ranges::any_of(
      context.code.definitions((*match)[1]),
      [](const Definition* definition) { return definition->name.file().mentions("__global__"); });
}

std::optional<Change> apply_remedy(const Remedy& remedy, const Diagnostic& diagnostic,
                                   std::string_view source, const Context& context) {
  const std::vector<Edit> edits = add_flag(context.build, remedy.flag, source);
  if (edits.empty() && is_flag_given(context.build, remedy.flag, source)) {
    return std::nullopt;
  }
  if (edits.empty()) {
    return Change{
        .grade = Grade::manual,
        .path = diagnostic.path,
        .message = fmt::format("add {} to the build command: {}", remedy.flag.text, remedy.reason)};
  }
  return Change{.grade = remedy.grade,
                .path = edits.front().path,
                .offset = edits.front().begin,
                .message = fmt::format("added {}: {}", remedy.flag.text, remedy.reason),
                .edits = edits};
}

}  // namespace

Changes needed_flag(const Context& context) {
  Changes changes;
  for (const Remedy& remedy : remedies()) {
    std::set<std::string_view> sources;
    for (const Diagnostic& diagnostic : context.diagnostics) {
      const bool fits = remedy.symptom.search(diagnostic.message + '\n' + diagnostic.detail) ||
                        (remedy.flag.needs_cuda_13 && misses_template_kernel(diagnostic, context));
      const std::string_view source =
          context.tree.find(diagnostic.path) != nullptr ? std::string_view(diagnostic.path) : "";
      if (!fits || !sources.insert(source).second) {
        continue;
      }
      if (auto change = apply_remedy(remedy, diagnostic, source, context)) {
        changes.push_back(std::move(*change));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::build
