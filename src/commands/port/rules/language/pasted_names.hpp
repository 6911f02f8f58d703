#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "commands/port/semantic/code_index.hpp"
#include "commands/port/shim/supply.hpp"

namespace cuready::port::rules {

/// One of the toolkit's names that a macro puts together, such as `CALL(ThreadExit())` after
/// `#define CALL(what) cuda##what`, or `PRODUCT(D)` after `#define PRODUCT(t) cusparse##t##csrmv`.
struct PastedName {
  std::string name;
  /// The first token of the macro's last argument that takes part.
  Token argument;
  const Definition* macro = nullptr;
  /// The tokens of the macro that are pasted together.
  TokenSpan chain{};

  /// Whether the argument is the name's end, so that the call's own arguments follow it.
  [[nodiscard]] bool ends_in_argument() const { return name.ends_with(argument.text()); }
  [[nodiscard]] std::string_view prefix() const {
    return std::string_view(name).substr(0, name.size() - argument.text().size());
  }
};

/// Those whose first part is one of `starts`.
std::vector<PastedName> pasted_names(const CodeIndex& code,
                                     std::initializer_list<std::string_view> starts);
/// Those of the runtime, the driver and the libraries.
std::vector<PastedName> pasted_names(const CodeIndex& code);

/// The toolkit_uses() of a function, and the arguments that a macro completes to its name.
std::vector<Token> calls_of(const CodeIndex& code, std::span<const PastedName> pasted,
                            std::string_view name);

/// Where a tree uses a shim's names, spelt out or pasted.
struct ShimUses {
  std::vector<Token> tokens;
  NameSet names;
};

ShimUses shim_uses(const RuleContext& context, const Shim& shim);

}  // namespace cuready::port::rules
