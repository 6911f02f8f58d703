#pragma once

#include <string_view>

#include "commands/port/build_files/build_file.hpp"

// The C++ standards that build files name.
namespace cuready::port::build {

/// The digits that name a standard in the word, or nothing.
std::string_view standard_in(const Statement& statement, const Word& word);

/// 11 for `11` and `0x`, and so on. It grows with the standard's year.
int standard_number(std::string_view digits);

}  // namespace cuready::port::build
