#include <fmt/format.h>

#include "build/programs.hpp"
#include "build/record.hpp"
#include "build/session.hpp"
#include "compat/causes.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::build {
namespace {

/// Make and setuptools go by file times alone, so a change of toolchain must force them.
std::vector<std::string> in_tree_command(const Session& session, bool force) {
  const Project& project = session.project;
  if (project.system == BuildSystem::command) {
    return project.build_command;
  }
  const bool is_make = project.system == BuildSystem::make;
  std::vector<std::string> words = {"make"};
  if (!is_make) {
    words = {session.host.facts().is_windows ? "python" : "python3", "setup.py", "build_ext",
             "--inplace"};
  }
  if (force) {
    words.emplace_back(is_make ? "-B" : "--force");
  }
  return words;
}

/// CMake keeps the compiler that it first found, whatever the environment says later. A build
/// directory that the user made is not cuready's to clear.
void warn_of_foreign_cmake_cache(Session& session) {
  static const Regex entry(
      R"(^(?:CMAKE_CUDA_COMPILER|CUDA_NVCC_EXECUTABLE):\w+=((?:[A-Za-z]:)?/[^\r\n]+))");
  Host& host = session.host;
  const auto real_path = [&](const std::string& file) {
    return host.ask(StatFile{.path = file}).value_or(FileInfo()).real_path;
  };
  for (const char* name : {"CMakeCache.txt", "build/CMakeCache.txt"}) {
    const std::string cache = path::join(session.project.root, name);
    const std::string text = host.ask(ReadFile{.path = cache}).value_or("");
    const auto match = entry.search(text);
    if (!match) {
      continue;
    }
    const std::string cached((*match)[1]);
    if (cached != session.variable("CUDACXX") &&
        real_path(cached) != real_path(session.toolchain.toolkit.nvcc)) {
      session.findings.push_back(
          make_finding("cmake-cache-other-toolchain",
                       {{"cache", cache},
                        {"cached", cached},
                        {"cuda", session.toolchain.toolkit.version.release().text()}}));
    }
  }
}

}  // namespace

Built build_in_tree(Session& session) {
  Host& host = session.host;
  const std::string& root = session.project.root;
  const std::string key = session.toolchain_key();
  const auto last = load_record(host, session.state_directory);
  const bool force = last && last->key != key;
  if (force && session.project.system != BuildSystem::command) {
    session.console.progress("The toolchain has changed, so everything is rebuilt");
  }
  const std::vector<FileInfo> before = list_executables(host, root);
  const bool succeeded = session.step({.words = in_tree_command(session, force)});
  warn_of_foreign_cmake_cache(session);

  BuildRecord record = last.value_or(BuildRecord{.key = key});
  if (succeeded) {
    record = {.key = key, .programs = programs_of_build(host, root, before, record.programs)};
  } else if (force) {
    // The tree now holds objects of both toolchains, so either must start again.
    record.key = "mixed";
  }
  // Without a record, the only loss is that a later change of toolchain goes unnoticed.
  static_cast<void>(save_record(host, session.state_directory, record));
  return succeeded ? std::optional(record.programs) : std::nullopt;
}

}  // namespace cuready::build
