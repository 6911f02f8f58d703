#include "project/disk/exclusions.hpp"

#include "host/conventions.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

constexpr std::string_view git_ignore_name = ".gitignore";

Command git_command(const std::string& directory, std::vector<std::string> arguments) {
  // A repository's own configuration could name a program for git to run as its monitor.
  Command command{.words = {"git", "-c", "core.fsmonitor="},
                  .directory = directory,
                  .deadline = std::chrono::minutes(1)};
  append(command.words, std::move(arguments));
  return command;
}

/// core.excludesFile as the user's own configuration files set it, or "". A home directory may well
/// be shared with a machine that has git.
std::string excludes_file_in(const HostReader& local, const std::vector<ReadFile>& configurations,
                             const std::string& home) {
  static const Regex setting(R"re(^\s*(?:\[core\]\s*)?excludesfile\s*=\s*"?(~?)([^"#;\r\n]+))re",
                             Regex::Case::ignored);
  std::string file;
  for (const ReadFile::Answer& bytes : local.ask_each(configurations)) {
    const std::string text = bytes.value_or("");
    for (const Match& match : setting.search_all(text)) {
      file = (match[1].empty() ? "" : home) + std::string(trim(match[2]));
    }
  }
  return file;
}

/// The file that core.excludesFile names for `directory`, or else Git's default.
std::string global_ignore_file(const HostReader& local, const std::string& directory) {
  const HostFacts& facts = local.facts();
  const std::string home =
      path_variable(facts, facts.environment.contains("HOME") ? "HOME" : "USERPROFILE");
  const std::string xdg = path_variable(facts, "XDG_CONFIG_HOME");
  const std::string settings = (xdg.empty() ? home + "/.config" : xdg) + "/git";
  const Outcome asked =
      local.ask(git_command(directory, {"config", "--path", "--get", "core.excludesFile"}));
  const std::string file =
      asked.ending == Ending::exited
          ? std::string(first_line(asked.out))
          : excludes_file_in(
                local, {{.path = settings + "/config"}, {.path = home + "/.gitconfig"}}, home);
  return file.empty() ? settings + "/ignore" : path::join(directory, portable_path(facts, file));
}

/// In a submodule or a linked work tree, .git is a file that leads to the repository.
std::string repository_of(const HostReader& local, const std::string& top) {
  constexpr std::string_view key = "gitdir: ";
  const std::string pointer = local.ask(ReadFile{.path = top + "/.git"}).value_or("");
  if (!pointer.starts_with(key)) {
    return top + "/.git";
  }
  const std::string own = path::join(top, first_line(std::string_view(pointer).substr(key.size())));
  const std::string common = local.ask(ReadFile{.path = own + "/commondir"}).value_or(".");
  return path::join(own, first_line(common));
}

}  // namespace

std::optional<std::string> work_tree_of(const HostReader& local, const std::string& directory) {
  for (std::string place = directory; place != path::parent(place); place = path::parent(place)) {
    if (local.ask(StatFile{place + "/.git"})) {
      return place;
    }
  }
  return std::nullopt;
}

Exclusions::Exclusions(const HostReader& local, const std::string& root, const std::string& outer,
                       std::string spared)
    : local_(&local), spared_(std::move(spared)) {
  const std::string top = work_tree_of(local, root).value_or("");
  if (top.empty()) {
    global_.read(local, global_ignore_file(local, root), root, spared_);
  } else if (top != root) {
    read_repository(top, root);
  }
  const auto is_below = [](const std::string& place, const std::string& limit) {
    return place != limit && path::is_within(place, limit);
  };
  for (std::string place = root; is_below(place, top) || is_below(place, outer);) {
    place = path::parent(place);
    read_rule_file(git_, path::join(place, git_ignore_name));
    read_rule_file(own_, path::join(place, own_ignore_name));
  }
}

void Exclusions::read_rule_file(RuleFiles& rules, const std::string& file) {
  const std::string directory = path::parent(file);
  rules.read(*local_, file, directory, directory == path::parent(spared_) ? "" : spared_);
}

void Exclusions::read_repository(const std::string& top, const std::string& directory) {
  repository_.read(*local_, repository_of(*local_, top) + "/info/exclude", top, spared_);
  global_.read(*local_, global_ignore_file(*local_, top), top, spared_);
  const Outcome listing = local_->ask(git_command(directory, {"ls-files", "-z", "--cached"}));
  for (const std::string_view name : split(listing.out, '\0')) {
    std::string file = path::join(directory, name);
    while (!name.empty() && file.size() > directory.size() && tracked_.insert(file).second) {
      file = path::parent(file);
    }
  }
}

void Exclusions::read_rules_among(std::span<const FileInfo> files) {
  for (const FileInfo& file : files) {
    const std::string_view name = path::file_name(file.path);
    if (name == ".git") {
      read_repository(path::parent(file.path), path::parent(file.path));
    } else if (name == git_ignore_name || name == own_ignore_name) {
      read_rule_file(name == git_ignore_name ? git_ : own_, file.path);
    }
  }
}

bool Exclusions::git_ignores(const FileInfo& file) const {
  for (const RuleFiles* rules : {&git_, &repository_, &global_}) {
    if (const auto verdict = rules->ignores(file)) {
      return *verdict;
    }
  }
  return false;
}

}  // namespace cuready::project
