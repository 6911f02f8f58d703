#pragma once

#include <vector>

#include "commands/port/semantic/code_index.hpp"
#include "util/regex.hpp"

namespace cuready::port::build {

/// The files that include, directly or not, a header from outside the tree whose name fits.
std::vector<const CodeFile*> users_of(const CodeIndex& code, const Regex& header);

/// The same for Thrust, CUB and libcu++.
std::vector<const CodeFile*> cccl_users(const CodeIndex& code);

/// Whether a host compiler may be given the file.
bool is_host_source(const CodeFile* file);

}  // namespace cuready::port::build
