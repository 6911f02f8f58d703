#include "cli/reference/completions.hpp"

#include <fmt/format.h>

#include <map>

#include "util/embedded.hpp"
#include "util/lists.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

/// For each start of a command line ("cuready", "cuready toolchain"), the words that may follow.
using NextWords = std::map<std::string, std::vector<ParameterDescription>>;

NextWords next_words(std::span<const CommandDescription> commands) {
  NextWords next;
  for (const CommandDescription& command : commands) {
    const std::string typed = "cuready " + command.name;
    const std::size_t space = typed.rfind(' ');
    next[typed.substr(0, space)].push_back(
        {.name = typed.substr(space + 1), .help = command.summary});
    if (!command.is_group) {
      next[typed] = command.options;
      append(next[typed], common_options());
    }
  }
  return next;
}

/// `word` as that shell's script keeps it.
std::string completion_entry(Shell shell, const ParameterDescription& word) {
  switch (shell) {
    case Shell::zsh:
      return shell_quote(word.name + ":" + word.help);
    case Shell::fish:
      return fmt::format("{} '{}'", word.name,
                         replace_all(replace_all(word.help, "\\", "\\\\"), "'", "\\'"));
    case Shell::powershell:
      return fmt::format("'{}'", word.name);
    default:
      return word.name;
  }
}

std::string completion_case(Shell shell, const std::string& typed,
                            std::span<const ParameterDescription> words) {
  std::vector<std::string> entries;
  for (const ParameterDescription& word : words) {
    entries.push_back(completion_entry(shell, word));
  }
  switch (shell) {
    case Shell::fish:
      return fmt::format("        case '{}'\n            printf '%s\\t%s\\n' {}\n", typed,
                         join(entries, " "));
    case Shell::powershell:
      return fmt::format("        '{}' = @({})\n", typed, join(entries, ", "));
    default:
      return fmt::format("    '{}') next=({}) ;;\n", typed, join(entries, " "));
  }
}

}  // namespace

Result<std::string> completion_script(Shell shell, std::span<const CommandDescription> commands) {
  if (shell == Shell::cmd) {
    return failure(ErrorKind::usage, "cmd has no completion of commands; PowerShell has");
  }
  std::string cases;
  for (const auto& [typed, words] : next_words(commands)) {
    cases += completion_case(shell, typed, words);
  }
  return replace_all(embedded_file(fmt::format("data/reference/completion.{}.in", name_of(shell))),
                     "@CASES@\n", cases);
}

}  // namespace cuready::cli
