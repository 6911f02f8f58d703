#include "remote/missed_files.hpp"

#include <fmt/format.h>

#include "compat/causes.hpp"
#include "project/disk/exclusions.hpp"
#include "project/source_tree.hpp"
#include "remote/named_files.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

using LeftOut = std::pair<const std::string, Omission>;

/// The names in the lines where a tool or a program says that it lacks a file.
PathSet names_complained_of(std::string_view output) {
  static const Regex complaint(
      R"(no such file|no rule to make|not found|not exist|not an existing|does not contain|missing)"
      R"(|(?:cannot|can't|could ?n[o']t|unable to|failed to|error) )"
      R"((?:open|find|read|load|stat|access))",
      Regex::Case::ignored);
  constexpr std::size_t longest_line = 1000;
  constexpr std::size_t most_names = 2000;
  PathSet names;
  // CMake ends such a line with a colon, and names the file two lines later.
  int lines_to_take = 0;
  for (const std::string_view whole : split_lines(output)) {
    const std::string_view line = trim(whole.substr(0, longest_line));
    if (complaint.search(line)) {
      lines_to_take = line.ends_with(':') ? 3 : 1;
    }
    if (lines_to_take > 0 && names.size() < most_names) {
      --lines_to_take;
      // What Make could not make for want of a file is not itself missed.
      for (std::string& name : names_in(line.substr(0, line.find(", needed by ")))) {
        names.insert(name.substr(0, name.find_last_not_of('.') + 1));
      }
    }
  }
  names.erase("");
  return names;
}

/// The file itself, or the nearest directory above it that was left out. Null if it was sent.
const LeftOut* omission_of(const ProjectTree& tree, const std::string& file) {
  if (file == tree.root || !path::is_within(file, tree.root)) {
    return nullptr;
  }
  std::string name = path::relative_to(file, tree.root);
  for (; !name.empty() && !tree.entries.contains(name); name = path::parent(name)) {
    if (const auto found = tree.left_out.find(name); found != tree.left_out.end()) {
      return &*found;
    }
  }
  return nullptr;
}

/// A compiler names a header without the directory in which it should have been found.
std::vector<std::string> left_out_headers(const HostReader& local, const ProjectTree& tree,
                                          PathSet names) {
  constexpr std::size_t most_listed = 20'000;
  std::erase_if(names, [&](const std::string& name) {
    return !project::is_code(project::classify_file(name, "")) || path::is_absolute(name) ||
           tree.entries.contains(name);
  });
  std::vector<std::string> headers;
  const auto consider = [&](const std::string& file) {
    if (std::ranges::any_of(names, [&](const auto& name) { return file.ends_with("/" + name); })) {
      headers.push_back(file);
    }
  };
  for (const auto& [name, omission] : tree.left_out) {
    if (names.empty() || omission == Omission::unneeded || omission == Omission::local_tool) {
      continue;
    }
    const ListTree inside{path::join(tree.root, name), unsent_directories(), most_listed};
    consider(inside.root);
    for (const FileInfo& file : local.ask(inside).value_or(std::vector<FileInfo>())) {
      consider(file.path);
    }
  }
  return headers;
}

/// The line of a .cureadyignore that asks for exactly `name`.
std::string line_asking_for(std::string name) {
  for (const std::string special : {"\\", "*", "?", "["}) {
    name = replace_all(name, special, "\\" + special);
  }
  return "!/" + name;
}

Finding missed_finding(const ProjectTree& tree, const std::vector<std::string>& files) {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> evidence;
  std::vector<std::string> lines;
  for (const std::string& file : std::span(files).first(std::min(files.size(), most_named))) {
    const std::string name = path::relative_to(file, tree.root);
    const auto& [place, omission] = *omission_of(tree, file);
    evidence.push_back(fmt::format("{} stayed here: {}", name, describe(omission)));
    // A header seldom comes alone, and no pattern reaches into a directory that is named outright.
    const bool takes_all = omission == Omission::link_out || omission == Omission::cureadyignore;
    add_once(lines, "`" + line_asking_for(takes_all ? place : name) + "`");
  }
  return make_finding("file-not-sent",
                      {{"file", path::relative_to(files.front(), tree.root)},
                       {"lines", join(lines, " and ")},
                       {"rules", path::join(tree.root, project::own_ignore_name)}},
                      std::move(evidence));
}

}  // namespace

std::optional<Finding> find_missed_files(const HostReader& local, const HostReader& target,
                                         const ProjectTree& tree, const Mirror& mirror,
                                         const Lookups& lookups) {
  if (tree.left_out.empty()) {
    return std::nullopt;
  }
  const PathSet names = names_complained_of(lookups.output);
  PathSet candidates(lookups.paths.begin(), lookups.paths.end());
  for (const std::string& name : names) {
    for (const std::string& directory : lookups.directories) {
      candidates.insert(path::normalise(path::join(directory, name)));
    }
  }
  for (std::string& header : left_out_headers(local, tree, names)) {
    candidates.insert(std::move(header));
  }
  std::vector<std::string> files;
  std::vector<StatFile> questions;
  for (const std::string& file : candidates) {
    if (omission_of(tree, file) != nullptr && local.ask(StatFile{file})) {
      files.push_back(file);
      questions.push_back({mirror.counterpart(file)});
    }
  }
  if (files.empty()) {
    return std::nullopt;
  }
  const auto answers = target.ask_each(questions);
  std::vector<std::string> missed;
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (!answers[index]) {
      missed.push_back(files[index]);
    }
  }
  return missed.empty() ? std::nullopt : std::optional(missed_finding(tree, missed));
}

std::string_view describe(Omission omission) {
  switch (omission) {
    case Omission::cureadyignore:
      return "a .cureadyignore names it";
    case Omission::gitignore:
      return "Git ignores it";
    case Omission::credentials:
      return "it looks like credentials";
    case Omission::link_out:
      return "it is behind a link out of the project";
    case Omission::local_tool:
      return "it belongs to a tool on this machine";
    case Omission::unneeded:
      break;
  }
  return "without a project, only code and the files on the command line are sent";
}

}  // namespace cuready::remote
