#include "host/win32/launch.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "host/win32/api.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"
#include "util/windows_shell.hpp"

namespace cuready::win32 {
namespace {

constexpr std::array<std::string_view, 4> program_extensions = {".com", ".exe", ".bat", ".cmd"};

struct Variable {
  /// As it was first spelt, which some programs insist on.
  std::string name;
  std::string value;
};

/// By name in upper case, which is also the order that Windows wants.
using Variables = std::map<std::string, Variable, std::less<>>;

Variables inherited_variables() {
  Variables variables;
  wchar_t* const block = ::GetEnvironmentStringsW();
  for (const wchar_t* entry = block; entry != nullptr && *entry != L'\0';) {
    const std::wstring_view wide = entry;
    const std::string assignment = to_utf8(wide);
    // cmd.exe keeps each drive's directory under a name such as "=C:".
    if (const auto equals = assignment.find('=', 1); equals != std::string::npos) {
      const std::string name = assignment.substr(0, equals);
      variables.emplace(to_upper(name), Variable{name, assignment.substr(equals + 1)});
    }
    entry += wide.size() + 1;
  }
  ::FreeEnvironmentStringsW(block);
  return variables;
}

void change(Variables& variables, const EnvironmentChanges& changes) {
  for (const auto& [name, value] : changes) {
    if (value) {
      variables.try_emplace(to_upper(name), Variable{.name = name}).first->second.value = *value;
    } else {
      variables.erase(to_upper(name));
    }
  }
}

Environment values_of(const Variables& variables) {
  Environment environment;
  for (const auto& [name, variable] : variables) {
    if (!name.starts_with('=')) {
      environment.emplace(name, variable.value);
    }
  }
  return environment;
}

std::wstring environment_block(const Variables& variables) {
  std::wstring block;
  for (const auto& [key, variable] : variables) {
    block += to_wide(variable.name + "=" + variable.value) + L'\0';
  }
  return block + L'\0';
}

/// What to try after `name`, in order. PATHEXT's scripts, such as .vbs, are no programs.
std::vector<std::string> extensions_for(std::string_view name, const Environment& environment) {
  if (is_program_extension(path::extension(name))) {
    return {""};
  }
  std::vector<std::string> extensions;
  const std::string listed = to_lower(variable(environment, "PATHEXT"));
  for (const std::string_view extension : split(listed, ';')) {
    if (is_program_extension(extension)) {
      extensions.emplace_back(extension);
    }
  }
  for (const std::string_view extension : program_extensions) {
    add_once(extensions, std::string(extension));
  }
  return extensions;
}

bool is_file(const std::string& path) {
  return (::GetFileAttributesW(api_path(path).c_str()) & FILE_ATTRIBUTE_DIRECTORY) == 0;
}

std::optional<std::string> find_in(const std::vector<std::string>& directories,
                                   const std::string& name, const Environment& environment) {
  const std::vector<std::string> extensions = extensions_for(name, environment);
  for (const std::string& directory : directories) {
    for (const std::string& extension : extensions) {
      if (std::string file = path::join(directory, name + extension); is_file(file)) {
        return file;
      }
    }
  }
  return std::nullopt;
}

Result<std::string> find_program(const Command& command, const Environment& environment) {
  const std::string name = command.words.empty() ? "" : path::from_windows(command.words.front());
  const auto here = find_in({command.directory}, name, environment);
  if (contains(name, "/")) {
    // Without a known extension it may still be a program, and Windows says if it is not.
    const std::string itself = path::join(command.directory, name);
    if (here || is_file(itself)) {
      return here.value_or(itself);
    }
    return failure(ErrorKind::absent, "no such file");
  }
  if (auto found = find_in(path_list(environment, "PATH", ';'), name, environment)) {
    return std::move(*found);
  }
  return failure(
      ErrorKind::absent,
      here ? fmt::format(R"(it is not on PATH; the one here is .\{})", name) : "it is not on PATH");
}

/// cmd.exe does not undo the usual quoting: the one word after /c is a line in its own language.
std::string line_for_program(const std::string& program, std::vector<std::string> words) {
  words.front() = path::to_windows(words.front());
  const bool is_line_for_cmd = to_lower(path::file_name(program)) == "cmd.exe" &&
                               words.size() >= 3 && to_lower(words[words.size() - 2]) == "/c";
  if (!is_line_for_cmd) {
    return windows_join(words);
  }
  return fmt::format(R"({} "{}")", windows_join(std::span(words).first(words.size() - 1)),
                     words.back());
}

Result<std::string> line_for_batch_file(const std::string& script, std::vector<std::string> words) {
  words.front() = to_utf8(full_path(script));
  for (std::string& word : words) {
    if (word.find_first_of("\r\n") != std::string::npos) {
      return failure(ErrorKind::failed, "a batch file cannot be given a line end in an argument");
    }
    word = cmd_quote(word);
  }
  return line_for_program("cmd.exe", cmd_line(join(words, " ")));
}

}  // namespace

Result<Launch> plan_launch(const Command& command) {
  Variables variables = inherited_variables();
  change(variables, command.environment);
  const auto program = find_program(command, values_of(variables));
  if (!program) {
    return failure(program.error());
  }
  Launch launch{.directory = command.directory.empty() ? L"" : full_path(command.directory)};
  // By its full path, since Windows drops dots and spaces from the end of a name.
  const std::string extension = to_lower(path::extension(to_utf8(full_path(*program))));
  if (extension == ".bat" || extension == ".cmd") {
    const auto line = line_for_batch_file(*program, command.words);
    if (!line) {
      return failure(line.error());
    }
    launch.program = wide_text_from(::GetSystemDirectoryW) + LR"(\cmd.exe)";
    launch.command_line = to_wide(*line);
  } else {
    launch.program = api_path(*program);
    launch.command_line = to_wide(line_for_program(*program, command.words));
  }
  if (contains(to_utf8(launch.command_line), percent_variable)) {
    change(variables, {{std::string(percent_variable), "%"}});
  }
  launch.environment = environment_block(variables);
  return launch;
}

bool is_program_extension(std::string_view extension) {
  return has(program_extensions, to_lower(extension));
}

Environment process_environment() {
  return values_of(inherited_variables());
}

}  // namespace cuready::win32
