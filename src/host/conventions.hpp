#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/host.hpp"

// How a machine spells paths, lists and programs. Only Windows differs from cuready's own form.
namespace cuready {

/// A path as that machine's users and programs write it, in the form of util/path.hpp.
std::string portable_path(const HostFacts& facts, std::string_view native);
/// The reverse, for a variable or a program that would take a slash for an option.
std::string native_path(const HostFacts& facts, std::string_view path);

/// What stands between the entries of PATH.
char list_separator(const HostFacts& facts);
/// A variable that holds one path, in the form of util/path.hpp, or "" if it is not set.
std::string path_variable(const HostFacts& facts, std::string_view name);
/// A variable that holds many: see path_list().
std::vector<std::string> path_list_variable(const HostFacts& facts, std::string_view name);

/// A command as a user there would type it.
std::string command_text(const HostFacts& facts, std::span<const std::string> words);

/// "nvcc" is "nvcc.exe" on Windows.
std::string program_file(const HostFacts& facts, std::string_view name);

}  // namespace cuready
