#include "commands/setup/interpreters.hpp"

#include "host/conventions.hpp"
#include "host/home.hpp"
#include "probe/places.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::setup {
namespace {

/// It prints the version, and a word for each thing that this Python has.
Command describe_interpreter(const std::string& program) {
  return {.words = {program, "-I", "-c",
                    "import importlib.util, os, sys, sysconfig; print("
                    "'%d.%d' % sys.version_info[:2], "
                    "'headers' * os.path.exists(sysconfig.get_paths()['include'] + '/Python.h'), "
                    "'ensurepip' * bool(importlib.util.find_spec('ensurepip')))"}};
}

std::vector<FindFiles> interpreter_searches(const HostFacts& facts) {
  std::vector<FindFiles> searches;
  for (const std::string& directory : program_directories(facts)) {
    searches.push_back({directory, program_file(facts, facts.is_windows ? "python" : "python3*")});
  }
  if (facts.is_windows) {
    searches.push_back({path_variable(facts, "LOCALAPPDATA"), "Programs/Python/*/python.exe"});
    return searches;
  }
  const std::string home = home_of(facts);
  const std::string pyenv = path_variable(facts, "PYENV_ROOT");
  searches.push_back({pyenv.empty() ? home + "/.pyenv" : pyenv, "versions/3*/bin/python3"});
  searches.push_back({home + "/.local/share/uv/python", "cpython-*/bin/python3"});
  return searches;
}

}  // namespace

std::vector<Interpreter> find_interpreters(const HostReader& host, bool compiles, bool has_uv) {
  static const Regex name(R"(python(?:3(?:\.\d+)?|\.exe))");
  std::vector<Command> questions;
  for (const auto& found : host.ask_each(interpreter_searches(host.facts()))) {
    for (const FileInfo& file : found.value_or(std::vector<FileInfo>())) {
      // A shim's meaning changes with the folder, and the one in WindowsApps opens the Store.
      const std::string folder(path::file_name(path::parent(file.path)));
      if (name.match(path::file_name(file.path)) && folder != "shims" && folder != "WindowsApps") {
        questions.push_back(describe_interpreter(file.path));
      }
    }
  }
  std::vector<Interpreter> interpreters;
  const std::vector<Outcome> answers = host.ask_each(questions);
  for (std::size_t index = 0; index < answers.size(); ++index) {
    const std::string& words = answers[index].out;
    const auto version = Version::find_in(words);
    if (version && (!compiles || contains(words, "headers")) &&
        (has_uv || contains(words, "ensurepip"))) {
      interpreters.push_back({questions[index].words.front(), *version});
    }
  }
  return interpreters;
}

std::optional<Interpreter> interpreter_at(const HostReader& host, const std::string& program) {
  const auto version = Version::find_in(host.ask(describe_interpreter(program)).out);
  return version ? std::optional(Interpreter{program, *version}) : std::nullopt;
}

}  // namespace cuready::setup
