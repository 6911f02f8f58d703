#include <fmt/format.h>

#include "build/record.hpp"
#include "build/session.hpp"
#include "compat/causes.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::build {
namespace {

std::vector<std::string> in_tree_command(const Session& session) {
  switch (session.project.system) {
    case BuildSystem::command:
      return session.project.build_command;
    case BuildSystem::make:
      return {"make"};
    default:
      return {session.host.facts().is_windows ? "python" : "python3", "setup.py", "build_ext",
              "--inplace"};
  }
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
  BuildRecord record = last.value_or(BuildRecord{.key = key});
  const Command command{.words = in_tree_command(session)};
  ProductWatch watch(host, session.console,
                     {.root = root,
                      .command = command.words,
                      .gpus = session.gpus(),
                      .record_directory = session.state_directory,
                      .earlier_programs = record.programs});
  if (force) {
    // Make and setuptools go by file times alone.
    session.console.progress("The toolchain has changed, so everything is compiled again");
    // Until this build succeeds, the tree may hold objects of both toolchains.
    record.key = "mixed";
    static_cast<void>(save_record(host, session.state_directory, record));
    watch.force_all();
  }
  Built built = build_until_fresh(session, watch, command);
  warn_of_foreign_cmake_cache(session);
  if (built && *built) {
    record = {.key = key, .programs = **built};
  }
  // Without a record, the only loss is that a later change of toolchain goes unnoticed.
  static_cast<void>(save_record(host, session.state_directory, record));
  return built;
}

}  // namespace cuready::build
