// Removed calls that asked for what now always holds.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port::rules {
namespace {

struct NeedlessCall {
  std::string_view name;
  /// The first major release without it.
  int since = 0;
  std::string_view success;
  std::string_view reason;
};

constexpr std::string_view has_doubles = "it did nothing on a GPU with double precision";
constexpr auto needless_calls = std::to_array<NeedlessCall>({
    {"cufftSetCompatibilityMode", 10, "CUFFT_SUCCESS", "every plan now has FFTW's padding"},
    {"cudaSetDoubleForDevice", 13, "cudaSuccess", has_doubles},
    {"cudaSetDoubleForHost", 13, "cudaSuccess", has_doubles},
});

/// Whether a real transform's input and output end in the same name, as in `(cufftReal*)data,
/// data`.
bool transforms_reals_in_place(const CodeIndex& code) {
  const NameSet transforms = {"cufftExecR2C", "cufftExecC2R", "cufftExecD2Z", "cufftExecZ2D"};
  const auto last_name = [](TokenSpan argument) {
    std::string_view name;
    for (const Token token : argument) {
      name = token.is_identifier() ? token.text() : name;
    }
    return name;
  };
  return std::ranges::any_of(uses_of(code, transforms), [&](Token call) {
    const std::vector<TokenSpan> given = arguments(call_opener(call));
    return given.size() != 3 || last_name(given[1]) == last_name(given[2]);
  });
}

Edit drop(Token call, std::string_view success) {
  const Token stop = call.next().skip();
  const bool stands_alone = call.previous().is_any({";", "{", "}"}) && stop.is(";") &&
                            call.enclosing().is("{") && !call.in_directive();
  return stands_alone ? erase({call, stop.next()}) : replace({call, stop}, std::string(success));
}

Change port_call(Token call, const NeedlessCall& needless, const CodeIndex& code) {
  const std::string summary = fmt::format("{} is gone: {}", needless.name, needless.reason);
  const std::vector<TokenSpan> given = arguments(call_opener(call));
  if (given.empty()) {
    return change_at(call, Grade::manual, summary + "; drop its calls");
  }
  if (given.size() == 1 ||
      given.back().find({"CUFFT_COMPATIBILITY_FFTW_PADDING", "CUFFT_COMPATIBILITY_FFTW_ALL",
                         "CUFFT_COMPATIBILITY_DEFAULT"})) {
    return change_at(call, Grade::exact, summary, {drop(call, needless.success)});
  }
  if (transforms_reals_in_place(code)) {
    return change_at(call, Grade::manual,
                     summary +
                         ", which moves the rows of a real transform in place; give the layout "
                         "to cufftPlanMany, and drop the call");
  }
  return change_at(call, Grade::review,
                   summary + "; assumes that no real transform writes over its input",
                   {drop(call, needless.success)});
}

}  // namespace

Changes needless_call(const RuleContext& context) {
  Changes changes;
  for (const NeedlessCall& needless : needless_calls) {
    if (context.target.cuda >= Version{needless.since}) {
      for (const Token call : toolkit_uses(context.code, needless.name)) {
        changes.push_back(port_call(call, needless, context.code));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
