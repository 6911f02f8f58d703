// Options that nvcc no longer takes.

#include <fmt/format.h>

#include <algorithm>

#include "port/build_rules/rules.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

struct GoneOption {
  /// The option, with its value after `=` or one space.
  Regex spelling;
  /// Part of nvcc's complaint, without which nothing is changed: other tools take some of these.
  std::string_view complaint;
  std::string_view consequence;
};

const std::vector<GoneOption>& gone_options() {
  static const std::vector<GoneOption> options = {
      {Regex("(?:-Xptxas|--ptxas-options)[= ]-abi=no"), "option -abi", "kernels now use the ABI"},
      {Regex(R"((?:-Xopencc|--opencc-options)[= ]\S+)"), "opencc", "that compiler is gone"},
      {Regex("-open64|-nvvm"), "Unknown option '-", "there is only one device compiler"},
      {Regex(R"(--host-compilation[= ]\S+)"), "host-compilation", "host code is always C++"},
      {Regex("-m32|--machine[= ]32"), "'-m32'", "the program is now 64-bit, and must allow for it"},
  };
  return options;
}

bool is_complained_of(const GoneOption& option, std::span<const Diagnostic> diagnostics) {
  return std::ranges::any_of(diagnostics, [&](const Diagnostic& diagnostic) {
    return contains(diagnostic.message, option.complaint);
  });
}

void remove_option(const Statement& statement, const GoneOption& option, Changes& changes) {
  for (const Word& word : statement.words) {
    const Word* last = &word;
    std::string text(word.text);
    if (!option.spelling.match(text) && last != &statement.words.back()) {
      ++last;
      text.append(" ").append(last->text);
    }
    if (word.text.starts_with('-') && option.spelling.match(text)) {
      changes.push_back(
          change_at(*statement.file, word.text, Grade::review,
                    fmt::format("nvcc no longer takes {}: {}", text, option.consequence),
                    remove_words(*statement.file, std::vector{WordRun{&word, last}})));
    }
  }
}

}  // namespace

Changes removed_option(const Context& context) {
  Changes changes;
  for (const GoneOption& option : gone_options()) {
    if (is_complained_of(option, context.diagnostics)) {
      for (const Statement* statement : context.build.active()) {
        remove_option(*statement, option, changes);
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::build
