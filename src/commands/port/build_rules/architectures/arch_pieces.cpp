// Architectures that reach `sm_` by other ways than a variable of their own: as a loop's list or a
// call's argument, as two digits in two variables, or through one of Python's format strings.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/port/build_rules/architectures/composed_ptx.hpp"
#include "commands/port/build_rules/architectures/coverage.hpp"
#include "commands/port/build_rules/architectures/older_gpus.hpp"
#include "commands/port/build_rules/editing.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "project/archs/runs.hpp"
#include "project/archs/variables.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

using project::ArchRun;

/// Keeps the entries that nvcc takes, and adds the target's in the run's own spelling.
std::optional<Change> port_run(const ArchRun& run, const RuleContext& context) {
  const std::vector<project::RunEntry> entries = entries_of(run);
  std::vector<Arch> refused;
  std::vector<Arch> kept_archs;
  std::vector<std::string> kept;
  for (const project::RunEntry& entry : entries) {
    if (is_refused(entry.arch, *run.statement, context)) {
      refused.push_back(entry.arch);
    } else {
      kept_archs.push_back(entry.arch);
      kept.emplace_back(entry.text);
    }
  }
  if (refused.empty()) {
    return std::nullopt;
  }
  const bool is_list = entries.size() > 1;
  std::vector<Arch> wanted =
      is_list ? context.target.archs : std::vector{lowest_arch(context.target)};
  // A list of `sm_` names goes with a virtual architecture, which is set elsewhere.
  if (const auto oldest = oldest_gpu_lost(refused, kept_archs, context.target);
      oldest && is_list && entries[0].prefix.empty()) {
    wanted.insert(wanted.begin(), *oldest);
  }
  for (const Arch arch : wanted) {
    add_once(kept, std::string(entries[0].prefix) +
                       (contains(entries[0].text, ".") ? arch.dotted() : arch.digits()));
  }
  const BuildFile& file = *run.statement->file;
  const std::size_t gap = entries[0].text.size();
  const std::size_t second =
      is_list ? file.offset_of(entries[1].text) - file.offset_of(run.text) : gap;
  std::string text = join(kept, run.text.substr(gap, second - gap));
  std::vector<Edit> edits{replace(file, run.text, std::move(text))};
  // Python's tuple of one needs its comma.
  static const Regex tuple_end(R"(\A["']?(?=\s*\)))");
  const auto end = tuple_end.search(file.bytes().substr(edits[0].end));
  const bool has_commas = is_list && contains(run.text, ", ");
  if (end && has_commas && kept.size() == 1 && file.language() == SourceKind::setup_py) {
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

/// `sm_$(MAJOR)$(MINOR)`
std::optional<Change> port_digits(const BuildStatement& user, const RuleContext& context) {
  const auto pair = digit_pair_used_by(context.build, user);
  if (!pair || !is_refused(pair->arch, *pair->first, context)) {
    return std::nullopt;
  }
  const BuildStatement* major = pair->first;
  const BuildStatement* minor = pair->second;
  const Arch wanted = lowest_arch(context.target);
  return change_at(
      *major->file, major->words[0].text, Grade::review,
      fmt::format("{}; {} and {} now make {}, assuming that whatever else reads them can take that",
                  refusal_text({pair->arch}, context.target), major->variable, minor->variable,
                  wanted.sm()),
      {replace(*major->file, major->words[0].text, std::to_string(wanted.major_part())),
       replace(*minor->file, minor->words[0].text, std::to_string(wanted.minor_part()))});
}

Changes port_pieces_of(const BuildStatement& user, const RuleContext& context) {
  std::vector<std::optional<Change>> found{port_digits(user, context)};
  for (const ArchRun& run : runs_used_by(context.build, user)) {
    found.push_back(port_run(run, context));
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
  for (const BuildStatement* statement : context.build.active()) {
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
