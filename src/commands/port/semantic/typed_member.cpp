#include "commands/port/semantic/typed_member.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/semantic/aliases.hpp"
#include "commands/port/syntax/declarator.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port {
namespace {

/// The alias, or the derived class, that is declared for the type here.
Token other_name_for(Token type) {
  const Token start = statement_start(type);
  const Token head = start.is("template") ? after_angles(start.next()) : start;
  const bool derives = head.is_any({"struct", "class"}) && head.next().next().is(":");
  return derives && !type.enclosing().is("(") ? head.next() : alias_given_to(type);
}

/// A template's parameter or a `decltype`, which may stand for any type.
bool is_open(TokenSpan type) {
  const Definition* function = type.first().file().definition_at(type.first());
  const Token brace = (function != nullptr ? function->name : type.first()).enclosing();
  const TokenSpan class_head =
      brace.is("{") ? TokenSpan(statement_start(brace), brace) : TokenSpan();
  const auto is_parameter = [&](Token name) {
    return name.is_identifier() && name.previous().is_any({"class", "typename"}) &&
           name.next().is_any({",", ">", "="}) && type.has(name.text());
  };
  return type.has("decltype") || std::ranges::any_of(class_head, is_parameter) ||
         (function != nullptr && std::ranges::any_of(function->specifiers(), is_parameter));
}

/// Then a compiler's error on the line is about this very member, unless an edit has mended it.
bool is_alone_on_line(Token member) {
  const CodeFile& file = member.file();
  const TokenSpan line = file.code_on_line(file.lines().line_of(member.begin()));
  return std::ranges::count(line, member.text(), &Token::text) == 1 &&
         std::ranges::none_of(line,
                              [](Token token) { return token.text().starts_with("cuready_"); });
}

/// Other libraries' structs with the fields of `cudaDeviceProp`.
bool has_rival(const CodeFile& file) {
  return file.mentions("hipDeviceProp_t") || file.mentions("CUdevprop");
}

bool names_any(TokenSpan type, const std::set<std::string_view>& names) {
  return std::ranges::any_of(type, [&](Token token) { return names.contains(token.text()); });
}

}  // namespace

TypedMembers::TypedMembers(const CodeIndex& code, std::initializer_list<std::string_view> types)
    : code_(code), expressions_(code), types_(types) {
  std::vector<std::string_view> pending(types);
  while (!pending.empty()) {
    const std::vector<Token> uses = code.find(pending.back());
    pending.pop_back();
    for (const Token use : uses) {
      const Token alias = other_name_for(use);
      if (alias.is_identifier() && types_.insert(alias.text()).second) {
        pending.push_back(alias.text());
      }
    }
  }
}

const std::set<std::string_view>& TypedMembers::own_classes_with(std::string_view field) const {
  const auto [entry, is_new] = own_classes_.try_emplace(field);
  if (is_new) {
    for (const Token name : expressions_.declarations(field)) {
      const std::vector<std::string_view> classes = class_names(name.enclosing());
      entry->second.insert(classes.begin(), classes.end());
    }
  }
  return entry->second;
}

TypedMembers::Owner TypedMembers::owner_of(Token member) const {
  const std::vector<TokenSpan> types =
      expressions_.of(operand_ending_at(member.previous().previous()));
  const std::set<std::string_view>& own_classes = own_classes_with(member.text());
  const auto matches = std::ranges::count_if(types, [&](TokenSpan type) {
    return names_any(type, types_) && !names_any(type, own_classes);
  });
  const bool blamed = member.file().is_blamed(member) && is_alone_on_line(member);
  if (matches == 0 && !types.empty() && std::ranges::none_of(types, is_open)) {
    // The build, or a macro that pastes, may give the toolkit's type another name.
    return blamed && own_classes.empty() && !has_rival(member.file()) ? Owner::toolkit
                                                                      : Owner::other;
  }
  return blamed || (matches > 0 && matches == std::ssize(types)) ? Owner::toolkit : Owner::unknown;
}

std::vector<Token> TypedMembers::accesses(std::string_view field) const {
  const auto is_mentioned = [&](std::string_view type) { return code_.mentions(type); };
  const bool is_unique =
      std::ranges::any_of(types_, is_mentioned) && own_classes_with(field).empty();
  std::vector<Token> uses = code_.find(field);
  std::erase_if(uses, [&](Token use) {
    const Owner owner = is_field_access(use) ? owner_of(use) : Owner::other;
    const CodeFile& file = use.file();
    const bool is_likely = is_unique && (!has_rival(file) || file.is_blamed(use));
    return owner == Owner::other || (owner == Owner::unknown && !is_likely);
  });
  return uses;
}

bool is_field_access(Token member) {
  const Token object = member.previous().previous();
  return is_member(member) && !member.next().is("(") && !operand_ending_at(member).empty() &&
         (object.is_identifier() || object.is_any({")", "]", "++", "--"}));
}

std::vector<Edit> pass_object_to(std::string_view function, Token member, const std::string& rest) {
  const Token dot = member.previous();
  const TokenSpan object = operand_ending_at(dot.previous());
  const bool is_result = object.unwrapped().last().is(")");
  const Edit opening = insert_before(
      object.first(), fmt::format("{}({}", function, dot.is(".") && !is_result ? "&" : ""));
  if (dot.end() == member.begin()) {
    return {opening, replace(TokenSpan(dot, member.next()), rest)};
  }
  return {opening, replace(dot, ""), replace(member, rest)};
}

bool is_written(Token member) {
  Token after = member.next();
  while (after.is_any({"[", "."})) {
    after = after.is("[") ? after.skip() : after.next().next();
  }
  const Token before = operand_ending_at(member).first().previous();
  return is_assignment(after) || after.is_any({"++", "--"}) || before.is_any({"++", "--"}) ||
         (before.is("&") && before.previous().is_any({"(", ",", "="}));
}

}  // namespace cuready::port
