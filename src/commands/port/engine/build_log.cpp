#include "commands/port/engine/build_log.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port {
namespace {

constexpr std::size_t longest_log_line = 4096;
constexpr std::size_t longest_detail = 8192;

enum class Meaning : std::uint8_t { error, error_in_code, hint };

struct LineForm {
  /// With the groups `path`, `line`, `message` and `detail`, each optional.
  Regex pattern;
  Meaning meaning = Meaning::error;
};

const std::vector<LineForm>& line_forms() {
  static const std::string file = R"((?<path>[^:(]+))";
  static const std::string foretelling =
      R"((?<message>(?:implicit declaration|.*static-global-template-stub).*))";
  static const std::vector<LineForm> forms = {
      {Regex(file +
             R"(\((?<line>\d+)\): (?:catastrophic |fatal )?error(?: [#\w-]+)?: (?<message>.*))")},
      {Regex(file + R"(:(?<line>\d+):(?:\d+:)? (?:fatal )?error: (?<message>.*))")},
      {Regex(file + R"(:(?<line>\d+):(?:\d+:)? warning: )" + foretelling), Meaning::hint},
      {Regex(file + R"(\((?<line>\d+)\): warning(?: [#\w-]+)?: )" + foretelling), Meaning::hint},
      {Regex(R"re(\d+ (?<message>errors detected in the compilation) of "(?<path>[^"]+)"\.)re"),
       Meaning::hint},
      {Regex(
           R"(.*: note: .*?device_lambda_trait_helper<__nv_dl_wrapper_t<(?<message>__nv_dl_tag<.*))"),
       Meaning::hint},
      {Regex(R"(ptxas .*, line \d+; (?:error|fatal) *: (?<message>.*))"), Meaning::error_in_code},
      {Regex(R"((?:ptxas|nvlink) error *: (?<message>.*))"), Meaning::error_in_code},
      {Regex(R"(nvcc fatal *: (?<message>Unsupported gpu architecture.*))"),
       Meaning::error_in_code},
      {Regex(
          R"((?:nvcc|ptxas|nvlink|fatbinary) (?:fatal|error) *: (?!Ptx assembly aborted)(?<message>.*))")},
      {Regex(R"(.*?(?<message>undefined reference to .*|hidden symbol .* isn't defined))"),
       Meaning::error_in_code},
      {Regex(R"(.*?(?<message>(?:\(\.\w+[^)]*\)|[^/:]+:\d+): multiple definition of '[^']*').*)"),
       Meaning::error_in_code},
      {Regex(
          R"(\S*ld(?:\.\w+)?: (?<message>cannot (?:find|open output) .*|.*recompile with -fPI[CE].*))")},
      {Regex(
           R"(\S*make(?:\[\d+\])?: \*\*\* \[(?:(?<path><builtin>)|(?<path>[^:]+):(?<line>\d+)): (?<detail>.*)\] Error \d+)"),
       Meaning::hint},
      {Regex(
          R"(\S*make(?:\[\d+\])?: (?:\*\*\* )?(?<message>No (?:rule|targets) .*|.*: (?:No such file.*|Command not found)))")},
      {Regex(file + R"(:(?<line>\d+): (?:\*\*\* (?<message>.*)|(?<message>.*: No such file.*)))")},
      {Regex(R"(CMake Error(?: at (?<path>[^:]+):(?<line>\d+) \(\w+\))?:\s*(?<message>.*))")},
      {Regex(R"(\S+: (?:line )?\d+: (?<message>.*: (?:command )?not found))")},
      {Regex(R"((?<message>(?:icc|icpc): No such file or directory))")},
      {Regex(R"((?:(?!collect2)\S+: (?:fatal )?|configure: )error: (?<message>.*))")},
      {Regex(R"((?:Error|ERROR|Fatal error): (?<message>[A-Za-z].*))")},
  };
  return forms;
}

std::string plain_line(std::string_view raw) {
  static const Regex colour(R"(\x1b\[[0-9;]*[A-Za-z])");
  std::string line(raw.substr(0, longest_log_line));
  if (contains(line, "\x1b")) {
    const std::string coloured = line;
    for (const Match& code : colour.search_all(coloured)) {
      line = replace_all(line, code[0], "");
    }
  }
  for (const std::string_view quote : {"‘", "’", "`"}) {
    line = replace_all(line, quote, "'");
  }
  return line;
}

class LogReader {
 public:
  LogReader(const SourceTree& tree, std::string_view root) : tree_(&tree), root_(root) {
    for (const auto& entry : tree.files()) {
      by_name_.emplace(path::file_name(entry.first), entry.first);
    }
  }

  void read_line(const std::string& line) {
    static const Regex entering(R"(make(?:\[\d+\])?: Entering directory '(.*)')");
    if (const auto match = entering.search(line)) {
      std::erase(folders_, (*match)[1]);
      folders_.emplace(folders_.begin(), (*match)[1]);
    }
    for (const LineForm& form : line_forms()) {
      if (const auto match = form.pattern.match(trim(line))) {
        add(*match, form.meaning);
        is_cmake_ = line.starts_with("CMake");
        return;
      }
    }
    continue_last(line);
  }

  BuildLog take() { return std::move(log_); }

 private:
  void add(const Match& match, Meaning meaning) {
    const bool is_error = meaning != Meaning::hint;
    const auto group = [&](std::string_view name, std::string_view absent) {
      const auto found = match.named.find(name);
      return found == match.named.end() ? absent : found->second;
    };
    Diagnostic diagnostic{.path = tree_path(group("path", "")),
                          .line = parse_integer<std::size_t>(group("line", "")).value_or(0),
                          .message = std::string(group("message", is_error ? "" : failed_recipe)),
                          .detail = std::string(group("detail", "")),
                          .blames_code = meaning == Meaning::error_in_code};
    last_ = nullptr;
    if (seen_.emplace(diagnostic.path, diagnostic.line, diagnostic.message).second) {
      last_ = &(is_error ? log_.errors : log_.hints).emplace_back(std::move(diagnostic));
    }
  }

  /// CMake's message follows its heading.
  void continue_last(std::string_view line) {
    const bool continues = line.empty() || line.starts_with(' ') || contains(line, ": note: ");
    if (!continues || last_ == nullptr) {
      last_ = nullptr;
    } else if (std::string& text = is_cmake_ ? last_->message : last_->detail;
               !trim(line).empty() && text.size() < longest_detail) {
      text.append(text.empty() ? "" : (is_cmake_ ? " " : "\n")).append(trim(line));
    }
  }

  /// A relative path starts in a folder that Make entered, the latest first, or in one unknown.
  [[nodiscard]] std::string tree_path(std::string_view printed) const {
    std::vector<std::string> starts = folders_;
    starts.push_back(root_);
    for (const std::string& start : starts) {
      std::string inside = path::relative_to(path::normalise(path::join(start, printed)), root_);
      if (tree_->find(inside) != nullptr) {
        return inside;
      }
    }
    std::string tail = path::normalise(printed);
    while (tail.starts_with("../")) {
      tail.erase(0, 3);
    }
    std::vector<std::string_view> candidates;
    const auto [first, last] = by_name_.equal_range(path::file_name(tail));
    for (auto entry = first; entry != last; ++entry) {
      if (entry->second == tail || entry->second.ends_with('/' + tail)) {
        candidates.push_back(entry->second);
      }
    }
    return std::string(candidates.size() == 1 ? candidates.front() : printed);
  }

  const SourceTree* tree_;
  std::string root_;
  std::multimap<std::string_view, std::string_view> by_name_;
  std::vector<std::string> folders_;
  std::set<std::tuple<std::string, std::size_t, std::string>> seen_;
  BuildLog log_;
  Diagnostic* last_ = nullptr;
  bool is_cmake_ = false;
};

}  // namespace

BuildLog read_build_log(std::string_view output, const SourceTree& tree, std::string_view root) {
  LogReader reader(tree, root);
  for (const std::string_view line : split_lines(output)) {
    reader.read_line(plain_line(line));
  }
  BuildLog log = reader.take();
  // FindCUDA adds this for each object, after the compiler has said why.
  const auto is_echo = [](const Diagnostic& error) {
    return error.path.ends_with(".cmake") && error.message.starts_with("Error generating");
  };
  if (!std::ranges::all_of(log.errors, is_echo)) {
    std::erase_if(log.errors, is_echo);
  }
  return log;
}

std::vector<std::string> lines_up_to_failure(std::string_view output) {
  constexpr std::size_t most_shown = 10;
  const std::vector<std::string_view> lines = split_lines(trim(output));
  const auto failed =
      std::ranges::find_if(lines, [](std::string_view line) { return contains(line, ": *** ["); });
  const std::span before(lines.begin(), failed == lines.end() ? failed : std::next(failed));
  const auto shown = before.last(std::min(before.size(), most_shown));
  return {shown.begin(), shown.end()};
}

}  // namespace cuready::port
