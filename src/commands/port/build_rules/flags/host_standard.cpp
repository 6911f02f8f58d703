// A standard that nvcc only passes on to the host compiler. nvcc now assumes C++17, and the
// system's headers fail if the two of them read them by different standards.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/build_rules/flags/added_flags.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "project/build_files/tools.hpp"
#include "project/standards.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

constexpr int first_standard = 3;

struct NamedStandard {
  const BuildStatement* statement = nullptr;
  /// Empty for `-ansi`.
  std::string_view digits;
  int number = first_standard;
};

bool shows_two_standards(const Diagnostic& diagnostic) {
  return (contains(diagnostic.path, "/include/c++/") || contains(diagnostic.path, "/crt/")) &&
         diagnostic.kind == kinds::mixed_standards;
}

/// Those that are not for the host compiler's own commands alone.
std::vector<NamedStandard> standards_near_nvcc(const BuildIndex& index) {
  const auto for_nvcc = statements_feeding(index, Tool::nvcc);
  const auto for_host = statements_feeding(index, Tool::host_compiler);
  std::vector<NamedStandard> named;
  for (const BuildStatement* statement : index.active()) {
    if (for_host.contains(statement) && !for_nvcc.contains(statement)) {
      continue;
    }
    for (const Word& word : statement->words) {
      if (const std::string_view digits = standard_in(*statement, word); !digits.empty()) {
        named.push_back(
            {statement, digits, std::max(project::standard_number(digits), first_standard)});
      } else if (word.text.ends_with("-ansi")) {
        named.push_back({.statement = statement});
      }
    }
  }
  return named;
}

bool is_read_by_nvcc(const NamedStandard& named, const BuildIndex& index) {
  static const Regex own_flags("nvcc|cuda|^cu|^nv", Regex::Case::ignored);
  static const Regex passed_on(
      R"((?:-Xcompiler|--compiler-options)[= ;]\s*(?:\\?["'][^"']*|[^\s;"']*)\z)");
  const BuildStatement& statement = *named.statement;
  return !named.digits.empty() &&
         (own_flags.search(statement.variable) ||
          program_word(index, statement, Tool::nvcc) != nullptr) &&
         !passed_on.search(statement.file->between(statement.text.substr(0, 0), named.digits));
}

}  // namespace

Changes host_standard(const RuleContext& context) {
  if (std::ranges::none_of(context.diagnostics, shows_two_standards)) {
    return {};
  }
  const std::vector<NamedStandard> named = standards_near_nvcc(context.build);
  if (named.empty()) {
    return {};
  }
  const int newest = std::ranges::max(named, {}, &NamedStandard::number).number;
  std::vector<Edit> edits;
  for (const auto& [statement, digits, number] : named) {
    if (number < newest && !digits.empty()) {
      edits.push_back(replace(*statement->file, digits, std::to_string(newest)));
    }
  }
  const auto tells_nvcc = [&](const auto& each) { return is_read_by_nvcc(each, context.build); };
  if (edits.empty() && std::ranges::none_of(named, tells_nvcc)) {
    edits = add_flag(context.build, {fmt::format("--std c++{:02}", newest)}, "");
  }
  if (edits.empty()) {
    return {};
  }
  return {
      {.grade = Grade::exact,
       .path = edits.front().path,
       .offset = edits.front().begin,
       .message = fmt::format(
           "nvcc and the host compiler must agree on the standard; both now take C++{:02}", newest),
       .edits = edits}};
}

}  // namespace cuready::port::build
