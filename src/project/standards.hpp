#pragma once

#include <string_view>

#include "project/build_files/build_file.hpp"

// The C++ standards that build files name.
namespace cuready::project {

/// The digits that name a standard in the word, or nothing.
std::string_view standard_in(const BuildStatement& statement, const Word& word);

/// 11 for `11` and `0x`, and so on. It grows with the standard's year.
int standard_number(std::string_view digits);

}  // namespace cuready::project
