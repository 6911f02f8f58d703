#include <fmt/format.h>

#include <array>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port::rules {
namespace {

struct RemovedStatus {
  std::string_view name;
  int value;
};

/// Gone from the cuFFT of CUDA 13.0, whose CUFFT_VERSION is 12000.
constexpr auto removed_statuses = std::to_array<RemovedStatus>({
    {"CUFFT_INCOMPLETE_PARAMETER_LIST", 0xA},
    {"CUFFT_PARSE_ERROR", 0xC},
    {"CUFFT_LICENSE_ERROR", 0xF},
});

bool leaves_switch(Token last) {
  return last.is(";") && TokenSpan(statement_start(last), last).find({"return", "break"});
}

/// The label and its statements; the label alone if control falls into them or out of them.
TokenSpan case_arm(Token keyword) {
  const Token body = keyword.next().next().next();
  Token stop = body;
  while (stop && !stop.is_any({"case", "default", "}"})) {
    stop = stop.skip();
  }
  const TokenSpan arm(keyword, stop);
  const bool apart = keyword.previous().is("{") || leaves_switch(keyword.previous());
  return apart && leaves_switch(arm.last()) && !arm.crosses_branches() ? arm
                                                                       : TokenSpan(keyword, body);
}

}  // namespace

Changes removed_status(const RuleContext& context) {
  Changes changes;
  if (context.target.cuda < Version{13}) {
    return changes;
  }
  for (const auto& [name, value] : removed_statuses) {
    for (const Token use : toolkit_uses(context.code, name)) {
      const bool labels = use.previous().is("case") && !use.in_directive();
      std::vector<Edit> edits{replace(use, fmt::format("((cufftResult){:#x})", value))};
      if (labels) {
        edits = guard(case_arm(use.previous()), "CUFFT_VERSION < 12000");
      }
      changes.push_back(
          change_at(use, Grade::exact, fmt::format("the cuFFT of CUDA 13 has no {}", name), edits));
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
