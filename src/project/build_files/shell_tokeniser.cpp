#include "project/build_files/shell_tokeniser.hpp"

#include <array>
#include <limits>

#include "util/lists.hpp"

namespace cuready::project {
namespace {

/// Words after which a command or an assignment is still to come.
constexpr auto command_prefixes = std::to_array<std::string_view>(
    {"export", "local", "readonly", "declare", "then", "do", "else", "time", "env", "{", "!"});

/// How far a search for a closing bracket goes, so that unclosed ones cost linear time.
constexpr std::size_t longest_reference = 256;

/// A quote, a parenthesis or a Make function that is still open.
struct Opening {
  char closer = ')';
  /// How many more commas part a Make function's arguments.
  int commas = 0;
};

int commas_of(std::string_view function) {
  constexpr auto one_argument =
      std::to_array<std::string_view>({"eval", "shell", "info", "warning", "error", "strip"});
  if (has(one_argument, function)) {
    return 0;
  }
  return function == "foreach" || function == "if" ? 2 : std::numeric_limits<int>::max();
}

class ShellTokeniser {
 public:
  ShellTokeniser(Cursor cursor, Dialect dialect) : cursor_(cursor), dialect_(dialect) {}

  void run() {
    while (!cursor_.done()) {
      if (!cut_space() && !cut_bracket() && !cut_operator() && !cut_command_start()) {
        cursor_.cut(PieceKind::word, word_length());
        at_start_ = false;
      }
    }
  }

 private:
  [[nodiscard]] char closer() const { return open_.empty() ? '\0' : open_.back().closer; }
  [[nodiscard]] bool quoted() const { return closer() == '"' || closer() == '\''; }
  [[nodiscard]] bool sees_commands() const { return dialect_ != Dialect::make_value && !quoted(); }

  void end_statement(std::size_t length) {
    cursor_.cut(PieceKind::end, length);
    at_start_ = true;
    in_assignment_ = false;
  }

  bool cut_space() {
    const std::size_t length = std::max(cursor_.span_of(quoted() ? ByteSet(" \t\r\f\v;") : blanks),
                                        cursor_.continuation());
    if (cursor_.at(0) == '\n' && open_.empty()) {
      end_statement(1);
      cut_here_document();
    } else if (length > 0 || cursor_.at(0) == '\n') {
      if (in_assignment_ && open_.empty()) {
        end_statement(0);
      }
      cursor_.cut(PieceKind::gap, std::max<std::size_t>(length, 1));
    } else {
      return false;
    }
    return true;
  }

  /// The length of `$(name` if a Make function is called there, or 0.
  [[nodiscard]] std::size_t function_at(std::size_t offset) const {
    if (dialect_ == Dialect::script || !cursor_.sees("$(", offset)) {
      return 0;
    }
    const std::size_t end = cursor_.span_of("abcdefghijklmnopqrstuvwxyz-", offset + 2);
    return end > offset + 2 && is_one_of(cursor_.at(end), blanks) ? end - offset : 0;
  }

  [[nodiscard]] bool substitution_at(std::size_t offset) const {
    return dialect_ == Dialect::script && closer() != '\'' && cursor_.sees("$(", offset);
  }

  /// Where the quote at `offset` is closed, or the text's size.
  [[nodiscard]] std::size_t quote_end(std::size_t offset) const {
    return cursor_.until_any(ByteSet(cursor_.at(offset)), offset + 1);
  }

  bool cut_bracket() {
    const char next = cursor_.at(0);
    if (!open_.empty() && next == closer()) {
      cursor_.cut(quoted() ? PieceKind::close_quote : PieceKind::syntax, 1);
      open_.pop_back();
    } else if (!quoted() && is_one_of(next, "\"'") && quote_end(0) < cursor_.rest().size()) {
      open_.push_back({.closer = next});
      cursor_.cut(PieceKind::open_quote, 1);
    } else if (const std::size_t length = function_at(0); length > 0) {
      open_.push_back({.commas = commas_of(cursor_.rest().substr(2, length - 2))});
      cursor_.cut(PieceKind::syntax, length);
    } else if (substitution_at(0) || (next == '(' && !quoted() && !at_start_)) {
      open_.emplace_back();
      cursor_.cut(PieceKind::syntax, next == '$' ? 2 : 1);
    } else if (next == ',' && !open_.empty() && open_.back().commas > 0) {
      --open_.back().commas;
      cursor_.cut(PieceKind::syntax, 1);
    } else {
      return false;
    }
    at_start_ = false;
    return true;
  }

  bool cut_operator() {
    const char next = cursor_.at(0);
    if (!sees_commands() || !is_one_of(next, "#<>;&|()")) {
      return false;
    }
    if (next == '#') {
      cursor_.cut(PieceKind::comment, cursor_.until_any("\r\n"));
    } else if (next == '<' || next == '>') {
      const std::size_t length = cursor_.span_of("<>&");
      note_redirection(length);
      cursor_.cut(PieceKind::syntax, length);
    } else if (open_.empty()) {
      end_statement(1);
    } else {
      cursor_.cut(PieceKind::syntax, 1);
    }
    return true;
  }

