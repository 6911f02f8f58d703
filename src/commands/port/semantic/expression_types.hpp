#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "commands/port/semantic/code_index.hpp"

namespace cuready::port {

/// Follows expressions to the declarations that give their types. A pointer, an array or a
/// container stands for what it holds.
class ExpressionTypes {
 public:
  explicit ExpressionTypes(const CodeIndex& code) : code_(code) {}

  /// The type in each declaration that the expression may refer to; none if they do not show.
  [[nodiscard]] std::vector<TokenSpan> of(TokenSpan expression) const {
    return follow(expression, 0);
  }
  /// The name's token in each declaration of it in the tree.
  [[nodiscard]] const std::vector<Token>& declarations(std::string_view name) const;

 private:
  using Types = std::vector<TokenSpan>;

  [[nodiscard]] Types follow(TokenSpan expression, int depth) const;
  [[nodiscard]] Types follow_name(Token name, int depth) const;
  [[nodiscard]] Types follow_member(TokenSpan expression, int depth) const;
  [[nodiscard]] Types types_at(const std::vector<Token>& names, int depth) const;
  [[nodiscard]] std::vector<Token> visible_declarations(Token use) const;

  const CodeIndex& code_;
  mutable std::map<std::string_view, std::vector<Token>> declarations_;
};

/// What each call of a macro gives for one of its parameters.
std::vector<TokenSpan> macro_arguments(const CodeIndex& code, const Definition& macro,
                                       std::string_view parameter);

}  // namespace cuready::port
