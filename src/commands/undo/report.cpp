#include "commands/undo/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compat/causes.hpp"
#include "output/plan_report.hpp"
#include "util/text.hpp"

namespace cuready::undo {
namespace {

std::string age_in_words(std::chrono::seconds age) {
  const auto minutes = static_cast<std::uint64_t>(std::max<std::int64_t>(age.count(), 0)) / 60;
  constexpr std::uint64_t day = std::uint64_t{24} * 60;
  if (minutes == 0) {
    return "just now";
  }
  if (minutes < 60) {
    return counted(minutes, "minute") + " ago";
  }
  return (minutes < 2 * day ? counted(minutes / 60, "hour") : counted(minutes / day, "day")) +
         " ago";
}

Finding damaged_finding(const std::vector<DamagedEntry>& damaged, Severity severity) {
  std::vector<std::string> evidence;
  for (const DamagedEntry& entry : damaged) {
    evidence.push_back(entry.error.message);
  }
  return with_severity(make_finding("journal-damaged", {}, evidence), severity);
}

Finding nothing_finding(const UndoResult& result, const UndoScope& scope) {
  constexpr std::size_t most_shown = 5;
  std::vector<std::string> evidence;
  if (result.undone) {
    evidence.push_back(
        fmt::format("every file is as it was before \"{}\", which stays in the journal",
                    result.undone->plan.summary));
  }
  for (const ListedChange& other :
       std::span(result.others).first(std::min(result.others.size(), most_shown))) {
    evidence.push_back(fmt::format("change {}, \"{}\", was made in {}{}", other.number,
                                   other.summary, other.root,
                                   other.root_is_gone ? ", which is gone" : ""));
  }
  const std::string change = result.others.empty() ? "" : std::to_string(result.others[0].number);
  return make_finding("nothing-to-undo", {{"directory", scope.place}, {"change", change}},
                      evidence);
}

std::string undone_text(const UndoResult& result, bool dry_run) {
  const Undone& undone = *result.undone;
  std::string text = fmt::format(
      "{} \"{}\"{}:\n{}", dry_run ? "Would undo" : "Undid", undone.plan.summary,
      result.moved_from ? ", made in " + *result.moved_from : "", list_changes(undone.plan));
  if (!undone.merged.empty()) {
    text += fmt::format("Your later edits stay in {}.\n", join(undone.merged, ", "));
  }
  return printable(text);
}

}  // namespace

Report undo_report(const UndoResult& result, const UndoScope& scope, bool dry_run) {
  Report report;
  const bool restored = result.undone && !result.undone->plan.changes.empty();
  if (!result.damaged.empty()) {
    report.findings.push_back(
        damaged_finding(result.damaged, restored ? Severity::warning : Severity::error));
  }
  if (!restored) {
    report.findings.push_back(nothing_finding(result, scope));
    report.fields = {{"undone", nullptr}, {"changes", Json::array()}};
    return report;
  }
  const Undone& undone = *result.undone;
  if (!undone.kept.empty()) {
    std::vector<std::string> evidence;
    for (const std::string& copy : undone.kept) {
      evidence.push_back(
          fmt::format("the later version {} {}", dry_run ? "would go to" : "is in", copy));
    }
    report.findings.push_back(make_finding(
        "both-versions-kept", {{"files", counted(evidence.size(), "file")}}, evidence));
  }
  report.body = undone_text(result, dry_run);
  report.fields = {{"undone", undone.plan.summary},
                   {"dry_run", dry_run},
                   {"changes", changes_json(undone.plan)},
                   {"kept", undone.kept}};
  return report;
}

Report list_report(const ChangeList& list, std::chrono::seconds now) {
  std::vector<std::vector<std::string>> rows = {{"Change", "When", "What", "Files", "Where"}};
  Json entries = Json::array();
  for (const ListedChange& change : list.changes) {
    rows.push_back({std::to_string(change.number), age_in_words(now - change.time),
                    change.summary + (change.unfinished ? " (unfinished)" : ""),
                    std::to_string(change.files),
                    change.root + (change.root_is_gone ? " (moved or deleted)" : "")});
    entries.push_back({{"change", change.number},
                       {"summary", change.summary},
                       {"directory", change.root},
                       {"files", change.files},
                       {"time", change.time.count()},
                       {"unfinished", change.unfinished},
                       {"directory_exists", !change.root_is_gone}});
  }
  Report report{.body = list.changes.empty() ? "There is no change to undo.\n" : format_table(rows),
                .fields = {{"entries", entries}}};
  if (!list.damaged.empty()) {
    report.findings.push_back(damaged_finding(list.damaged, Severity::warning));
  }
  return report;
}

}  // namespace cuready::undo
