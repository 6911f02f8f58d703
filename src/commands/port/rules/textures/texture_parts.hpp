#pragma once

#include <vector>

#include "commands/port/engine/change.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/shim/shim.hpp"

/// The steps of the texture-reference rule.
namespace cuready::port::rules {

/// A declaration whose type is `texture<...>`, `surface<...>`, or an alias of one.
struct ReferenceDeclaration {
  /// With its qualifier and template arguments.
  TokenSpan type;
  std::vector<Token> names;
};

struct References {
  /// The `texture` or `surface` of each type that is spelt out.
  std::vector<Token> spellings;
  std::vector<ReferenceDeclaration> declarations;
};

References find_references(const CodeIndex& code);

/// A declared name, with whatever a macro pastes onto it.
TokenSpan whole_name(Token first);

/// Redirects each `name.filterMode` and the like to the record that the shim keeps on the host.
/// `users` are the tokens whose files get the shim.
Changes move_texture_settings(const CodeIndex& code, const NameSet& names,
                              const std::vector<Token>& users);

/// The redirected settings in files that get the shim neither from `users` nor by an include.
std::vector<Token> settings_without_shim(const CodeIndex& code, const std::vector<Token>& users);

}  // namespace cuready::port::rules
