#pragma once

#include <set>
#include <vector>

#include "commands/port/build_files/build_index.hpp"

// Which compiler the commands of a Makefile or script run, and which statements feed them.
namespace cuready::port::build {

/// The word with which a command starts the tool, or null.
const Word* program_word(const BuildIndex& index, const Statement& statement, Tool tool);

/// The commands that run the tool.
std::vector<const Statement*> commands_of(const BuildIndex& index, Tool tool);

/// Those commands, and every setting of a variable that they use, directly or not.
std::set<const Statement*> statements_feeding(const BuildIndex& index, Tool tool);

/// All of a statement's words, expanded.
std::vector<std::string> expanded_words(const BuildIndex& index, const Statement& statement);

}  // namespace cuready::port::build
