#include "cli/reference/pages.hpp"

#include <fmt/format.h>

#include "cli/command_line.hpp"
#include "util/embedded.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

/// One line that roff prints as it is, and whose quotes and hyphens can be pasted into a shell.
std::string roff_text(std::string_view text) {
  std::string escaped = replace_all(text, "\\", "\\e");
  for (const auto& [from, to] : {std::pair("-", "\\-"), std::pair("'", "\\(aq"),
                                 std::pair("`", "\\(ga"), std::pair("~", "\\(ti")}) {
    escaped = replace_all(escaped, from, to);
  }
  return "\\&" + escaped;
}

std::string roff_list(std::span<const ParameterDescription> parameters) {
  std::string text;
  for (const ParameterDescription& parameter : parameters) {
    text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff_text(parameter.usage()),
                        roff_text(parameter.help));
  }
  return text;
}

std::string roff_section(const CommandDescription& command) {
  std::string text = fmt::format(".SS {}\n{}.\n{}", roff_text(command.usage()),
                                 roff_text(command.summary), roff_list(command.parameters()));
  text += ".PP\n.EX\n";
  for (const std::string& example : command.examples) {
    text += roff_text(example) + "\n";
  }
  return text + ".EE\n";
}

std::string markdown_table(std::span<const ParameterDescription> parameters) {
  if (parameters.empty()) {
    return "";
  }
  std::string text = "\n| | |\n|---|---|\n";
  for (const ParameterDescription& parameter : parameters) {
    const std::string help = replace_all(replace_all(parameter.help, "|", "\\|"), "<", "\\<");
    text += fmt::format("| `{}` | {} |\n", replace_all(parameter.usage(), "|", "\\|"), help);
  }
  return text;
}

std::string markdown_section(const CommandDescription& command) {
  return fmt::format("\n## {}\n\n`{}`\n\n{}.\n{}\n```sh\n{}\n```\n", command.name, command.usage(),
                     command.summary, markdown_table(command.parameters()),
                     join(command.examples, "\n"));
}

/// A page of data/reference/ with its blanks filled in.
std::string filled_page(std::string_view name, std::span<const CommandDescription> commands,
                        std::string (*list)(std::span<const ParameterDescription>),
                        std::string (*section)(const CommandDescription&)) {
  std::string sections;
  for (const CommandDescription& command : commands) {
    sections += command.is_group ? "" : section(command);
  }
  std::string page(embedded_file(fmt::format("data/reference/{}", name)));
  page = replace_all(page, "@VERSION@", program_version());
  page = replace_all(page, "@OPTIONS@\n", list(common_options()));
  return replace_all(page, "@COMMANDS@\n", sections);
}

}  // namespace

std::string man_page(std::span<const CommandDescription> commands) {
  return filled_page("cuready.1.in", commands, roff_list, roff_section);
}

std::string markdown_reference(std::span<const CommandDescription> commands) {
  return filled_page("commands.md.in", commands, markdown_table, markdown_section);
}

}  // namespace cuready::cli
