// Tests of the toolkit's version that rely on how it was once spelt.

#include <algorithm>

#include "commands/port/build_rules/rules.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

/// As text, "13.0" comes before "9.0".
void compare_as_versions(const BuildStatement& condition, Changes& changes) {
  static const Regex comparison(
      R"(\b(?:CUDA_VERSION\w*|CMAKE_CUDA_COMPILER_VERSION|CUDAToolkit_VERSION\w*)\}?"?\s+)"
      R"((STR)(?:LESS|GREATER)\b)");
  for (const Match& match : comparison.search_all(condition.text)) {
    changes.push_back(
        change_at(*condition.file, match[1], Grade::exact,
                  "as text, a version from 10 on comes before 9; compared as a version",
                  {replace(*condition.file, match[1], "VERSION_")}));
  }
}

/// `nvcc --version | grep -o 'release [0-9]\.[0-9]'`
void widen_patterns(const BuildStatement& statement, Changes& changes) {
  static const Regex one_digit(
      R"((?:(?:release|V) ?\\*\(?|["'/]\\*\(?)(\[[01]-9\]|\[\[:digit:\]\]|\\+d))"
      R"((?=\\*\)?(?:\\*\.|\[\.\])(?![*+])))");
  for (const Match& match : one_digit.search_all(statement.text)) {
    changes.push_back(
        change_at(*statement.file, match[1], Grade::exact,
                  "the toolkit's version now starts with two digits; widened the pattern",
                  {insert_after(*statement.file, match[1], "[0-9]*")}));
  }
}

/// `CUDA_VERSION = $(shell ls .../libcudart.so.* | ...)`, whose names were once `libcudart.so.8.0`.
void ask_nvcc_for_version(const BuildStatement& setting, const RuleContext& context,
                          Changes& changes) {
  static const Regex listing(
      R"(\A\w*VERSION\s*[:?]?=\s*\$\(shell\s+(ls\s.*libcudart\.so\..*)\)\z)");
  const BuildFile& file = *setting.file;
  const auto match = listing.search(setting.text);
  if (!match || context.target.cuda < Version{12} || context.diagnostics.empty()) {
    return;
  }
  const std::string nvcc = context.build.settings(file, "NVCC").empty() ? "nvcc" : "$(NVCC)";
  changes.push_back(
      change_at(file, (*match)[1], Grade::review,
                "the runtime's file name may now have one number only; assumes that nvcc's "
                "MAJOR.MINOR is meant",
                {replace(file, (*match)[1],
                         nvcc + R"( --version | sed -n 's/.*release \([0-9.]*\).*/\1/p')")}));
}

bool reads_nvcc_version(const BuildStatement& statement) {
  static const Regex query(R"(nvcc\S* +(?:--version|-V)\b|release.*nvcc)", Regex::Case::ignored);
  return query.search(statement.text).has_value();
}

}  // namespace

Changes version_test(const RuleContext& context) {
  Changes changes;
  if (context.target.cuda < Version{10}) {
    return changes;
  }
  for (const BuildFile& file : context.build.files()) {
    for (const BuildStatement& statement : file.statements()) {
      if (file.language() == SourceKind::cmake && statement.role == StatementRole::condition) {
        compare_as_versions(statement, changes);
      } else if (statement.is_active() && contains(statement.text, "[") &&
                 reads_nvcc_version(statement)) {
        widen_patterns(statement, changes);
      } else if (file.language() == SourceKind::make && contains(statement.text, "libcudart.so.")) {
        ask_nvcc_for_version(statement, context, changes);
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::build
