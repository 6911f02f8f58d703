#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"

namespace cuready::port::rules {
namespace {

bool has_number(TokenSpan tokens, std::int64_t value) {
  return std::ranges::any_of(tokens, [&](Token token) {
    return token.kind() == TokenKind::number && integer_literal(token.text()) == value;
  });
}

/// Kepler's 192 cores beside Fermi's 48, or Fermi's beside Tesla's 8, in a choice by version.
bool is_core_table(const Definition& function) {
  return function.whole.has("major") && has_number(function.body, 48) &&
         (has_number(function.body, 192) ||
          (has_number(function.body, 32) && has_number(function.body, 8)));
}

bool covers(const Definition& function, const Arch& arch) {
  const bool by_major = std::ranges::any_of(function.body, [&](Token token) {
    return token.previous().is_any({"case", "=="}) &&
           integer_literal(token.text()) == arch.major_part();
  });
  return by_major || has_number(function.body, arch.major_part() * 16 + arch.minor_part());
}

}  // namespace

Changes core_table(const RuleContext& context) {
  Changes changes;
  for (const CodeFile* file : context.code.files()) {
    if (!file->mentions("major")) {
      continue;
    }
    for (const Definition& function : file->definitions()) {
      const auto missing = [&](const Arch& arch) { return !covers(function, arch); };
      const auto& archs = context.target.archs;
      if (is_core_table(function) && std::ranges::any_of(archs, missing)) {
        changes.push_back(change_at(
            function.name, Grade::hazard,
            fmt::format(
                "this table of cores per multiprocessor has no row for {}, so whatever is "
                "computed from it may be wrong; sm_70, sm_75 and sm_80 have 64, and later ones 128",
                std::ranges::find_if(archs, missing)->sm())));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
