#include "commands/port/engine/result.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "compat/architectures.hpp"
#include "compat/releases.hpp"
#include "util/diff.hpp"
#include "util/lists.hpp"

namespace cuready::port {
namespace {

using LineChangesByPath = std::map<std::string, std::vector<LineChange>>;

/// Earlier toolkits take no compiler that a maintained system has.
constexpr int oldest_useful_series = 11;

std::vector<Version> earlier_series(const PortTarget& target) {
  std::map<int, Version, std::greater<>> last_of_series;
  for (const CudaRelease& release : cuda_releases()) {
    const std::vector<Arch> taken = archs_of_release(release.version);
    if (release.version.part(0) < target.cuda.part(0) &&
        release.version.part(0) >= oldest_useful_series &&
        std::ranges::all_of(target.archs, [&](Arch arch) { return has(taken, arch.plain()); })) {
      last_of_series[release.version.part(0)] = release.version;
    }
  }
  std::vector<Version> versions;
  for (const auto& series : last_of_series) {
    versions.push_back(series.second);
  }
  return versions;
}

Burden burden_of(const PortOutcome& outcome) {
  const auto count = [&](Grade grade) {
    return static_cast<std::size_t>(std::ranges::count(outcome.notes, grade, &Note::grade));
  };
  return {.manual = count(Grade::manual), .review = count(Grade::review)};
}

}  // namespace

PortOutcome followed_by(PortOutcome first, PortOutcome second) {
  LineChangesByPath backward;
  LineChangesByPath forward;
  std::map<std::string, ChangedFile> files;
  for (ChangedFile& file : first.files) {
    backward[file.path] = changed_lines(file.after.value_or(""), file.before.value_or(""));
    files[file.path] = std::move(file);
  }
  for (ChangedFile& file : second.files) {
    forward[file.path] = changed_lines(file.before.value_or(""), file.after.value_or(""));
    files.try_emplace(file.path, file).first->second.after = std::move(file.after);
  }

  PortOutcome both;
  for (auto& entry : files) {
    if (entry.second.before != entry.second.after) {
      both.files.push_back(std::move(entry.second));
    }
  }
  for (Note& note : first.notes) {
    if (note.applied) {
      note.ported_line = line_after(forward[note.path], note.ported_line);
      both.notes.push_back(std::move(note));
    }
  }
  for (Note& note : second.notes) {
    note.line = line_after(backward[note.path], note.line);
    both.notes.push_back(std::move(note));
  }
  std::ranges::stable_sort(both.notes, {},
                           [](const Note& note) { return std::tie(note.path, note.line); });
  return both;
}

std::optional<Alternative> smaller_port(const SourceTree& tree, const PortTarget& target) {
  const Burden own = burden_of(port_tree(tree, target));
  Burden burden = own;
  std::optional<Alternative> best;
  for (const Version& cuda : earlier_series(target)) {
    if (burden == Burden()) {
      break;
    }
    PortTarget older = target;
    older.cuda = cuda;
    if (const Burden left = burden_of(port_tree(tree, older)); left < burden) {
      best = {.cuda = cuda, .burden = left, .instead_of = own};
      burden = left;
    }
  }
  return best;
}

}  // namespace cuready::port
