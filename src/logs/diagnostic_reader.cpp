#include "logs/diagnostic_reader.hpp"

#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "logs/cleaning.hpp"
#include "logs/wordings.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready {
namespace {

constexpr std::size_t longest_message_line = 4096;
constexpr std::size_t longest_message = 8192;

/// A row of `lines` in data/log_rules/diagnostics.toml.
struct LineShape {
  Regex pattern;
  std::string role;
  /// For a line that has no words of its own.
  std::string message;
  /// Whether the line is a heading, and the indented lines after it are its message.
  bool continues = false;
};

const std::vector<LineShape>& line_shapes() {
  static const std::vector<LineShape> shapes = [] {
    const toml::table table = embedded_toml("data/log_rules/diagnostics.toml");
    std::vector<LineShape> rows;
    for (const TomlView row : toml_tables(table["lines"])) {
      rows.push_back({.pattern = Regex(toml_string(row["shape"])),
                      .role = toml_string(row["role"]),
                      .message = toml_string(row["message"]),
                      .continues = row["continues"].value_or(false)});
    }
    return rows;
  }();
  return shapes;
}

std::string with_plain_quotes(std::string_view raw) {
  std::string line(raw.substr(0, longest_message_line));
  explain::clean_line(line);
  for (const std::string_view quote : {"‘", "’", "`"}) {
    line = replace_all(line, quote, "'");
  }
  return line;
}

class DiagnosticReader {
 public:
  explicit DiagnosticReader(const PathFinder& find_path) : find_path_(&find_path) {}

  void read_line(std::string_view raw) {
    static const Regex entering(R"(make(?:\[\d+\])?: Entering directory '(.*)')");
    const std::string line = with_plain_quotes(raw);
    if (const auto match = entering.search(line)) {
      std::erase(folders_, (*match)[1]);
      folders_.emplace(folders_.begin(), (*match)[1]);
    }
    for (const LineShape& shape : line_shapes()) {
      if (const auto match = shape.pattern.match(line)) {
        begin_message(*match, shape);
        return;
      }
    }
    if (raw.starts_with(' ') || line.empty() || contains(line, ": note: ")) {
      continue_message(line);
    } else {
      end_message();
    }
  }

  std::vector<Diagnostic> finish() {
    end_message();
    return std::move(diagnostics_);
  }

 private:
  void begin_message(const Match& match, const LineShape& shape) {
    using explain::capture;
    end_message();
    open_ = {.path = (*find_path_)(capture(match, "path"), folders_),
             .line = parse_integer<std::size_t>(capture(match, "line")).value_or(0),
             .column = parse_integer<std::size_t>(capture(match, "column")).value_or(0),
             .message = shape.message + capture(match, "message"),
             .is_hint = shape.role == "hint",
             .blames_code = shape.role == "error_in_code"};
    text_ = match[0];
    is_heading_ = shape.continues;
  }

  void continue_message(std::string_view line) {
    if (!open_ || line.empty() || text_.size() > longest_message) {
      return;
    }
    text_.append(is_heading_ ? " " : "\n").append(line);
    if (is_heading_) {
      open_->message.append(open_->message.empty() ? "" : " ").append(line);
    }
  }

  void end_message() {
    std::optional<Diagnostic> ended = std::exchange(open_, std::nullopt);
    if (ended && seen_.emplace(ended->path, ended->line, ended->message).second) {
      explain::classify(diagnostics_.emplace_back(std::move(*ended)), text_);
    }
  }

  const PathFinder* find_path_;
  std::vector<std::string> folders_;
  std::set<std::tuple<std::string, std::size_t, std::string>> seen_;
  std::vector<Diagnostic> diagnostics_;
  /// The message that later lines may add to, and its lines so far.
  std::optional<Diagnostic> open_;
  std::string text_;
  bool is_heading_ = false;
};

}  // namespace

std::vector<Diagnostic> read_diagnostics(std::string_view output, const PathFinder& find_path) {
  DiagnosticReader reader(find_path);
  for (const std::string_view line : split_lines(output)) {
    reader.read_line(line);
  }
  return reader.finish();
}

}  // namespace cuready
