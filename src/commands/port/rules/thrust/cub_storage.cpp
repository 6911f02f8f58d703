// CUB refuses temporary storage that is too small, and does nothing. Its needs have grown.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/declarator.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port::rules {
namespace {

/// A variable of the function's own that starts with a size, and that only this call receives. No
/// call's result or member sets it.
bool is_guessed(Token bytes, const Definition& function) {
  const Token declared = local_declaration(bytes);
  return function.body.holds(declared) && declared.next().is("=") &&
         !declared.next().next().is("0") && std::ranges::none_of(function.body, [&](Token other) {
           if (other == bytes || !other.is(bytes.text())) {
             return false;
           }
           const Token callee = other.enclosing().previous();
           const bool is_passed = other.previous().is_any({"(", ",", "&"}) &&
                                  other.next().is_any({",", ")"}) &&
                                  !callee.is_any({"cudaMalloc", "if"});
           const TokenSpan value(other, other.next().is("=") ? statement_end(other) : other);
           return is_passed || std::ranges::any_of(value, [](Token part) {
                    return (part.is_identifier() && part.next().is("(") && !part.is("sizeof")) ||
                           is_member(part);
                  });
         });
}

}  // namespace

Changes cub_storage(const RuleContext& context) {
  Changes changes;
  for (const std::string_view family :
       {"DeviceScan", "DeviceReduce", "DeviceSelect", "DevicePartition", "DeviceRadixSort",
        "DeviceRunLengthEncode", "DeviceHistogram", "DeviceSegmentedRadixSort"}) {
    for (const Token use : context.code.find(family)) {
      const Token call = use.next().is("::") ? use.next().next() : Token();
      const std::vector<TokenSpan> given = arguments(call_opener(call));
      const Definition* around = use.file().definition_at(use);
      if (around != nullptr && !around->is_macro() && given.size() > 2 && given[1].size() == 1 &&
          is_guessed(given[1].first(), *around)) {
        changes.push_back(change_at(
            call, Grade::hazard,
            fmt::format("{} does not come from CUB, whose {} may now need more, and then does "
                        "nothing; ask for the size by a first call with null storage",
                        given[1].text(), call.text())));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
