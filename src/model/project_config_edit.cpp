#include "model/project_config_edit.hpp"

#include <fmt/format.h>

#include "model/project_config.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready {
namespace {

/// toml++ counts lines and columns from 1, and columns in code points.
std::size_t offset_of(std::string_view text, toml::source_position position) {
  std::size_t offset = text.size() - without_bom(text).size();
  for (toml::source_index line = 1; line < position.line; ++line) {
    offset = text.find('\n', offset) + 1;
  }
  const auto continues = [&] {
    return (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80U;
  };
  for (toml::source_index column = 1; column < position.column && offset < text.size(); ++column) {
    do {
      ++offset;
    } while (offset < text.size() && continues());
  }
  return offset;
}

/// Adds `line` after the one that holds `offset`.
void insert_line(std::string& text, std::size_t offset, const std::string& line) {
  const std::string line_end = contains(text, "\r\n") ? "\r\n" : "\n";
  if (text.find('\n', offset) == std::string::npos && !text.empty()) {
    text += line_end;
  }
  text.insert(text.find('\n', offset) + 1, line + line_end);
}

void add_to_section(std::string& text, const toml::table& section, const std::string& entry) {
  const std::size_t start = offset_of(text, section.source().begin);
  if (section.is_inline()) {
    text.insert(start + 1, fmt::format(" {}{}", entry, section.empty() ? " " : ","));
    return;
  }
  std::size_t last = start;
  for (const auto& [key, node] : section) {
    last = std::max(last, offset_of(text, node.source().end));
  }
  const bool has_header = text[start] == '[';
  insert_line(text, last, has_header ? entry : "toolchain." + entry);
}

/// `text` is known to be a valid cuready.toml.
void set_toolchain_key(std::string& text, std::string_view key, const std::string& value) {
  // A copy of a table would forget where its nodes are.
  const auto parsed = parse_toml(text, "");
  const toml::table& table = parsed.value();
  const std::string entry = fmt::format("{} = {}", key, value);
  if (const toml::node* old = table["toolchain"][key].node()) {
    const std::size_t start = offset_of(text, old->source().begin);
    text.replace(start, offset_of(text, old->source().end) - start, value);
  } else if (const toml::table* section = table["toolchain"].as_table()) {
    add_to_section(text, *section, entry);
  } else {
    for (const std::string& line : {std::string(), std::string("[toolchain]"), entry}) {
      insert_line(text, text.size() - 1, line);
    }
  }
}

}  // namespace

Result<std::string> with_toolchain_pins(std::string_view text, std::string_view name,
                                        const ToolchainRequest& pins) {
  if (const auto valid = parse_project_config(text, name); !valid) {
    return failure(valid.error());
  }
  std::string edited(text.empty() ? "version = 1\n" : text);
  if (pins.cuda) {
    set_toolchain_key(edited, "cuda", toml_quote(pins.cuda->text()));
  }
  if (pins.compiler) {
    set_toolchain_key(edited, "compiler", toml_quote(pins.compiler->text()));
  }
  if (!pins.archs.empty()) {
    set_toolchain_key(edited, "arch", fmt::format("[\"{}\"]", join_archs(pins.archs, "\", \"")));
  }
  return parse_project_config(edited, name).map([&](const ProjectConfig&) { return edited; });
}

}  // namespace cuready
