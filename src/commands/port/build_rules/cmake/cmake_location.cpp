// From version 3.0 of its policies on, and so always in CMake 4, the LOCATION of a target that the
// project builds may not be read.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/build_rules/rules.hpp"
#include "util/embedded.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

constexpr std::string_view location_module = "cuready_location.cmake";

struct LocationRead {
  std::string_view variable;
  std::string_view target;
};

std::optional<LocationRead> location_read(const BuildStatement& statement) {
  const std::vector<Word>& words = statement.words;
  if (words.empty() || words.back().text != "LOCATION") {
    return std::nullopt;
  }
  if (statement.command == "get_target_property" && words.size() == 3) {
    return LocationRead{words[0].text, words[1].text};
  }
  if (statement.command == "get_property" && words.size() == 5 && words[1].text == "TARGET") {
    return LocationRead{words[0].text, words[2].text};
  }
  return std::nullopt;
}

/// By CMake's own commands, or by a macro that is named like them.
bool builds_target(const BuildIndex& index, std::string_view target) {
  static const Regex adding(R"(\w*add_\w*(?:library|executable))");
  return std::ranges::any_of(index.active(), [&](const BuildStatement* statement) {
    return !statement->words.empty() && statement->words[0].text == target &&
           adding.match(statement->command) && !statement->has_word("IMPORTED");
  });
}

bool is_location_refused(const LocationRead& read, const BuildFile& file,
                         const RuleContext& context) {
  const bool is_blamed = std::ranges::any_of(context.diagnostics, [&](const Diagnostic& error) {
    return error.path == file.path() && error.kind == kinds::cmake_location_read;
  });
  return is_blamed ||
         (context.target.cmake >= Version{4} && builds_target(context.build, read.target));
}

Change compute_location(const BuildStatement& statement, const LocationRead& read,
                        const SourceTree& tree) {
  const BuildFile& file = *statement.file;
  Change change = change_at(
      file, statement.text, Grade::review,
      fmt::format("CMake 4 does not give the LOCATION of {}; it is worked out from the target's "
                  "properties, assuming that its path is the same in each configuration",
                  read.target),
      {replace(file, statement.text,
               fmt::format("cuready_target_location({} {})", read.variable, read.target))});
  // Inside a macro, CMAKE_CURRENT_LIST_DIR would be the caller's.
  if (!contains(file.bytes(), location_module)) {
    const std::string line =
        fmt::format("include(\"${{CMAKE_CURRENT_LIST_DIR}}/{}\")\n", location_module);
    const std::size_t start = file.bytes().size() - without_bom(file.bytes()).size();
    change.edits.push_back({file.path(), start, start, line});
  }
  const std::string module = path::join(path::parent(file.path()), location_module);
  if (tree.find(module) == nullptr) {
    change.new_files.push_back(
        {module, std::string(embedded_file(path::join("data/port", location_module)))});
  }
  return change;
}

}  // namespace

Changes cmake_location(const RuleContext& context) {
  Changes changes;
  for (const BuildStatement* statement : context.build.active()) {
    const auto read = location_read(*statement);
    if (read && path::file_name(statement->file->path()) != location_module &&
        is_location_refused(*read, *statement->file, context)) {
      changes.push_back(compute_location(*statement, *read, context.tree));
    }
  }
  return changes;
}

}  // namespace cuready::port::build
