#include "commands/port/syntax/statement.hpp"

#include <algorithm>
#include <utility>

namespace cuready::port {
namespace {

/// Deeper nesting is left as one simple statement.
constexpr int deepest_statement = 200;

class StatementReader {
 public:
  StatementReader(TokenSpan span, int depth)
      : at_(span.first()), stop_(span.stop()), depth_(depth) {}

  std::vector<Statement> read_all() {
    std::vector<Statement> statements;
    while (more()) {
      statements.push_back(read());
    }
    return statements;
  }

 private:
  using Kind = Statement::Kind;

  [[nodiscard]] bool more() const { return at_ && at_ < stop_; }

  Statement read() {
    const Token first = at_;
    ++depth_;
    Statement statement = more() && depth_ < deepest_statement ? read_any() : read_simple();
    --depth_;
    statement.whole = {first, std::min(at_, stop_)};
    return statement;
  }

  Statement read_any() {
    if (at_.is("{") && at_.partner()) {
      const TokenSpan inside = TokenSpan::inside(at_);
      at_ = at_.skip();
      return {.kind = Kind::block, .children = StatementReader(inside, depth_).read_all()};
    }
    if (at_.is("if")) {
      return read_branch();
    }
    if (at_.is_any({"for", "while"})) {
      return read_headed(Kind::loop);
    }
    if (at_.is("do")) {
      return read_do();
    }
    if (const Token colon = label_end()) {
      at_ = colon.next();
      return {};
    }
    if (at_.is_any({"switch", "_Pragma", "__pragma"}) || opens_macro_block()) {
      return read_headed(Kind::opaque);
    }
    return read_simple();
  }

  /// A `case` or `default` label is a statement of its own.
  [[nodiscard]] Token label_end() const {
    return at_.is_any({"case", "default"}) ? TokenSpan(at_, stop_).find_outer({":"}) : Token();
  }

  /// `FOR_EACH(i, n) { ... }`, the same before a lone statement, or `UNROLL for`.
  [[nodiscard]] bool opens_macro_block() const {
    const Token after = at_.next().is("(") ? at_.next().skip() : at_.next();
    const bool unbraced = at_.next().is("(") ? after.is_identifier() && !after.is("else")
                                             : after.is_any({"if", "for", "while", "do", "switch"});
    // In `Type{x}.call();` the braces hold a value.
    const bool opens_statements =
        after.is("{") && (after != at_.next() || TokenSpan::inside(after).has(";"));
    const bool takes_statements = at_.next().partner().previous().is(";");
    return at_.is_identifier() && !at_.is("return") && !takes_statements &&
           (opens_statements || unbraced);
  }

  TokenSpan read_head() {
    const TokenSpan head = at_.is("(") ? TokenSpan::inside(at_) : TokenSpan();
    at_ = at_.is("(") ? at_.skip() : at_;
    return head;
  }

  Statement read_headed(Kind kind) {
    at_ = at_.next().is("constexpr") ? at_.next().next() : at_.next();
    Statement statement{.kind = kind, .head = read_head()};
    statement.children.push_back(read());
    return statement;
  }

  Statement read_branch() {
    Statement statement = read_headed(Kind::branch);
    if (more() && at_.is("else")) {
      at_ = at_.next();
      statement.children.push_back(read());
    }
    return statement;
  }

  Statement read_do() {
    at_ = at_.next();
    Statement statement{.kind = Kind::loop};
    statement.children.push_back(read());
    if (at_.is("while")) {
      at_ = at_.next();
      statement.head = read_head();
      at_ = at_.is(";") ? at_.next() : at_;
    }
    return statement;
  }

  /// Stops early at a keyword, which follows a label or a macro that needs no `;`.
  Statement read_simple() {
    for (bool first = true; more(); first = false) {
      if (!first && at_.is_any({"if", "for", "while", "do", "switch"})) {
        break;
      }
      if (std::exchange(at_, at_.skip()).is(";")) {
        break;
      }
    }
    return {};
  }

  Token at_;
  Token stop_;
  int depth_;
};

}  // namespace

std::vector<const Statement*> Statement::path_to(Token token) const {
  std::vector<const Statement*> path{this};
  while (true) {
    const std::vector<Statement>& inner = path.back()->children;
    const auto found = std::ranges::partition_point(
        inner, [&](const Statement& child) { return child.whole.stop() <= token; });
    if (found == inner.end() || !found->whole.holds(token)) {
      return path;
    }
    path.push_back(&*found);
  }
}

Statement parse_block(TokenSpan body) {
  return {.kind = Statement::Kind::block,
          .whole = body,
          .children = StatementReader(body, 0).read_all()};
}

}  // namespace cuready::port
