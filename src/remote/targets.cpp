#include "remote/targets.hpp"

#include <fmt/format.h>

#include "host/folders.hpp"
#include "util/path.hpp"
#include "util/suggest.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready::remote {
namespace {

constexpr int target_version = 1;
constexpr std::string_view target_extension = ".toml";

std::string targets_directory(const HostReader& local) {
  return folders_of(local.facts()).data + "/targets";
}

std::string target_file(const HostReader& local, const std::string& name) {
  return fmt::format("{}/{}{}", targets_directory(local), name, target_extension);
}

Result<Target> load_target(const HostReader& local, const std::string& file) {
  return local.ask(ReadFile{.path = file}).and_then([&](const std::string& text) {
    return parse_target(text, file);
  });
}

Error no_such_target(const HostReader& local, const std::string& name) {
  const auto nearest = nearest_target(local, name);
  return {.kind = ErrorKind::usage,
          .message = fmt::format("there is no target named '{}'; {}", name,
                                 nearest ? fmt::format("did you mean '{}'?", *nearest)
                                         : "`cuready target list` shows them")};
}

}  // namespace

std::string format_target(const Target& target) {
  std::string text =
      fmt::format("version = {}\naddress = {}\n", target_version, toml_quote(address_of(target)));
  if (!target.ssh_config.empty()) {
    text += fmt::format("ssh_config = {}\n", toml_quote(target.ssh_config));
  }
  std::vector<std::string> options;
  for (const std::string& option : target.srun_options) {
    options.push_back(toml_quote(option));
  }
  return options.empty() ? text : fmt::format("{}srun_options = [{}]\n", text, join(options, ", "));
}

Result<Target> parse_target(std::string_view text, const std::string& file) {
  const auto table = parse_toml(text, file);
  if (!table) {
    return failure(table.error());
  }
  const int version = (*table)["version"].value_or(0);
  if (version != target_version) {
    return failure(ErrorKind::unrecognised,
                   file + (version > target_version ? " was written by a newer cuready"
                                                    : " is not a target: it has no version"));
  }
  auto target = parse_target_address(toml_string((*table)["address"]));
  if (!target) {
    return failure(ErrorKind::unrecognised, file + ": " + target.error().message);
  }
  const std::string_view name = path::file_name(file);
  target->name = name.substr(0, name.size() - path::extension(name).size());
  target->ssh_config = toml_string((*table)["ssh_config"]);
  target->srun_options = toml_strings((*table)["srun_options"]);
  return target;
}

std::vector<Result<Target>> list_targets(const HostReader& local) {
  const FindFiles search{.directory = targets_directory(local),
                         .pattern = fmt::format("*{}", target_extension)};
  std::vector<Result<Target>> targets;
  for (const FileInfo& file : local.ask(search).value_or(std::vector<FileInfo>())) {
    targets.push_back(load_target(local, file.path));
  }
  return targets;
}

std::optional<std::string> nearest_target(const HostReader& local, std::string_view name) {
  std::vector<std::string> names;
  for (const Result<Target>& target : list_targets(local)) {
    if (target) {
      names.push_back(target->name);
    }
  }
  return nearest_word(name, names);
}

Result<Target> load_named_target(const HostReader& local, const std::string& name) {
  return load_target(local, target_file(local, name));
}

Result<void> save_target(Host& local, const Target& target) {
  return local.write_file(target_file(local, target.name), format_target(target));
}

Result<void> remove_target(Host& local, const std::string& name) {
  if (!is_target_name(name) || !local.ask(StatFile{target_file(local, name)})) {
    return failure(no_such_target(local, name));
  }
  return local.remove(target_file(local, name));
}

Result<Target> resolve_target(const HostReader& local, const std::string& text) {
  if (is_target_name(text)) {
    auto stored = load_named_target(local, text);
    if (stored || stored.error().kind != ErrorKind::absent) {
      return stored;
    }
  }
  return parse_target_address(text);
}

}  // namespace cuready::remote
