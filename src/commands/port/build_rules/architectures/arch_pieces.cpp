// Architectures that reach `sm_` by other ways than a variable of their own: as a loop's list or a
// call's argument, as two digits in two variables, or through one of Python's format strings.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/port/build_files/editing.hpp"
#include "commands/port/build_rules/architectures/arch_variables.hpp"
#include "commands/port/build_rules/architectures/composed_ptx.hpp"
#include "commands/port/build_rules/architectures/coverage.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

const std::string one_arch = R"((?:sm_|compute_)?[1-9]\d?\.?\d(?![\w.]))";
/// One or more, with whatever quotes and separators stand between them.
const std::string arch_run = "(" + one_arch + R"((?:["']?[\s,;]+["']?)" + one_arch + ")*)";

struct ArchRun {
  const Statement* statement = nullptr;
  std::string_view text;
};
using ArchRuns = std::vector<ArchRun>;

void add_runs(const Statement& statement, const Regex& pattern, ArchRuns& runs) {
  for (const Match& match : pattern.search_all(statement.text)) {
    runs.push_back({&statement, match[1]});
  }
}

/// `$(foreach a,30 35,...sm_$(a))`, and `$(call NAME,30)` of `NAME = ...sm_$(1)`.
ArchRuns make_runs(const BuildIndex& index, const Statement& user, std::string_view name) {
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
    for (const Statement& statement : file->statements()) {
      add_runs(statement, call, runs);
    }
  }
  return runs;
}

/// The arguments for the parameter `name` of the macro or function around the statement.
ArchRuns cmake_runs(const BuildIndex& index, const Statement& user, std::string_view name) {
  const Statement* head = nullptr;
  for (const Statement& earlier : std::span(user.file->statements().data(), &user)) {
    if (earlier.command.ends_with("macro") || earlier.command.ends_with("function")) {
      head = earlier.command.starts_with("end") || earlier.words.empty() ? nullptr : &earlier;
    }
  }
  static const Regex arch(one_arch);
  ArchRuns runs;
  for (const Statement* call : head == nullptr ? std::vector<const Statement*>() : index.active()) {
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
    for (const Statement& statement : file.statements()) {
      add_runs(statement, literal, runs);
      for (const Match& match : other.search_all(statement.text)) {
        add_once(names, match[1]);
      }
    }
  }
  return runs;
}

/// The names that complete `sm_` or `compute_` in the statement.
std::set<std::string_view> placeholders_in(const Statement& statement) {
  static const Regex reference(R"((?<!\w)(?:sm|compute)_\$+[({]?(\w+))");
  static const Regex formatted(
      R"((?<!\w)(?:sm|compute)_(?:\{([A-Za-z_]\w*)|)"
      R"([^"'\n]*["']\s*(?:%|\+|\.format)\s*\(?\s*(?:\w+=)?(?:str\()?([A-Za-z_]\w*)))");
  const bool is_python = statement.file->language() == FileKind::setup_py;
  std::set<std::string_view> names;
  for (const Match& match : (is_python ? formatted : reference).search_all(statement.text)) {
    names.insert(match[1].empty() ? match[2] : match[1]);
  }
  return names;
}

ArchRuns runs_feeding(const BuildIndex& index, const Statement& user, std::string_view name) {
  switch (user.file->language()) {
    case FileKind::make:
      return make_runs(index, user, name);
    case FileKind::cmake:
      return cmake_runs(index, user, name);
    case FileKind::setup_py:
      return python_runs(*user.file, name);
    default:
      return {};
  }
}

