// Before CUDA 9 these two conversions needed no header, and held a half's bits in an unsigned
// short. Now they take and give `__half`, which converts to an integer by its value, so old code
// that happens to see cuda_fp16.h compiles and rounds every number to a whole one.

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/including.hpp"

namespace cuready::port::rules {
namespace {

/// As a type, and not as a variable such as `half = size / 2`.
bool names_half_type(const CodeIndex& code) {
  const auto is_type = [](Token use) {
    return use.next().is_identifier() || (use.next().is(">") && use.previous().is_any({"<", ","}));
  };
  if (code.mentions("__half") || code.mentions("Half") || code.mentions("half2")) {
    return true;
  }
  return !project_defines(code, "half") && std::ranges::any_of(code.find("half"), [&](Token use) {
    return is_type(use) || (use.next().is("*") && use.previous().is_any({"(", ",", "const"}));
  });
}

}  // namespace

Changes half_bits(const RuleContext& context) {
  const CodeIndex& code = context.code;
  Changes changes;
  if (context.target.cuda < Version{9} || code.includes("cuda_fp16.h") || names_half_type(code)) {
    return changes;
  }
  std::vector<Token> uses = uses_of(code, {"__float2half_rn", "__half2float"});
  std::erase_if(uses, [](Token use) { return !use.next().is("(") || !use.next().partner(); });
  for (const Token use : uses) {
    std::vector<Token> in_file = uses;
    std::erase_if(in_file, [&](Token other) { return &other.file() != &use.file(); });
    changes.push_back(change_at(
        use, Grade::exact, "this conversion now works on __half, and no longer on its bits",
        {add_include(in_file, "<cuda_fp16.h>"),
         use.is("__half2float") ? insert_after(use.next(), "__ushort_as_half(")
                                : insert_before(use, "__half_as_ushort("),
         replace(use.next().partner(), "))")}));
  }
  return changes;
}

}  // namespace cuready::port::rules
