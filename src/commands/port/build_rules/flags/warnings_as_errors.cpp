// -Werror turns what a newer compiler or toolkit header warns of into a failure.

#include <fmt/format.h>

#include <set>

#include "commands/port/build_rules/rules.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

/// A call to an undeclared function is an error for good reason, and a source rule's business.
std::set<std::string> promoted_warnings(std::span<const Diagnostic> diagnostics) {
  std::set<std::string> warnings;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.kind == kinds::promoted_warning) {
      warnings.insert(diagnostic.name);
    }
  }
  return warnings;
}

std::optional<Edit> demote(const BuildStatement& statement, const Word& word,
                           const std::string& flag) {
  static const Regex werror(R"((?:^|[,="'])(-Werror)(?=$|[,"']))");
  static const Regex nvcc_kind(R"(cross-execution.*|all-warnings|reorder|deprecated-decl.*)");
  const auto match = werror.search(word.text);
  if (!match || (&word != &statement.words.back() && nvcc_kind.match(std::next(&word)->text))) {
    return std::nullopt;
  }
  const std::string_view before = &word == statement.words.data() ? "" : std::prev(&word)->text;
  if (word.text != "-Werror" || before == "-Xcompiler" || before == "--compiler-options") {
    return insert_after(*statement.file, (*match)[1], ',' + flag);
  }
  return add_words_after(statement, word, std::vector{flag});
}

}  // namespace

Changes warnings_as_errors(const RuleContext& context) {
  Changes changes;
  for (const std::string& warning : promoted_warnings(context.diagnostics)) {
    const std::string flag = "-Wno-error=" + warning;
    for (const BuildStatement* statement : context.build.active()) {
      if (!contains(statement->text, "-Werror") || contains(statement->text, flag)) {
        continue;
      }
      for (const Word& word : statement->words) {
        if (const auto edit = demote(*statement, word, flag)) {
          changes.push_back(change_at(
              *statement->file, word.text, Grade::review,
              fmt::format("-W{} no longer stops the build, assuming that what it finds is harmless",
                          warning),
              {*edit}));
        }
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::build
