#include "host/conventions.hpp"

#include "util/path.hpp"
#include "util/shell.hpp"
#include "util/windows_shell.hpp"

namespace cuready {

std::string portable_path(const HostFacts& facts, std::string_view native) {
  return facts.is_windows ? path::from_windows(native) : std::string(native);
}

std::string native_path(const HostFacts& facts, std::string_view path) {
  return facts.is_windows ? path::to_windows(path) : std::string(path);
}

char list_separator(const HostFacts& facts) {
  return facts.is_windows ? ';' : ':';
}

std::string path_variable(const HostFacts& facts, std::string_view name) {
  return portable_path(facts, variable(facts.environment, name));
}

std::vector<std::string> path_list_variable(const HostFacts& facts, std::string_view name) {
  return path_list(facts.environment, name, list_separator(facts));
}

std::string command_text(const HostFacts& facts, std::span<const std::string> words) {
  return facts.is_windows ? windows_join(words) : shell_join(words);
}

std::string program_file(const HostFacts& facts, std::string_view name) {
  return std::string(name) + (facts.is_windows ? ".exe" : "");
}

}  // namespace cuready
