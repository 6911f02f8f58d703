#include "project/archs/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

const std::string one_arch = R"((?:sm_|compute_)?[1-9]\d?\.?\d(?![\w.]))";
/// One or more, with whatever quotes and separators stand between them.
const std::string arch_run = "(" + one_arch + R"((?:["']?[\s,;]+["']?)" + one_arch + ")*)";

void add_runs(const BuildStatement& statement, const Regex& pattern, ArchRuns& runs) {
  for (const Match& match : pattern.search_all(statement.text)) {
    runs.push_back({&statement, match[1]});
  }
}

/// `$(foreach a,30 35,...sm_$(a))`, and `$(call NAME,30)` of `NAME = ...sm_$(1)`.
ArchRuns make_runs(const BuildIndex& index, const BuildStatement& user, std::string_view name) {
  ArchRuns runs;
  add_runs(user, Regex(fmt::format(R"(\$\(foreach\s+{}\s*,\s*{}\s*,)", name, arch_run)), runs);
  add_runs(user, Regex(fmt::format(R"(\bfor\s+{}\s+in\s+{}\s*;)", name, arch_run)), runs);
  static const Regex defined(R"(define\s+(\w+)(?:(?!endef)[\s\S])*\z)");
  const auto position = parse_integer(name);
  if (position < 1) {
    return runs;
  }
  const std::string_view before = user.file->bytes().substr(0, user.file->offset_of(user.text));
  const auto block = defined.search(before);
  static const Regex plain(R"(\w+)");
  const std::string_view function = block ? (*block)[1] : user.variable;
  if (!plain.match(function)) {
    return runs;
  }
  const Regex call(fmt::format(R"(\$\(call\s+{}\s*,(?:[^,()]*,){{{}}}\s*({}))", function,
                               *position - 1, one_arch));
  for (const BuildFile* file : index.scope_of(*user.file)) {
    for (const BuildStatement& statement : file->statements()) {
      add_runs(statement, call, runs);
    }
  }
  return runs;
}

/// The arguments for the parameter `name` of the macro or function around the statement.
ArchRuns cmake_runs(const BuildIndex& index, const BuildStatement& user, std::string_view name) {
  const BuildStatement* head = nullptr;
  for (const BuildStatement& earlier : std::span(user.file->statements().data(), &user)) {
    if (earlier.command.ends_with("macro") || earlier.command.ends_with("function")) {
      head = earlier.command.starts_with("end") || earlier.words.empty() ? nullptr : &earlier;
    }
  }
  static const Regex arch(one_arch);
  ArchRuns runs;
  for (const BuildStatement* call :
       head == nullptr ? std::vector<const BuildStatement*>() : index.active()) {
    const auto position = static_cast<std::size_t>(
        std::ranges::find(head->words, name, &Word::text) - head->words.begin());
    if (call->command == to_lower(head->words[0].text) && position < head->words.size() &&
        position - 1 < call->words.size() && arch.match(call->words[position - 1].text)) {
      runs.push_back({call, call->words[position - 1].text});
    }
  }
  return runs;
}

