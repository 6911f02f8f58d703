#include "apply/merge.hpp"

#include <algorithm>
#include <compare>
#include <vector>

#include "util/diff.hpp"
#include "util/lists.hpp"

namespace cuready {
namespace {

/// The bytes [begin, end) of the base give way to `text`.
struct Hunk {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string_view text;

  auto operator<=>(const Hunk&) const = default;
};

/// Where each line starts, and then the size.
std::vector<std::size_t> line_offsets(std::string_view text) {
  std::vector<std::size_t> offsets = {0};
  while (offsets.back() < text.size()) {
    offsets.push_back(std::min(text.find('\n', offsets.back()), text.size() - 1) + 1);
  }
  return offsets;
}

std::vector<Hunk> hunks_between(std::string_view base, std::string_view changed) {
  const auto old_lines = line_offsets(base);
  const auto new_lines = line_offsets(changed);
  std::vector<Hunk> hunks;
  for (const LineChange& change : changed_lines(base, changed)) {
    const std::size_t start = new_lines[change.new_start];
    hunks.push_back(
        {.begin = old_lines[change.old_start],
         .end = old_lines[change.old_start + change.old_count],
         .text = changed.substr(start, new_lines[change.new_start + change.new_count] - start)});
  }
  return hunks;
}

/// A line that lacked its end, as a file's last one may, gets it when another follows.
void add_lines(std::string& text, std::string_view lines) {
  if (!lines.empty() && !text.empty() && !text.ends_with('\n')) {
    text += '\n';
  }
  text += lines;
}

}  // namespace

std::optional<std::string> merge_lines(std::string_view base, std::string_view one,
                                       std::string_view other) {
  std::vector<Hunk> hunks = hunks_between(base, one);
  append(hunks, hunks_between(base, other));
  std::sort(hunks.begin(), hunks.end());
  hunks.erase(std::unique(hunks.begin(), hunks.end()), hunks.end());

  std::string merged;
  const Hunk* previous = nullptr;
  for (const Hunk& hunk : hunks) {
    const std::size_t done = previous != nullptr ? previous->end : 0;
    if (hunk.begin < done || (previous != nullptr && hunk.end == previous->begin)) {
      return std::nullopt;
    }
    add_lines(merged, base.substr(done, hunk.begin - done));
    add_lines(merged, hunk.text);
    previous = &hunk;
  }
  add_lines(merged, base.substr(previous != nullptr ? previous->end : 0));
  return merged;
}

}  // namespace cuready
