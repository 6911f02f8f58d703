// Enforces the layers that src/CMakeLists.txt declares and ARCHITECTURE.md describes.

#include <gmock/gmock.h>

#include <map>

#include "support/locations.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

using Names = std::vector<std::string>;

/// The modules that each one uses, for all but the commands, the command line and main().
const std::map<std::string, Names, std::less<>>& shared_modules() {
  static const auto table = [] {
    const Regex declaration(R"(^cuready_module\(([\w/]+)(?: USES ([\w/ ]+))?\))");
    const std::string text = read_text(source_path("src/CMakeLists.txt"));
    std::map<std::string, Names, std::less<>> uses;
    for (const Match& match : declaration.search_all(text)) {
      Names& used = uses[std::string(match[1])];
      for (const std::string_view name : split_words(match[2])) {
        used.emplace_back(name);
      }
    }
    return uses;
  }();
  return table;
}

/// "build" for "build/cmake.cpp", and "commands/port" for "commands/port/loop/rounds.cpp".
std::string module_of(std::string_view file) {
  const auto parts = split(file, '/');
  return parts.size() > 2 && parts[0] == "commands" ? path::join("commands", parts[1])
                                                    : std::string(parts[0]);
}

bool is_top(std::string_view module) {
  return module == "cli" || module == "main.cpp";
}

bool may_include(const std::string& module, std::string_view other) {
  if (module == other || is_top(module)) {
    return true;
  }
  if (!shared_modules().contains(module)) {
    return may_include("commands/common", other);
  }
  return std::ranges::any_of(shared_modules().at(module),
                             [&](const std::string& used) { return may_include(used, other); });
}

/// Whether `file` is an analysis, which gets values and never a Host.
bool is_pure(std::string_view file) {
  static const Regex pure(R"(^(?:util|model|compat|output|logs|binaries|diagnosis)/|)"
                          R"(^project/(?!disk/)|/analysis/|^commands/\w+/(?!loop/)\w+/)");
  return pure.search(file).has_value();
}

/// `file` is a path from src/.
Names violations_in(const std::string& file, std::string_view text) {
  static const Regex include(R"re(^#include "(\w+/[^"]+)")re");
  static const Regex this_machine(
      R"(^#include <(?:filesystem|fstream|iostream|unistd\.h|windows\.h|sys/.*)>|)"
      R"(^#\s*if.*\b_WIN32\b|\bgetenv\()");
  // The packages' glibc 2.17 has macros named major() and minor().
  static const Regex banned(R"(^#include <(?:regex|cuda.*)>|\b(?:major|minor)\()");
  const std::string module = module_of(file);
  if (!shared_modules().contains(module) && !module.starts_with("commands/") && !is_top(module)) {
    return {file + " is in no known module"};
  }
  Names found;
  for (const Match& match : include.search_all(text)) {
    if (!may_include(module, module_of(match[1])) || (is_pure(file) && !is_pure(match[1]))) {
      found.push_back(file + " includes " + std::string(match[1]));
    }
  }
  const bool is_system_code = module == "host" || contains(file, "/win32/");
  for (const auto& match :
       {banned.search(text), is_system_code ? std::nullopt : this_machine.search(text)}) {
    if (match) {
      found.push_back(file + " has " + std::string((*match)[0]));
    }
  }
  return found;
}

std::size_t count_violations(const std::string& file, const std::string& included) {
  return violations_in(file, "#include \"" + included + "\"\n").size();
}

TEST(Layering, HoldsInTheSources) {
  const std::string root = source_path("src");
  const auto files = required(local_host().ask(ListTree{.root = root}));
  ASSERT_GT(files.size(), 100);
  for (const FileInfo& file : files) {
    if (path::extension(file.path).ends_with("pp")) {
      EXPECT_THAT(violations_in(path::relative_to(file.path, root), read_text(file.path)),
                  testing::IsEmpty());
    }
  }
}

TEST(Layering, NothingIncludesWhatIsAboveOrBesideIt) {
  EXPECT_EQ(count_violations("util/a.cpp", "model/arch.hpp"), 1);
  EXPECT_EQ(count_violations("build/a.cpp", "commands/common/subcommand.hpp"), 1);
  EXPECT_EQ(count_violations("commands/run/a.cpp", "commands/port/command.hpp"), 1);
  EXPECT_EQ(count_violations("commands/run/a.cpp", "cli/commands.hpp"), 1);
  EXPECT_EQ(count_violations("commands/run/a.cpp", "build/run_project.hpp"), 0);
}

TEST(Layering, AnAnalysisReachesNoHost) {
  EXPECT_EQ(count_violations("diagnosis/a.cpp", "host/host.hpp"), 1);
  EXPECT_EQ(count_violations("project/a.cpp", "host/host.hpp"), 1);
  EXPECT_EQ(count_violations("commands/port/rules/a.cpp", "host/host.hpp"), 1);
  EXPECT_EQ(count_violations("commands/port/rules/a.cpp", "commands/port/loop/rounds.hpp"), 1);
  EXPECT_EQ(count_violations("commands/port/loop/a.cpp", "host/host.hpp"), 0);
}

TEST(Layering, OnlyTheHostKnowsThisMachine) {
  EXPECT_EQ(violations_in("probe/a.cpp", "auto home = std::getenv(\"HOME\");").size(), 1);
  EXPECT_EQ(violations_in("host/a.cpp", "#include <regex>\n#include <unistd.h>\n").size(), 1);
  EXPECT_EQ(violations_in("util/a.cpp", "const std::string major(text);").size(), 1);
  EXPECT_EQ(violations_in("misc/a.cpp", "").size(), 1);
}

}  // namespace
}  // namespace cuready::test
