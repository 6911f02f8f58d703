#include "commands/new/scaffold/expand.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "util/embedded.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::scaffold {
namespace {

enum class Syntax : std::uint8_t { plain, quoted, xml };

Syntax syntax_of(std::string_view file, std::string_view text) {
  if (text.starts_with("<?xml")) {
    return Syntax::xml;
  }
  // YAML's double quotes follow JSON's rules.
  return file.ends_with(".json") || file == ".clangd" ? Syntax::quoted : Syntax::plain;
}

std::string escaped_for(Syntax syntax, std::string_view value) {
  constexpr std::string_view markup = "&<>\"";
  std::string text;
  for (const char letter : printable(value)) {
    const bool is_control = letter == '\t' || letter == '\n';
    if (syntax == Syntax::xml && (is_control || markup.find(letter) != std::string_view::npos)) {
      text += fmt::format("&#{};", int{letter});
    } else if (syntax == Syntax::quoted && (is_control || letter == '"' || letter == '\\')) {
      text += fmt::format("\\u{:04x}", int{letter});
    } else {
      text += letter;
    }
  }
  return text;
}

/// In one pass, so that a value that looks like a key stays as it is.
std::string fill_line(std::string_view line, const TemplateValues& values, Syntax syntax) {
  static const Regex key(R"(@([A-Z_]+)(\??)@)");
  std::string text;
  std::size_t copied = 0;
  for (const Match& match : key.search_all(line)) {
    const auto value = values.find(match[1]);
    if (value == values.end()) {
      throw std::logic_error(fmt::format("a template needs a value for {}", match[0]));
    }
    if (!match[2].empty() && value->second.empty()) {
      return "";
    }
    text += line.substr(copied, match.position - copied);
    text += escaped_for(syntax, value->second);
    copied = match.position + match[0].size();
  }
  return text.append(line.substr(copied)) + "\n";
}

std::string fill_file(std::string_view source, Syntax syntax, const TemplateValues& values,
                      const std::vector<TemplateValues>& rows) {
  std::string text;
  for (const std::string_view line : split_lines(source)) {
    if (!contains(line, "@FILE@")) {
      text += fill_line(line, values, syntax);
      continue;
    }
    for (TemplateValues row : rows) {
      row.insert(values.begin(), values.end());
      text += fill_line(line, row, syntax);
    }
  }
  return text;
}

}  // namespace

std::vector<FileChange> expand_template(std::string_view folder, const TemplateValues& values,
                                        const std::vector<TemplateValues>& rows) {
  const std::string root = path::join("data/templates", folder);
  std::vector<FileChange> files;
  for (const EmbeddedFile& file : embedded_files_under(root)) {
    const std::string name = replace_all(
        replace_all(path::relative_to(file.path, root), "dot-", "."), "NAME", values.at("NAME"));
    files.push_back(
        {.path = name, .after = fill_file(file.bytes, syntax_of(name, file.bytes), values, rows)});
  }
  return files;
}

}  // namespace cuready::scaffold
