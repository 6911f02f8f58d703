#include "commands/port/warp/effects.hpp"

#include <algorithm>

#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/spread.hpp"

namespace cuready::port {
namespace {

Token base_variable(TokenSpan operand) {
  const auto found = std::ranges::find_if(operand, &Token::is_identifier);
  return found == operand.end() ? Token() : *found;
}

/// The end of the operand on the right of an assignment.
Token value_end(Token operation, Token limit) {
  Token token = operation.next();
  while (token && token < limit && !token.is_any({",", ";", ")", "]", "}"})) {
    const Token after = token.previous().is_identifier() ? after_angles(token) : Token();
    token = after.is_any({"(", "::"}) ? after : token.skip();
  }
  return token;
}

Write assignment_at(Token operation, TokenSpan statement) {
  const TokenSpan target = operand_ending_at(operation.previous());
  const Token stop = value_end(operation, statement.stop());
  const bool always = operation.enclosing() == statement.first().enclosing() &&
                      !TokenSpan(statement.first(), operation).find_outer({"?", "&&", "||"});
  if (operation.is("=") && target.size() == 1) {
    const bool through_pointer = target.first() != statement.first() &&
                                 target.first().previous() == statement.first() &&
                                 statement.first().is("*");
    return {target.first(), {operation.next(), stop}, always && !through_pointer};
  }
  return {base_variable(target), {target.first(), stop}};
}

bool takes_address(Token token) {
  return token.is("&") && token.previous().is_any({"(", ",", "=", ")"}) &&
         token.next().is_identifier() &&
         (!token.previous().is(")") || token.previous().previous().is("*"));
}

bool is_asm_output(Token token) {
  const std::string_view constraint = string_content(token);
  return (constraint.starts_with('=') || constraint.starts_with('+')) && token.next().is("(");
}

/// Whether a macro's body may change this parameter, itself or by passing it on.
bool may_change(const Definition& macro, Token parameter) {
  return std::ranges::any_of(macro.body, [&](Token token) {
    if (!token.is(parameter.text())) {
      return false;
    }
    const Token opener = token.enclosing();
    const bool passed = opener.previous().is_identifier() &&
                        !opener.previous().text().starts_with("__") &&
                        !opener.previous().is_any({"if", "while", "for"});
    const Token after = token.next().is(")") ? token.next().next() : token.next();
    return passed || is_asm_output(opener.previous()) || takes_address(token.previous()) ||
           token.previous().is_any({"++", "--"}) || is_assignment(after) ||
           after.is_any({"++", "--", ".", "["});
  });
}

bool changes_argument(const Definition& callee, std::size_t position) {
  if (callee.is_macro()) {
    const std::vector<Token> names = callee.parameter_names();
    return position >= names.size() || may_change(callee, names[position]);
  }
  const std::vector<TokenSpan> parameters = arguments(callee.parameters);
  return position < parameters.size() && parameters[position].find({"&", "&&"}) &&
         !parameters[position].has("const");
}

void add_call_writes(Token name, const CodeIndex& code, std::vector<Write>& writes) {
  const auto callees = code.definitions(name.text());
  if (callees.empty() && !is_member(name)) {
    return;
  }
  const std::vector<TokenSpan> given = arguments(call_opener(name));
  for (std::size_t position = 0; position < given.size(); ++position) {
    const auto changes = [&](const Definition* callee) {
      return changes_argument(*callee, position);
    };
    if (callees.size() > most_overloads || std::ranges::any_of(callees, changes)) {
      writes.push_back({base_variable(given[position])});
    }
  }
  if (is_member(name) && !given.empty()) {
    writes.push_back({base_variable(operand_ending_at(name))});
  }
  if (const Definition* macro = macro_named(code, name)) {
    for (const Token token : macro->body) {
      if (is_assignment(token)) {
        writes.push_back({base_variable(operand_ending_at(token.previous()))});
      }
    }
  }
}

}  // namespace

std::vector<Token> declared_variables(TokenSpan statement) {
  std::vector<Token> names;
  const Token first = statement.first();
  if (!first.is_identifier() || first.is_any({"return", "goto", "asm", "delete", "else"})) {
    return names;
  }
  for (const TokenSpan declarator : split_typed_list(statement)) {
    const Token stop = declarator.find_outer({"=", "[", "(", "{", ";"});
    const Token name = stop ? stop.previous() : declarator.last();
    const Token before = name.previous();
    const bool typed = name != first && (before.is_identifier() || before.is_any({"*", "&", ">"}));
    if (!name.is_identifier() || (names.empty() && !typed) ||
        std::ranges::any_of(TokenSpan(declarator.first(), name), is_assignment)) {
      break;
    }
    names.push_back(name);
  }
  return names;
}

std::vector<Write> writes_in(TokenSpan statement, const CodeIndex& code) {
  std::vector<Write> writes;
  for (const Token token : statement) {
    if (is_assignment(token)) {
      writes.push_back(assignment_at(token, statement));
    } else if (token.is_any({"++", "--"})) {
      const TokenSpan step =
          token.next().is_identifier()
              ? TokenSpan(token, token.next().next())
              : TokenSpan(operand_ending_at(token.previous()).first(), token.next());
      writes.push_back({base_variable(step), step});
    } else if (takes_address(token)) {
      writes.push_back({token.next()});
    } else if (is_asm_output(token)) {
      writes.push_back({base_variable(TokenSpan::inside(token.next()))});
    } else if (token.is_identifier()) {
      add_call_writes(token, code, writes);
    }
  }
  std::erase_if(writes, [](const Write& write) { return !write.variable; });
  return writes;
}

}  // namespace cuready::port
