#include "port/warp/warp_mask.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "port/code/code_file.hpp"
#include "port/code/edits.hpp"
#include "port/code/syntax.hpp"
#include "util/text.hpp"

namespace cuready::port {
namespace {

constexpr std::string_view mask_variable = "lanes_in_";

/// Whether evaluating it twice gives the same answer: it reads no memory and calls nothing.
bool is_repeatable(Span condition) {
  return std::ranges::none_of(condition, [](Token token) {
    const Token before = token.previous();
    const bool after_operand = before.is_identifier() || before.kind() == TokenKind::number;
    return is_assignment(token) || token.is_any({"[", "->", "++", "--"}) ||
           (token.is("*") && !after_operand && !before.is(")")) ||
           (token.is_identifier() && call_opener(token));
  });
}

/// Empty unless it is a plain expression.
Span condition_of(const Statement& statement) {
  const std::vector<Span> clauses = statement.head.split(";");
  const bool counted = statement.whole.first().is("for");
  const Span test = clauses.size() == (counted ? 3U : 1U) ? clauses[counted ? 1 : 0] : Span();
  const bool declares = test.first().is_identifier() && test.first().next().is_identifier();
  return declares || test.find_outer({","}) || test.crosses_branches() ? Span() : test;
}

/// The variable that an earlier pass declared for this statement.
Token existing_variable(Token keyword) {
  const Span earlier(statement_start(keyword.previous()), keyword);
  const Token name = keyword.previous().is(";") ? earlier.find_outer({"="}).previous() : Token();
  return name.text().starts_with(mask_variable) ? name : Token();
}

void declare_before(const Statement& statement, bool in_block, const std::string& name,
                    const std::string& declaration, std::vector<Edit>& edits) {
  const Token keyword = statement.whole.first();
  const Token before = keyword.previous();
  const std::string gap = gap_before(keyword);
  const std::string text = in_block ? declaration : "{ " + declaration;
  const std::string_view between =
      keyword.file().bytes().substr(before.end(), keyword.begin() - before.end());
  // A `#pragma unroll` must stay next to its loop.
  const bool pragma = contains(between, "pragma") && before.branch() == keyword.branch();
  edits.push_back(pragma ? insert_after(before, gap + text) : insert_before(keyword, text + gap));
  if (!in_block) {
    edits.push_back(insert_after(statement.whole.last(), fmt::format(" }} /* {} */", name)));
  }
}

/// Makes the fork's conditions keep the variable up to date, and gives its declaration.
std::string add_votes(const Fork& fork, const std::string& name, const std::string& arriving,
                      std::vector<Edit>& edits) {
  const Span test = condition_of(*fork.statement);
  if (fork.statement->kind == Statement::Kind::branch && is_repeatable(test)) {
    const bool boolean =
        test.find_outer({"<", "<=", ">", ">=", "==", "!=", "&&", "||"}) && !test.has("?");
    return fmt::format("const unsigned {} = __ballot_sync({}, {});", name, arriving,
                       boolean ? test.one_line() : "!!(" + test.one_line() + ")");
  }
  if (fork.condition_differs) {
    edits.push_back(insert_before(test.first(), fmt::format("cuready_narrow({}, ", name)));
    edits.push_back(insert_after(test.last(), ")"));
  }
  for (const Statement* exit : fork.exits) {
    edits.push_back(insert_before(exit->head.first(), fmt::format("!cuready_narrow({}, !(", name)));
    edits.push_back(insert_after(exit->head.last(), "))"));
  }
  return fmt::format("unsigned {} = {};", name, arriving);
}

}  // namespace

WarpMask WarpMask::full() {
  return {.expression = "0xffffffff"};
}

Grade WarpMask::grade() const {
  if (is_unknown()) {
    return Grade::manual;
  }
  return assumption.empty() ? Grade::exact : Grade::review;
}

std::string WarpMask::barrier() const {
  return fmt::format("__syncwarp({});", is_full() ? "" : expression);
}

std::string WarpMask::explain(std::string_view summary) const {
  if (is_unknown()) {
    return fmt::format(
        "{}, once you write the mask of the lanes that take part; the code does not show it, and "
        "__activemask() may leave some out",
        summary);
  }
  return assumption.empty() ? std::string(summary)
                            : fmt::format("{}; assumes that {}", summary, assumption);
}

bool WarpMask::narrow(const Fork& fork) {
  const Token keyword = fork.statement->whole.first();
  const auto lacks_condition = [](const Statement* exit) { return condition_of(*exit).empty(); };
  if ((fork.condition_differs && lacks_condition(fork.statement)) ||
      std::ranges::any_of(fork.exits, lacks_condition) || keyword.in_directive() ||
      keyword.next().is("constexpr") || keyword.branch() != fork.statement->whole.last().branch()) {
    return false;
  }
  std::string name(existing_variable(keyword).text());
  if (name.empty()) {
    const Span earlier(keyword.file().definition_at(keyword)->body.first(), keyword);
    name = fmt::format("{}{}{}", mask_variable, keyword.text(),
                       std::ranges::count(earlier, keyword.text(), &Token::text) + 1);
    const std::string declaration = add_votes(fork, name, expression, edits);
    declare_before(*fork.statement, fork.parent->kind == Statement::Kind::block, name, declaration,
                   edits);
  }
  if (fork.otherwise) {
    name = is_full() ? "~" + name : fmt::format("({} & ~{})", expression, name);
  }
  expression = name;
  return true;
}

std::string gap_before(Token first) {
  return first.starts_line() ? fmt::format("\n{}", indentation_of(first)) : " ";
}

Edit prepend_argument(Token opener, std::string_view text) {
  if (opener.next().is("void") && opener.next().next().is(")")) {
    return replace(opener.next(), std::string(text));
  }
  if (opener.next().is(")")) {
    return insert_after(opener, std::string(text));
  }
  const bool padded = opener.next().begin() != opener.end();
  return insert_after(opener, padded ? fmt::format(" {},", text) : fmt::format("{}, ", text));
}

}  // namespace cuready::port
