#include "build/invocation.hpp"

#include <fmt/format.h>

#include "host/conventions.hpp"
#include "host/typed_path.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"
#include "util/windows_shell.hpp"

namespace cuready::build {
namespace {

/// The one built program that `word` names as "app" or "./app", on Windows with or without ".exe".
std::optional<std::string> program_named(const HostFacts& facts, const std::string& word,
                                         const std::vector<std::string>& programs) {
  const std::string typed = portable_path(facts, word);
  const std::string name = typed.substr(typed.starts_with("./") ? 2 : 0);
  std::vector<std::string> matches = programs;
  std::erase_if(matches, [&](const std::string& one) {
    return path::file_name(one) != name && path::file_name(one) != program_file(facts, name);
  });
  return matches.size() == 1 ? std::optional(matches.front()) : std::nullopt;
}

bool cannot_be_a_program(const HostReader& host, const Project& project, const std::string& word) {
  static const Regex option_or_number(R"(-.*|[\d.,+eEx]*\d[kKMG]?|)");
  if (option_or_number.match(word)) {
    return true;
  }
  const auto file = host.ask(StatFile{.path = path::join(project.root, word)});
  return file && file->kind == FileKind::regular && !file->executable &&
         path::extension(word) != ".sh" && path::extension(word) != ".py";
}

Result<std::vector<std::string>> default_program(const HostFacts& facts, const Project& project,
                                                 const std::vector<std::string>& programs) {
  constexpr std::size_t most_named = 10;
  if (!project.run_command.empty()) {
    return project.run_command;
  }
  if (programs.size() == 1) {
    return programs;
  }
  std::vector<std::string> names;
  for (std::size_t index = 0; index < std::min(programs.size(), most_named); ++index) {
    names.push_back(path::relative_to(programs[index], project.root));
  }
  const std::string made =
      programs.empty()
          ? "no program"
          : fmt::format("{} ({}{})", counted(programs.size(), "program"), join(names, ", "),
                        programs.size() > most_named ? ", ..." : "");
  return failure(ErrorKind::usage,
                 fmt::format("the build made {}; say what to run with `cuready run {} -- PROGRAM`, "
                             "or as [run] command in cuready.toml",
                             made, typed_path(facts, project.root)));
}

/// A line for the shell takes no further arguments unless it is given a place for them.
void add_arguments(std::vector<std::string>& command, std::vector<std::string> arguments) {
  if (is_cmd_line(command)) {
    for (const std::string& argument : arguments) {
      command.back() += " " + cmd_quote(argument);
    }
    return;
  }
  if (command.size() == 3 && command[0] == "sh" && command[1] == "-c" && !arguments.empty()) {
    command[2] = std::string(trim(command[2])) + " \"$@\"";
    command.emplace_back("sh");
  }
  append(command, std::move(arguments));
}

}  // namespace

Result<Command> choose_invocation(const HostReader& host, const Project& project,
                                  const std::vector<std::string>& programs,
                                  std::vector<std::string> words) {
  const bool is_lone_file = project.system == BuildSystem::source;
  const bool names_a_program =
      !words.empty() && (program_named(host.facts(), words.front(), programs) ||
                         (!is_lone_file && !cannot_be_a_program(host, project, words.front())));
  if (!names_a_program) {
    auto command = default_program(host.facts(), project, programs);
    if (!command) {
      return failure(command.error());
    }
    add_arguments(*command, std::move(words));
    words = std::move(*command);
  }
  words.front() = program_named(host.facts(), words.front(), programs).value_or(words.front());
  return Command{.words = std::move(words),
                 .directory = is_lone_file && project.run_command.empty()
                                  ? host.facts().working_directory
                                  : project.root};
}

}  // namespace cuready::build
