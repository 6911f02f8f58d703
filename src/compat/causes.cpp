#include "compat/causes.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "util/embedded.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready {

struct FixSource {
  FixTemplate pattern;
  CauseValues values;
};

namespace {

enum class Quoting : std::uint8_t { none, shell };

bool is_known(const CauseValues& values, std::string_view name) {
  const auto found = values.find(name);
  return found != values.end() && !found->second.empty();
}

std::optional<std::string> fill(std::string_view text, const CauseValues& values, Quoting quoting) {
  static const Regex placeholder(R"((?<!\$)\{([a-z][a-z0-9_]*)([!?]?)((?<=\?)[^{}]*)?\})");
  std::string result;
  std::size_t copied = 0;
  for (const Match& match : placeholder.search_all(text)) {
    result += text.substr(copied, match.position - copied);
    copied = match.position + match[0].size();
    if (is_known(values, match[1])) {
      const std::string& value = values.find(match[1])->second;
      result += quoting == Quoting::shell && match[2].empty() ? shell_quote(value) : value;
    } else if (match[2] != "?") {
      return std::nullopt;
    } else if (match[3].empty() && result.ends_with(' ')) {
      result.pop_back();
    } else {
      result += match[3];
    }
  }
  return result.append(text.substr(copied));
}

std::optional<std::string> fill_first(const std::vector<std::string>& templates,
                                      const CauseValues& values, Quoting quoting) {
  for (const std::string& text : templates) {
    if (auto filled = fill(text, values, quoting)) {
      return filled;
    }
  }
  return std::nullopt;
}

std::optional<Fix> fill_fix(const FixTemplate& fix, const CauseValues& values) {
  const auto known = [&](const std::string& name) { return is_known(values, name); };
  const auto summary = fill_first(fix.summaries, values, Quoting::none);
  if (!summary || !std::ranges::all_of(fix.when, known) || std::ranges::any_of(fix.unless, known)) {
    return std::nullopt;
  }
  return Fix{.summary = *summary,
             .command = fill_first(fix.commands, values, Quoting::shell).value_or(""),
             .source = std::make_shared<const FixSource>(FixSource{fix, values}),
             .is_alternative = fix.is_alternative};
}

std::vector<FixTemplate> read_fix_templates(TomlView tables) {
  std::vector<FixTemplate> fixes;
  for (const TomlView fix : toml_tables(tables)) {
    fixes.push_back({.summaries = toml_strings(fix["summary"]),
                     .commands = toml_strings(fix["command"]),
                     .when = toml_strings(fix["when"]),
                     .unless = toml_strings(fix["unless"]),
                     .is_alternative = fix["alternative"].value_or(false)});
  }
  return fixes;
}

}  // namespace

std::vector<std::string> all_cause_ids() {
  std::vector<std::string> ids;
  for (const EmbeddedFile& file : embedded_files_under("data/causes")) {
    ids.push_back(replace_all(path::file_name(file.path), ".toml", ""));
  }
  std::ranges::sort(ids);
  return ids;
}

Cause load_cause(std::string_view id) {
  const toml::table table = embedded_toml("data/causes/" + std::string(id) + ".toml");
  Cause cause{.id = std::string(id),
              .title = toml_string(table["title"]),
              .explanation = std::string(trim(toml_string(table["explanation"]))),
              .summaries = toml_strings(table["summary"])};
  for (const Severity severity : {Severity::warning, Severity::note}) {
    if (toml_string(table["severity"]) == name_of(severity)) {
      cause.severity = severity;
    }
  }
  cause.fixes = read_fix_templates(table["fix"]);
  cause.jetson_fixes = read_fix_templates(table["jetson_fix"]);
  return cause;
}

Finding make_finding(std::string_view id, const CauseValues& values,
                     std::vector<std::string> evidence) {
  const Cause cause = load_cause(id);
  std::erase(evidence, "");
  Finding finding{
      .id = cause.id,
      .severity = cause.severity,
      .summary = fill_first(cause.summaries, values, Quoting::none).value_or(cause.title),
      .evidence = std::move(evidence)};
  const bool is_for_jetson = is_known(values, "jetson") && !cause.jetson_fixes.empty();
  for (const FixTemplate& fix : is_for_jetson ? cause.jetson_fixes : cause.fixes) {
    if (auto filled = fill_fix(fix, values)) {
      finding.fixes.push_back(std::move(*filled));
    }
  }
  return finding;
}

Finding with_values(Finding finding, const CauseValues& more) {
  for (Fix& fix : std::exchange(finding.fixes, {})) {
    if (!fix.source) {
      finding.fixes.push_back(std::move(fix));
      continue;
    }
    CauseValues values = more;
    values.insert(fix.source->values.begin(), fix.source->values.end());
    if (auto filled = fill_fix(fix.source->pattern, values)) {
      finding.fixes.push_back(std::move(*filled));
    }
  }
  return finding;
}

Finding with_severity(Finding finding, Severity severity) {
  finding.severity = severity;
  return finding;
}

Finding finding_from(const Error& error) {
  const CauseValues values = {{"message", error.message}};
  if (error.kind == ErrorKind::target_full) {
    return make_finding("target-disk-full", {}, {error.message});
  }
  if (error.kind == ErrorKind::usage) {
    return make_finding("bad-usage", values);
  }
  return make_finding(error.kind == ErrorKind::failed ? "action-failed" : "unreadable-input",
                      values);
}

}  // namespace cuready
