#include "commands/port/syntax/condition.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>

namespace cuready::port {
namespace {

/// Bounds the parser's recursion; no real guard comes near it.
constexpr std::size_t longest_condition = 500;
/// Operands beyond this are unknown, so that no arithmetic overflows.
constexpr std::int64_t largest_operand = std::int64_t{1} << 31;

using Number = std::int64_t;

struct Operator {
  std::string_view text;
  int precedence;
  MaybeNumber (*apply)(Number, Number);
};

MaybeNumber truth(bool value) {
  return value ? 1 : 0;
}
bool is_shift(Number count) {
  return count >= 0 && count < 31;
}

constexpr auto operators = std::to_array<Operator>({
    {"||", 1, [](Number a, Number b) { return truth(a != 0 || b != 0); }},
    {"&&", 2, [](Number a, Number b) { return truth(a != 0 && b != 0); }},
    {"==", 3, [](Number a, Number b) { return truth(a == b); }},
    {"!=", 3, [](Number a, Number b) { return truth(a != b); }},
    {"<", 4, [](Number a, Number b) { return truth(a < b); }},
    {"<=", 4, [](Number a, Number b) { return truth(a <= b); }},
    {">", 4, [](Number a, Number b) { return truth(a > b); }},
    {">=", 4, [](Number a, Number b) { return truth(a >= b); }},
    {"<<", 5, [](Number a, Number b) { return is_shift(b) ? MaybeNumber(a << b) : std::nullopt; }},
    {">>", 5, [](Number a, Number b) { return is_shift(b) ? MaybeNumber(a >> b) : std::nullopt; }},
    {"+", 6, [](Number a, Number b) { return MaybeNumber(a + b); }},
    {"-", 6, [](Number a, Number b) { return MaybeNumber(a - b); }},
    {"*", 7, [](Number a, Number b) { return MaybeNumber(a * b); }},
    {"/", 7, [](Number a, Number b) { return b != 0 ? MaybeNumber(a / b) : std::nullopt; }},
    {"%", 7, [](Number a, Number b) { return b != 0 ? MaybeNumber(a % b) : std::nullopt; }},
});

bool is_usable(MaybeNumber value) {
  return value && *value <= largest_operand && *value >= -largest_operand;
}

MaybeNumber combine(const Operator& operation, MaybeNumber left, MaybeNumber right) {
  if (operation.text == "&&" && (left == 0 || right == 0)) {
    return 0;
  }
  if (operation.text == "||" && (left.value_or(0) != 0 || right.value_or(0) != 0)) {
    return 1;
  }
  return is_usable(left) && is_usable(right) ? operation.apply(*left, *right) : std::nullopt;
}

class ConditionParser {
 public:
  ConditionParser(std::span<const std::string_view> tokens, const KnownMacros& macros)
      : tokens_(tokens), macros_(macros) {}

  MaybeNumber run() {
    const MaybeNumber value = binary(1);
    return tokens_.empty() && well_formed_ ? value : std::nullopt;
  }

 private:
  std::string_view take() {
    if (tokens_.empty()) {
      well_formed_ = false;
      return {};
    }
    const std::string_view token = tokens_.front();
    tokens_ = tokens_.subspan(1);
    return token;
  }

  bool accept(std::string_view text) {
    return !tokens_.empty() && tokens_.front() == text && !take().empty();
  }

  void expect(std::string_view text) { well_formed_ = accept(text) && well_formed_; }

  MaybeNumber binary(int precedence) {
    MaybeNumber left = unary();
    while (!tokens_.empty()) {
      const auto* operation = std::ranges::find(operators, tokens_.front(), &Operator::text);
      if (operation == operators.end() || operation->precedence < precedence) {
        break;
      }
      take();
      left = combine(*operation, left, binary(operation->precedence + 1));
    }
    return left;
  }

  MaybeNumber unary() {
    if (accept("!")) {
      const MaybeNumber value = unary();
      return value ? truth(*value == 0) : std::nullopt;
    }
    if (accept("-")) {
      const MaybeNumber value = unary();
      return value ? MaybeNumber(-*value) : std::nullopt;
    }
    if (accept("(")) {
      const MaybeNumber value = binary(1);
      expect(")");
      return value;
    }
    return accept("defined") ? definedness() : operand();
  }

  MaybeNumber definedness() {
    const bool parenthesised = accept("(");
    const auto macro = macros_.find(take());
    if (parenthesised) {
      expect(")");
    }
    return macro == macros_.end() ? std::nullopt : truth(macro->second.has_value());
  }

  MaybeNumber operand() {
    const std::string_view token = take();
    const auto macro = macros_.find(token);
    return macro == macros_.end() ? integer_literal(token) : macro->second.value_or(0);
  }

  std::span<const std::string_view> tokens_;
  const KnownMacros& macros_;
  bool well_formed_ = true;
};

}  // namespace

MaybeNumber integer_literal(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("uUlL") + 1);
  int base = text.starts_with('0') ? 8 : 10;
  if (text.starts_with("0x") || text.starts_with("0X")) {
    base = 16;
    text.remove_prefix(2);
  }
  Number value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return error == std::errc() && end == text.data() + text.size() ? MaybeNumber(value)
                                                                  : std::nullopt;
}

MaybeNumber evaluate_condition(std::span<const std::string_view> tokens,
                               const KnownMacros& macros) {
  return tokens.size() > longest_condition ? std::nullopt : ConditionParser(tokens, macros).run();
}

}  // namespace cuready::port