  void note_redirection(std::size_t length) {
    const std::string_view sign = cursor_.rest().substr(0, length);
    writes_file_ = writes_file_ || sign == ">" || sign == ">>";
    if (sign == "<<" && dialect_ == Dialect::script && open_.empty()) {
      const std::size_t start = cursor_.span_of("- \t\"'\\", length);
      here_word_ = cursor_.rest().substr(start, cursor_.span_of(name_characters, start) - start);
    }
  }

  /// One that goes into a file may be a Makefile's text. Any other is prose.
  void cut_here_document() {
    while (!here_word_.empty() && !cursor_.done()) {
      const std::size_t length = cursor_.until_any("\n");
      if (trim(cursor_.rest().substr(0, length)) == here_word_) {
        here_word_ = {};
      }
      if (writes_file_ && !here_word_.empty()) {
        cut_shell_text(cursor_.split_off(length), Dialect::recipe);
      } else {
        cursor_.cut(PieceKind::comment, length);
      }
      cursor_.cut(PieceKind::end, 1);
    }
    writes_file_ = false;
  }

  bool cut_command_start() {
    if (!at_start_ || !sees_commands()) {
      return false;
    }
    const std::size_t name = cursor_.span_of(name_characters);
    if (name > 0 && (cursor_.at(name) == '=' || cursor_.sees("+=", name))) {
      cursor_.cut(PieceKind::name, name);
      cursor_.cut(PieceKind::assign, cursor_.through("="));
      in_assignment_ = true;
      at_start_ = false;
    } else if (dialect_ == Dialect::recipe && is_one_of(cursor_.at(0), "@+")) {
      cursor_.cut(PieceKind::syntax, 1);
    } else if (has(command_prefixes, cursor_.rest().substr(0, word_length()))) {
      cursor_.cut(PieceKind::syntax, word_length());
    } else {
      return false;
    }
    return true;
  }

  [[nodiscard]] bool ends_word(std::size_t offset) const {
    const char next = cursor_.at(offset);
    if (is_one_of(next, name_characters)) {
      return false;
    }
    if (is_one_of(next, white_space) || cursor_.continuation(offset) > 0 ||
        function_at(offset) > 0 || substitution_at(offset)) {
      return true;
    }
    if (!open_.empty() && (next == closer() || (next == ',' && open_.back().commas > 0))) {
      return true;
    }
    if (quoted()) {
      return next == ';';
    }
    return (sees_commands() && is_one_of(next, "<>;&|()")) || starts_quoted_list(offset);
  }

  /// Quotes within a word are part of it, as in code="sm_75,compute_75", unless they hold a list.
  [[nodiscard]] bool starts_quoted_list(std::size_t offset) const {
    if (!is_one_of(cursor_.at(offset), "\"'")) {
      return false;
    }
    const std::size_t end = quote_end(offset);
    return end < cursor_.rest().size() &&
           white_space.first_in(cursor_.rest().substr(0, end), offset) < end;
  }

  /// The end of the byte, escape, quoted part or reference that starts at `offset`.
  [[nodiscard]] std::size_t word_part_end(std::size_t offset) const {
    const char next = cursor_.at(offset);
    if (!quoted() && is_one_of(next, "\"'") && quote_end(offset) < cursor_.rest().size()) {
      return quote_end(offset) + 1;
    }
    if (next == '$' && dialect_ != Dialect::script && is_one_of(cursor_.at(offset + 1), "<|")) {
      return offset + 2;
    }
    if (closer() == '\'') {
      return offset + 1;
    }
    if (cursor_.sees("$(", offset) || cursor_.sees("${", offset) || next == '(') {
      return brackets_end(offset);
    }
    return offset + (next == '\\' ? 2 : 1);
  }

  [[nodiscard]] std::size_t brackets_end(std::size_t start) const {
    int depth = 0;
    for (std::size_t offset = start; offset < start + longest_reference; ++offset) {
      depth += is_one_of(cursor_.at(offset), "({") ? 1 : 0;
      if (is_one_of(cursor_.at(offset), ")}") && --depth == 0) {
        return offset + 1;
      }
    }
    return start + 1;
  }

  [[nodiscard]] std::size_t word_length() const {
    std::size_t length = word_part_end(0);
    while (length < cursor_.rest().size() && !ends_word(length)) {
      length = word_part_end(length);
    }
    return length;
  }

  Cursor cursor_;
  Dialect dialect_;
  std::vector<Opening> open_;
  bool at_start_ = true;
  bool in_assignment_ = false;
  /// Of the current line.
  bool writes_file_ = false;
  std::string_view here_word_;
};

}  // namespace

void cut_shell_text(Cursor cursor, Dialect dialect) {
  ShellTokeniser(cursor, dialect).run();
}

Pieces tokenise_shell(std::string_view bytes) {
  Pieces pieces;
  Cursor cursor(bytes, pieces);
  cursor.cut_byte_order_mark();
  cut_shell_text(cursor, Dialect::script);
  return pieces;
}

}  // namespace cuready::project
