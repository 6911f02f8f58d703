#include "port/build_files/tools.hpp"

#include <algorithm>
#include <array>

#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

/// A command may start with switches such as $(VERBOSE), or with a launcher such as ccache.
constexpr std::size_t program_positions = 3;

bool names_tool(std::string_view word, Tool tool) {
  static const Regex nvcc(
      R"((?:^|[/@)])nvcc(?:\.exe)?"?$|^\$[({]?(?:NVCC|CUDACXX)[)}]?$|^@NVCC@$)");
  static const Regex host(
      R"((?:^|[/@)-])(?:g\+\+|gcc|cc|c\+\+|clang(?:\+\+)?|mpic(?:c|xx|\+\+))(?:-[\d.]+)?$)"
      R"(|^\$[({]?(?:CC|CXX|LINK\.\w+)[)}]?$)");
  // Automake's commands expand to thousands of words, and few of them hold one of these.
  constexpr auto marks =
      std::to_array<std::string_view>({"cc", "CC", "xx", "XX", "++", "clang", "LINK"});
  return std::ranges::any_of(marks, [&](auto mark) { return contains(word, mark); }) &&
         (tool == Tool::nvcc ? nvcc : host).search(word).has_value();
}

}  // namespace

const Word* program_word(const BuildIndex& index, const Statement& statement, Tool tool) {
  const FileKind language = statement.file->language();
  if (statement.role != Role::command ||
      (language != FileKind::make && language != FileKind::shell)) {
    return nullptr;
  }
  const Tool other = tool == Tool::nvcc ? Tool::host_compiler : Tool::nvcc;
  for (const Word& word :
       std::span(statement.words).first(std::min(statement.words.size(), program_positions))) {
    for (const std::string& value : index.expand(*statement.file, word.text)) {
      if (names_tool(value, tool)) {
        return &word;
      }
      if (names_tool(value, other)) {
        return nullptr;
      }
    }
    if (!contains(word.text, "$") && word.text != "ccache") {
      break;
    }
  }
  return nullptr;
}

std::vector<const Statement*> commands_of(const BuildIndex& index, Tool tool) {
  std::vector<const Statement*> commands;
  std::ranges::copy_if(index.active(), std::back_inserter(commands), [&](const auto* statement) {
    return program_word(index, *statement, tool) != nullptr;
  });
  return commands;
}

std::set<const Statement*> statements_feeding(const BuildIndex& index, Tool tool) {
  std::vector<const Statement*> pending = commands_of(index, tool);
  if (tool == Tool::host_compiler) {  // Make's built-in rules use CXXFLAGS.
    std::ranges::copy_if(index.active(), std::back_inserter(pending), [](const auto* statement) {
      return statement->variable == "CXXFLAGS" && statement->file->language() == FileKind::make;
    });
  }
  std::set<const Statement*> feeding;
  std::set<std::pair<const BuildFile*, std::string_view>> followed;
  while (!pending.empty()) {
    const Statement* statement = pending.back();
    pending.pop_back();
    if (!feeding.insert(statement).second) {
      continue;
    }
    for (const Reference& reference : references_in(statement->text)) {
      if (followed.emplace(statement->file, reference.name).second) {
        append(pending, index.settings(*statement->file, reference.name));
      }
    }
  }
  return feeding;
}

std::vector<std::string> expanded_words(const BuildIndex& index, const Statement& statement) {
  std::vector<std::string> words;
  for (const Word& word : statement.words) {
    append(words, index.expand(*statement.file, word.text));
  }
  return words;
}

}  // namespace cuready::port::build
