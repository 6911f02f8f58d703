#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "project/build_files/piece.hpp"
#include "project/source_tree.hpp"

namespace cuready::project {

class BuildFile;

struct Word {
  /// A view of the file's bytes.
  std::string_view text;
  /// Its index among the file's pieces.
  std::size_t piece = 0;
  /// Words with no syntax between them have the same number.
  std::size_t list = 0;
};

/// Neighbouring words of one statement, such as an option and its value.
struct WordRun {
  const Word* first = nullptr;
  const Word* last = nullptr;
};

enum class StatementRole : std::uint8_t {
  /// Gives `variable` the words as its value.
  assignment,
  /// Adds the words to `variable`.
  append,
  /// Gives `variable` each of the words in turn.
  loop,
  /// Runs a program, which is its first word, or the CMake command `command`.
  command,
  /// Reads the files that its words name.
  include,
  /// Tests its words.
  condition,
  /// Prints its words, which are prose.
  message,
};

/// What the five languages' statements have in common.
struct BuildStatement {
  const BuildFile* file = nullptr;
  StatementRole role = StatementRole::command;
  std::string_view variable;
  /// The CMake command in lower case, or the XML element.
  std::string command;
  /// The assignment's operator, if it is written with one.
  std::string_view sign;
  std::vector<Word> words;
  /// From its first byte through its last that is neither blank nor comment.
  std::string_view text;
  /// How many conditionals enclose it.
  int depth = 0;

  [[nodiscard]] bool sets_variable() const {
    return role == StatementRole::assignment || role == StatementRole::append ||
           role == StatementRole::loop;
  }
  /// Whether its words can reach a compiler.
  [[nodiscard]] bool is_active() const { return sets_variable() || role == StatementRole::command; }
  [[nodiscard]] bool has_word(std::string_view wanted) const;
};

/// A build file as pieces and statements. The SourceFile must outlive it unchanged.
class BuildFile {
 public:
  BuildFile(const SourceFile& source, SourceKind language);
  BuildFile(const BuildFile&) = delete;
  BuildFile& operator=(const BuildFile&) = delete;

  [[nodiscard]] const std::string& path() const { return source_.path; }
  [[nodiscard]] std::string_view bytes() const { return source_.bytes; }
  [[nodiscard]] SourceKind language() const { return language_; }
  [[nodiscard]] const Pieces& pieces() const { return pieces_; }
  [[nodiscard]] const std::vector<BuildStatement>& statements() const { return statements_; }
  /// Where a view of this file's bytes starts.
  [[nodiscard]] std::size_t offset_of(std::string_view part) const {
    return static_cast<std::size_t>(part.data() - source_.bytes.data());
  }
  /// The bytes from the start of one view through the end of another.
  [[nodiscard]] std::string_view between(std::string_view first, std::string_view last) const {
    return bytes().substr(offset_of(first), offset_of(last) + last.size() - offset_of(first));
  }

 private:
  const SourceFile& source_;
  SourceKind language_;
  Pieces pieces_;
  std::vector<BuildStatement> statements_;
};

/// Whether m4 reads the file before a shell does.
bool is_autoconf_input(std::string_view path);

/// The variables that a word refers to as `$(NAME)`, `${NAME}`, `$NAME` or `@NAME@`.
struct Reference {
  /// With its dollar sign and brackets.
  std::string_view text;
  std::string_view name;
};
std::vector<Reference> references_in(std::string_view word);

}  // namespace cuready::project
