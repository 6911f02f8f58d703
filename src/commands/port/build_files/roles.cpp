#include "commands/port/build_files/roles.hpp"

#include <algorithm>
#include <initializer_list>

#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

bool is_any(std::string_view word, std::initializer_list<std::string_view> choices) {
  return has(choices, word);
}

std::string_view word_or_empty(const Statement& statement, std::size_t index) {
  return index < statement.words.size() ? statement.words[index].text : "";
}

void drop_words(Statement& statement, std::size_t count) {
  const auto dropped = static_cast<std::ptrdiff_t>(std::min(count, statement.words.size()));
  statement.words.erase(statement.words.begin(), statement.words.begin() + dropped);
}

/// The word at `index` names the variable, and those after it are the value.
void take_variable(Statement& statement, Role role, std::size_t index) {
  statement.role = role;
  statement.variable = word_or_empty(statement, index);
  drop_words(statement, index + 1);
}

bool has_syntax(std::span<const Piece> pieces, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(pieces, [&](const Piece& piece) {
    return piece.kind == PieceKind::syntax && is_any(piece.text, choices);
  });
}

int cmake_role(Statement& statement) {
  statement.command = to_lower(statement.variable);
  statement.variable = {};
  const std::string_view command = statement.command;
  if (command == "set") {
    take_variable(statement, Role::assignment, 0);
    const auto options = std::ranges::find_if(statement.words, [](const Word& word) {
      return is_any(word.text, {"CACHE", "PARENT_SCOPE"});
    });
    statement.words.erase(options, statement.words.end());
  } else if (is_any(command, {"list", "string"}) && word_or_empty(statement, 0) == "APPEND") {
    take_variable(statement, Role::append, 1);
  } else if (command == "foreach") {
    take_variable(statement, Role::loop, 0);
  } else if (is_any(command, {"if", "elseif", "else", "endif", "while"})) {
    statement.role = Role::condition;
  } else if (is_any(command, {"message", "option", "file"})) {
    statement.role = Role::message;
  }
  return static_cast<int>(command == "if") - static_cast<int>(command == "endif");
}

int shell_role(Statement& statement, std::span<const Piece> pieces) {
  const std::string_view first = word_or_empty(statement, 0);
  if (is_any(first, {"if", "elif", "while", "case", "[", "[[", "test", "fi", "esac", "ifeq",
                     "ifneq", "ifdef", "ifndef", "else", "endif"})) {
    statement.role = Role::condition;
  } else if (first == "for") {
    take_variable(statement, Role::loop, 1);
    drop_words(statement, 1);
  } else if (is_any(first, {"include", "-include", "sinclude", "source", "."})) {
    statement.role = Role::include;
    drop_words(statement, 1);
  } else if ((is_any(first, {"echo", "printf", "$as_echo"}) && !has_syntax(pieces, {">", ">>"})) ||
             has_syntax(pieces, {"$(info", "$(warning", "$(error"})) {
    statement.role = Role::message;
  }
  return static_cast<int>(is_any(first, {"if", "case", "ifeq", "ifneq", "ifdef", "ifndef"})) -
         static_cast<int>(is_any(first, {"fi", "esac", "endif"}));
}

void python_role(Statement& statement, std::span<const Piece> pieces) {
  if (statement.sets_variable() && statement.variable.empty()) {  // os.environ["NAME"] = ...
    take_variable(statement, statement.role, 0);
  } else if (has_syntax(pieces.first(1), {"if", "elif", "assert"})) {
    statement.role = Role::condition;
  } else if (has_syntax(pieces.first(1), {"print", "raise"})) {
    statement.role = Role::message;
  }
}

}  // namespace

int assign_role(Statement& statement, std::span<const Piece> pieces) {
  if (!statement.sign.empty()) {
    statement.role = statement.sign == "+=" ? Role::append : Role::assignment;
  }
  switch (statement.file->language()) {
    case FileKind::cmake:
      return cmake_role(statement);
    case FileKind::setup_py:
      python_role(statement, pieces);
      return 0;
    case FileKind::vcxproj:
      statement.command = statement.variable;
      return 0;
    default:
      return statement.sets_variable() ? 0 : shell_role(statement, pieces);
  }
}

}  // namespace cuready::port::build
