// A host compiler that is named by its version or path, and is not installed.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/build_rules/places.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

std::string installed_compiler(const CompilerMention& mention, const BuildStatement& statement,
                               const PortTarget& target) {
  const bool is_for_nvcc = mention.program.empty() || contains(statement.text, "ccbin") ||
                           contains(statement.text, "bindir") ||
                           contains(statement.variable, "HOST");
  if (target.host_compiler && (is_for_nvcc || mention.program.ends_with("++"))) {
    return *target.host_compiler;
  }
  // A build may need the full path, as the target of a link for example.
  const std::string folder = mention.text.starts_with("/usr/bin/") ? "/usr/bin/" : "";
  return folder + (mention.program.empty() || mention.program.ends_with("++") ? "g++" : "gcc");
}

/// Its version may be a variable. One that the tree does not set is the user's to give.
bool is_compiler_absent(const CompilerMention& mention, const BuildFile& file,
                        const RuleContext& context) {
  return std::ranges::all_of(context.build.expand(file, mention.text), [&](const auto& name) {
    return !contains(name, "$") && contains(name, mention.program) &&
           context.target.absent.contains(name);
  });
}

/// A choice for macOS is absent from every other machine.
bool is_for_another_system(const CompilerMention& mention, const BuildStatement& statement) {
  return mention.program.starts_with("clang") &&
         (statement.depth > 0 || statement.file->language() == SourceKind::setup_py);
}

/// Intel's classic compilers, which it no longer ships. A tree often has them beside GCC for those
/// who choose so, and only a build that fails to start one shows that they are its default.
void replace_intel_compilers(const RuleContext& context, Changes& changes) {
  static const Regex name(R"((?:-ccbin=|--compiler-bindir=)?(icc|icpc))");
  const auto says_absent = [](const Diagnostic& error) {
    return error.kind == kinds::missing_command && (error.name == "icc" || error.name == "icpc");
  };
  if (std::ranges::none_of(context.diagnostics, says_absent)) {
    return;
  }
  for (const BuildStatement* statement : context.build.active()) {
    for (const Word& word : statement->depth == 0 ? statement->words : std::vector<Word>()) {
      if (const auto match = name.match(word.text)) {
        const bool is_for_cxx = (*match)[1] == "icpc" || contains(statement->text, "ccbin") ||
                                contains(statement->text, "bindir") ||
                                contains(statement->variable, "XX");
        const std::string installed =
            is_for_cxx ? context.target.host_compiler.value_or("g++") : "gcc";
        changes.push_back(change_at(
            *statement->file, (*match)[1], Grade::review,
            fmt::format("{} is not installed; now {}, assuming that it takes the same options",
                        (*match)[1], installed),
            {replace(*statement->file, (*match)[1], installed)}));
      }
    }
  }
}

}  // namespace

Changes host_compiler(const RuleContext& context) {
  Changes changes;
  replace_intel_compilers(context, changes);
  for (const BuildStatement* statement : context.build.active()) {
    const BuildFile& file = *statement->file;
    for (const Word& word : statement->words) {
      const auto mention = compiler_in(*statement, word);
      if (!mention || !is_compiler_absent(*mention, file, context) ||
          is_for_another_system(*mention, *statement) || is_tested_for(file, mention->text)) {
        continue;
      }
      const std::string installed = installed_compiler(*mention, *statement, context.target);
      changes.push_back(change_at(
          file, mention->text, Grade::review,
          fmt::format("{} is not installed; now {}, assuming that it was chosen only to suit the "
                      "old toolkit",
                      mention->text, installed),
          {replace(file, mention->text, installed)}));
    }
  }
  return changes;
}

}  // namespace cuready::port::build
