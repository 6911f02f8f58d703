#include "project/build_files/roles.hpp"

#include <algorithm>
#include <initializer_list>

#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

bool is_any(std::string_view word, std::initializer_list<std::string_view> choices) {
  return has(choices, word);
}

std::string_view word_or_empty(const BuildStatement& statement, std::size_t index) {
  return index < statement.words.size() ? statement.words[index].text : "";
}

void drop_words(BuildStatement& statement, std::size_t count) {
  const auto dropped = static_cast<std::ptrdiff_t>(std::min(count, statement.words.size()));
  statement.words.erase(statement.words.begin(), statement.words.begin() + dropped);
}

/// The word at `index` names the variable, and those after it are the value.
void take_variable(BuildStatement& statement, StatementRole role, std::size_t index) {
  statement.role = role;
  statement.variable = word_or_empty(statement, index);
  drop_words(statement, index + 1);
}

bool has_syntax(std::span<const Piece> pieces, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(pieces, [&](const Piece& piece) {
    return piece.kind == PieceKind::syntax && is_any(piece.text, choices);
  });
}

int cmake_role(BuildStatement& statement) {
  statement.command = to_lower(statement.variable);
  statement.variable = {};
  const std::string_view command = statement.command;
  if (command == "set") {
    take_variable(statement, StatementRole::assignment, 0);
    const auto options = std::ranges::find_if(statement.words, [](const Word& word) {
      return is_any(word.text, {"CACHE", "PARENT_SCOPE"});
    });
    statement.words.erase(options, statement.words.end());
  } else if (is_any(command, {"list", "string"}) && word_or_empty(statement, 0) == "APPEND") {
    take_variable(statement, StatementRole::append, 1);
  } else if (command == "foreach") {
    take_variable(statement, StatementRole::loop, 0);
  } else if (is_any(command, {"if", "elseif", "else", "endif", "while"})) {
    statement.role = StatementRole::condition;
  } else if (is_any(command, {"message", "option", "file"})) {
    statement.role = StatementRole::message;
  }
  return static_cast<int>(command == "if") - static_cast<int>(command == "endif");
}

int shell_role(BuildStatement& statement, std::span<const Piece> pieces) {
  const std::string_view first = word_or_empty(statement, 0);
  if (is_any(first, {"if", "elif", "while", "case", "[", "[[", "test", "fi", "esac", "ifeq",
                     "ifneq", "ifdef", "ifndef", "else", "endif"})) {
    statement.role = StatementRole::condition;
  } else if (first == "for") {
    take_variable(statement, StatementRole::loop, 1);
    drop_words(statement, 1);
  } else if (is_any(first, {"include", "-include", "sinclude", "source", "."})) {
    statement.role = StatementRole::include;
    drop_words(statement, 1);
  } else if ((is_any(first, {"echo", "printf", "$as_echo"}) && !has_syntax(pieces, {">", ">>"})) ||
             has_syntax(pieces, {"$(info", "$(warning", "$(error"})) {
    statement.role = StatementRole::message;
  }
  return static_cast<int>(is_any(first, {"if", "case", "ifeq", "ifneq", "ifdef", "ifndef"})) -
         static_cast<int>(is_any(first, {"fi", "esac", "endif"}));
}

void python_role(BuildStatement& statement, std::span<const Piece> pieces) {
  if (statement.sets_variable() && statement.variable.empty()) {  // os.environ["NAME"] = ...
    take_variable(statement, statement.role, 0);
  } else if (has_syntax(pieces.first(1), {"if", "elif", "assert"})) {
    statement.role = StatementRole::condition;
  } else if (has_syntax(pieces.first(1), {"print", "raise"})) {
    statement.role = StatementRole::message;
  }
}

}  // namespace

int assign_role(BuildStatement& statement, std::span<const Piece> pieces) {
  if (!statement.sign.empty()) {
    statement.role = statement.sign == "+=" ? StatementRole::append : StatementRole::assignment;
  }
  switch (statement.file->language()) {
    case SourceKind::cmake:
      return cmake_role(statement);
    case SourceKind::setup_py:
      python_role(statement, pieces);
      return 0;
    case SourceKind::vcxproj:
      statement.command = statement.variable;
      return 0;
    default:
      return statement.sets_variable() ? 0 : shell_role(statement, pieces);
  }
}

}  // namespace cuready::project
