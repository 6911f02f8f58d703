#include "cli/reference/help.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

std::string help_list(std::string_view title, std::span<const ParameterDescription> rows,
                      const Style& style) {
  if (rows.empty()) {
    return "";
  }
  std::size_t width = 0;
  for (const ParameterDescription& row : rows) {
    width = std::max(width, row.usage().size());
  }
  std::string text = fmt::format("\n{}:\n", title);
  for (const ParameterDescription& row : rows) {
    text += fmt::format("  {:<{}}  {}\n", row.usage(), width, style.wrapped(row.help, width + 4));
  }
  return text;
}

std::string command_help(const CommandDescription& command, const Style& style) {
  std::vector<ParameterDescription> arguments = command.arguments;
  if (!command.trailing.empty()) {
    arguments.push_back(command.parameters().back());
  }
  std::vector<ParameterDescription> options = command.options;
  append(options, common_options());
  return fmt::format("{}\n\nUsage: {}\n{}{}\nExamples:\n  {}\n", style.wrapped(command.summary, 0),
                     command.usage(), help_list("Arguments", arguments, style),
                     help_list("Options", options, style), join(command.examples, "\n  "));
}

/// `prefix` is "" or "toolchain ".
std::string group_help(std::string_view summary, const std::string& prefix,
                       std::span<const CommandDescription> commands, const Style& style) {
  std::vector<ParameterDescription> members;
  for (const CommandDescription& command : commands) {
    if (command.name.starts_with(prefix) && !contains(command.name.substr(prefix.size()), " ")) {
      members.push_back({.name = command.name.substr(prefix.size()), .help = command.summary});
    }
  }
  const std::string advice =
      fmt::format("{}`cuready {}COMMAND --help` says more.",
                  prefix.empty() ? "Start with `cuready check`. " : "", prefix);
  return fmt::format("{}\n\nUsage: cuready {}COMMAND [OPTIONS]\n{}{}\n{}\n",
                     style.wrapped(summary, 0), prefix,
                     prefix.empty() ? "       cuready --version\n" : "",
                     help_list("Commands", members, style), style.wrapped(advice, 0));
}

}  // namespace

std::string help_text(std::string_view name, std::span<const CommandDescription> commands,
                      const Style& style) {
  const auto* command =
      find_first(commands, [name](const CommandDescription& each) { return each.name == name; });
  if (command == nullptr) {
    return group_help(
        "Takes a machine and a CUDA project to \"builds, runs, and is proven right\".", "",
        commands, style);
  }
  return command->is_group ? group_help(command->summary, command->name + " ", commands, style)
                           : command_help(*command, style);
}

}  // namespace cuready::cli
