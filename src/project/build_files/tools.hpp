#pragma once

#include <set>
#include <vector>

#include "project/build_files/build_index.hpp"

// Which compiler the commands of a Makefile or script run, and which statements feed them.
namespace cuready::project {

/// The word with which a command starts the tool, or null.
const Word* program_word(const BuildIndex& index, const BuildStatement& statement, Tool tool);

/// The commands that run the tool.
std::vector<const BuildStatement*> commands_of(const BuildIndex& index, Tool tool);

/// Those commands, and every setting of a variable that they use, directly or not.
std::set<const BuildStatement*> statements_feeding(const BuildIndex& index, Tool tool);

/// All of a statement's words, expanded.
std::vector<std::string> expanded_words(const BuildIndex& index, const BuildStatement& statement);

}  // namespace cuready::project