/// The literals that loops and assignments give to `name`, by way of any other names.
ArchRuns python_runs(const BuildFile& file, std::string_view name) {
  ArchRuns runs;
  std::vector<std::string_view> names{name};
  for (std::size_t next = 0; next < names.size(); ++next) {
    const std::string source = fmt::format(R"((?:\bfor\s+{0}\s+in\b|^{0}\s*\+?=)\s*)", names[next]);
    const Regex literal(source + R"((?:os\.[\w.]+\(["']\w+["'],\s*)?[\[(]?\s*["']?)" + arch_run);
    const Regex other(source + R"((?:\w+\()?([A-Za-z_]\w*))");
    for (const BuildStatement& statement : file.statements()) {
      add_runs(statement, literal, runs);
      for (const Match& match : other.search_all(statement.text)) {
        add_once(names, match[1]);
      }
    }
  }
  return runs;
}

/// The names that complete `sm_` or `compute_` in the statement.
std::set<std::string_view> placeholders_in(const BuildStatement& statement) {
  static const Regex reference(R"((?<!\w)(?:sm|compute)_\$+[({]?(\w+))");
  static const Regex formatted(
      R"((?<!\w)(?:sm|compute)_(?:\{([A-Za-z_]\w*)|)"
      R"([^"'\n]*["']\s*(?:%|\+|\.format)\s*\(?\s*(?:\w+=)?(?:str\()?([A-Za-z_]\w*)))");
  const bool is_python = statement.file->language() == SourceKind::setup_py;
  std::set<std::string_view> names;
  for (const Match& match : (is_python ? formatted : reference).search_all(statement.text)) {
    names.insert(match[1].empty() ? match[2] : match[1]);
  }
  return names;
}

ArchRuns runs_feeding(const BuildIndex& index, const BuildStatement& user, std::string_view name) {
  switch (user.file->language()) {
    case SourceKind::make:
      return make_runs(index, user, name);
    case SourceKind::cmake:
      return cmake_runs(index, user, name);
    case SourceKind::setup_py:
      return python_runs(*user.file, name);
    default:
      return {};
  }
}

/// The word of a variable that is set once, to one digit.
const BuildStatement* lone_digit(const BuildIndex& index, const BuildFile& file,
                                 std::string_view name) {
  const std::vector<const BuildStatement*> settings = index.settings(file, name);
  const bool is_digit = settings.size() == 1 && settings[0]->words.size() == 1 &&
                        settings[0]->words[0].text.size() == 1;
  return is_digit ? settings[0] : nullptr;
}

}  // namespace

std::vector<RunEntry> entries_of(const ArchRun& run) {
  static const Regex entry(R"((sm_|compute_|)([\d.]+))");
  std::vector<RunEntry> entries;
  for (const Match& match : entry.search_all(run.text)) {
    entries.push_back(
        {.text = match[0], .prefix = match[1], .arch = Arch::parse(match[2]).value_or(Arch())});
  }
  return entries;
}

ArchRuns runs_used_by(const BuildIndex& index, const BuildStatement& user) {
  static const Regex fallback(R"((?<!\w)(?:sm|compute)_\$+\{\w+:?[-=](\d+)\})");
  ArchRuns runs;
  if (contains(user.text, "sm_") || contains(user.text, "compute_")) {
    add_runs(user, fallback, runs);
    for (const std::string_view name : placeholders_in(user)) {
      append(runs, runs_feeding(index, user, name));
    }
  }
  return runs;
}

ArchRuns runs_in_setting(const BuildStatement& setting) {
  static const Regex fallback(R"(\|\|\s*echo\s+["']?)" + arch_run);
  static const Regex commas(R"(=\s*["']?(sm_\d+(?:,(?:sm|compute)_\d+)+)["']?\z)");
  ArchRuns runs;
  add_runs(setting, fallback, runs);
  if (!contains(setting.text, "code")) {
    add_runs(setting, commas, runs);
  }
  return runs;
}

std::optional<DigitPair> digit_pair_used_by(const BuildIndex& index, const BuildStatement& user) {
  static const Regex pair(R"((?<!\w)(?:sm|compute)_\$[({](\w+)[)}]\$[({](\w+)[)}])");
  const auto match = contains(user.text, "_$") ? pair.search(user.text) : std::nullopt;
  const BuildStatement* first = match ? lone_digit(index, *user.file, (*match)[1]) : nullptr;
  const BuildStatement* second = match ? lone_digit(index, *user.file, (*match)[2]) : nullptr;
  if (first == nullptr || second == nullptr) {
    return std::nullopt;
  }
  const auto arch = Arch::parse(fmt::format("{}{}", first->words[0].text, second->words[0].text));
  return arch ? std::optional(DigitPair{first, second, *arch}) : std::nullopt;
}

}  // namespace cuready::project
