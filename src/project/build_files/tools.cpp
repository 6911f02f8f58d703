#include "project/build_files/tools.hpp"

#include <algorithm>

#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

/// A command may start with switches such as $(VERBOSE), or with a launcher such as ccache.
constexpr std::size_t program_positions = 3;

}  // namespace

const Word* program_word(const BuildIndex& index, const BuildStatement& statement, Tool tool) {
  const SourceKind language = statement.file->language();
  if (statement.role != StatementRole::command ||
      (language != SourceKind::make && language != SourceKind::shell)) {
    return nullptr;
  }
  for (const Word& word :
       std::span(statement.words).first(std::min(statement.words.size(), program_positions))) {
    if (const auto started = index.first_tool_in(*statement.file, word.text)) {
      return started == tool ? &word : nullptr;
    }
    if (!contains(word.text, "$") && word.text != "ccache") {
      break;
    }
  }
  return nullptr;
}

std::vector<const BuildStatement*> commands_of(const BuildIndex& index, Tool tool) {
  std::vector<const BuildStatement*> commands;
  std::ranges::copy_if(index.active(), std::back_inserter(commands), [&](const auto* statement) {
    return program_word(index, *statement, tool) != nullptr;
  });
  return commands;
}

std::set<const BuildStatement*> statements_feeding(const BuildIndex& index, Tool tool) {
  std::vector<const BuildStatement*> pending = commands_of(index, tool);
  if (tool == Tool::host_compiler) {  // Make's built-in rules use CXXFLAGS.
    std::ranges::copy_if(index.active(), std::back_inserter(pending), [](const auto* statement) {
      return statement->variable == "CXXFLAGS" && statement->file->language() == SourceKind::make;
    });
  }
  std::set<const BuildStatement*> feeding;
  std::set<std::pair<const BuildFile*, std::string_view>> followed;
  while (!pending.empty()) {
    const BuildStatement* statement = pending.back();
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

std::vector<std::string> expanded_words(const BuildIndex& index, const BuildStatement& statement) {
  std::vector<std::string> words;
  for (const Word& word : statement.words) {
    append(words, index.expand(*statement.file, word.text));
  }
  return words;
}

}  // namespace cuready::project
