#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/survey.hpp"

// Where several probes look.
namespace cuready {

using FileHandler = std::function<void(const FileInfo&)>;
using PrefixHandler = std::function<void(const std::string& prefix)>;

/// The absolute entries of PATH. Under WSL, Windows' own are left out: they are slow to list and
/// hold no Linux program.
std::vector<std::string> program_directories(const HostFacts& facts);

/// Each program on PATH whose name fits `pattern`, in PATH's order.
void for_each_program(Survey& survey, const std::string& pattern, const FileHandler& handler);

/// The program that a variable names, by path or by a name on PATH. The handler gets nothing if
/// there is no such program.
void find_named_program(Survey& survey, const std::string& name, const FileHandler& handler);

/// Whether it is one of the wrappers that `cuready env` puts on PATH.
bool is_own_wrapper(const HostFacts& facts, const std::string& path);

/// Each complete toolchain that cuready has installed.
void for_each_own_prefix(Survey& survey, const PrefixHandler& handler);

}  // namespace cuready