/// Keeps the entries that nvcc takes, and adds the target's in the run's own spelling.
std::optional<Change> port_run(const ArchRun& run, const RuleContext& context) {
  static const Regex entry(R"((sm_|compute_|)([\d.]+))");
  const std::vector<Match> entries = entry.search_all(run.text);
  std::vector<Arch> refused;
  std::vector<std::string> kept;
  for (const Match& match : entries) {
    const Arch arch = Arch::parse(match[2]).value_or(Arch());
    if (is_refused(arch, *run.statement, context)) {
      refused.push_back(arch);
    } else {
      kept.emplace_back(match[0]);
    }
  }
  if (refused.empty()) {
    return std::nullopt;
  }
  const bool is_list = entries.size() > 1;
  for (const Arch arch :
       is_list ? context.target.archs : std::vector{lowest_arch(context.target)}) {
    add_once(kept, std::string(entries[0][1]) +
                       (contains(entries[0][2], ".") ? arch.dotted() : arch.digits()));
  }
  const std::size_t gap = entries[0][0].size();
  std::string text = join(kept, is_list ? run.text.substr(gap, entries[1].position - gap) : "");
  const BuildFile& file = *run.statement->file;
  std::vector<Edit> edits{replace(file, run.text, std::move(text))};
  // Python's tuple of one needs its comma.
  static const Regex tuple_end(R"(\A["']?(?=\s*\)))");
  const auto end = tuple_end.search(file.bytes().substr(edits[0].end));
  const bool has_commas = is_list && contains(run.text, ", ");
  if (end && has_commas && kept.size() == 1 && file.language() == FileKind::setup_py) {
    edits.push_back(insert_after(file, (*end)[0], ","));
  }
  if (context.target.any_gpu) {
    append(edits, ptx_for_machine_code(file));
  }
  const bool lacks_ptx = !context.target.any_gpu && stays_without_ptx(file);
  return change_at(
      file, run.text, Grade::review,
      fmt::format("{}; now {}, assuming that whatever else reads this can take that{}",
                  refusal_text(refused, context.target), join_archs(context.target.archs),
                  lacks_ptx ? "; the flags hold no PTX for later GPUs" : ""),
      std::move(edits));
}

/// The word of a variable that is set once, to one digit.
const Statement* lone_digit(const BuildIndex& index, const BuildFile& file, std::string_view name) {
  const std::vector<const Statement*> settings = index.settings(file, name);
  const bool is_digit = settings.size() == 1 && settings[0]->words.size() == 1 &&
                        settings[0]->words[0].text.size() == 1;
  return is_digit ? settings[0] : nullptr;
}

/// `sm_$(MAJOR)$(MINOR)`
std::optional<Change> port_digits(const Statement& user, const RuleContext& context) {
  static const Regex pair(R"((?<!\w)(?:sm|compute)_\$[({](\w+)[)}]\$[({](\w+)[)}])");
  const auto match = pair.search(user.text);
  const Statement* major = match ? lone_digit(context.build, *user.file, (*match)[1]) : nullptr;
  const Statement* minor = match ? lone_digit(context.build, *user.file, (*match)[2]) : nullptr;
  if (major == nullptr || minor == nullptr) {
    return std::nullopt;
  }
  const auto arch = Arch::parse(fmt::format("{}{}", major->words[0].text, minor->words[0].text));
  if (!arch || !is_refused(*arch, *major, context)) {
    return std::nullopt;
  }
  const Arch wanted = lowest_arch(context.target);
  return change_at(
      *major->file, major->words[0].text, Grade::review,
      fmt::format("{}; {} and {} now make {}, assuming that whatever else reads them can take that",
                  refusal_text({*arch}, context.target), major->variable, minor->variable,
                  wanted.sm()),
      {replace(*major->file, major->words[0].text, std::to_string(wanted.major_part())),
       replace(*minor->file, minor->words[0].text, std::to_string(wanted.minor_part()))});
}

/// `$(shell ./probe || echo 35)`, and `sm_30,sm_35` as one word.
ArchRuns runs_in_setting(const Statement& setting) {
  static const Regex fallback(R"(\|\|\s*echo\s+["']?)" + arch_run);
  static const Regex commas(R"(=\s*["']?(sm_\d+(?:,(?:sm|compute)_\d+)+)["']?\z)");
  ArchRuns runs;
  add_runs(setting, fallback, runs);
  if (!contains(setting.text, "code")) {
    add_runs(setting, commas, runs);
  }
  return runs;
}

Changes port_pieces_of(const Statement& user, const RuleContext& context) {
  std::vector<std::optional<Change>> found{port_digits(user, context)};
  static const Regex fallback(R"((?<!\w)(?:sm|compute)_\$+\{\w+:?[-=](\d+)\})");
  for (const Match& match : fallback.search_all(user.text)) {
    found.push_back(port_run({&user, match[1]}, context));
  }
  for (const std::string_view name : placeholders_in(user)) {
    for (const ArchRun& run : runs_feeding(context.build, user, name)) {
      found.push_back(port_run(run, context));
    }
  }
  Changes changes;
  for (std::optional<Change>& change : found) {
    if (change) {
      append(change->edits, add_composed_ptx(context.build, std::array{&user}));
      changes.push_back(std::move(*change));
    }
  }
  return changes;
}

}  // namespace

Changes arch_pieces(const RuleContext& context) {
  Changes changes;
  for (const Statement* statement : context.build.active()) {
    if (contains(statement->text, "sm_") || contains(statement->text, "compute_")) {
      append(changes, port_pieces_of(*statement, context));
    }
  }
  for (const auto& flow : settings_used_as_archs(context.build)) {
    for (const ArchRun& run : runs_in_setting(*flow.first)) {
      if (auto change = port_run(run, context)) {
        changes.push_back(std::move(*change));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::build
