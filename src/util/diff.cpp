#include "util/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <dtl/dtl.hpp>
#include <unordered_map>

#include "util/text.hpp"

namespace cuready {
namespace {

constexpr std::size_t context_lines = 3;

using DiffLines = std::vector<std::string_view>;

DiffLines lines_with_ends(std::string_view text) {
  DiffLines lines;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

/// The lines of one text that the other has too: a number for each line's bytes, and its place.
struct SharedLines {
  std::vector<std::size_t> numbers;
  std::vector<std::size_t> places;
};

/// Most changed lines are on one side only. Leaving them out keeps the search close to linear.
std::pair<SharedLines, SharedLines> shared_lines(const DiffLines& before, const DiffLines& after) {
  std::unordered_map<std::string_view, std::size_t> numbers;
  for (const std::string_view line : before) {
    numbers.try_emplace(line, numbers.size());
  }
  std::vector<bool> survives(numbers.size());
  SharedLines old_side;
  SharedLines new_side;
  for (std::size_t place = 0; place < after.size(); ++place) {
    if (const auto known = numbers.find(after[place]); known != numbers.end()) {
      survives[known->second] = true;
      new_side.numbers.push_back(known->second);
      new_side.places.push_back(place);
    }
  }
  for (std::size_t place = 0; place < before.size(); ++place) {
    if (const std::size_t number = numbers.at(before[place]); survives[number]) {
      old_side.numbers.push_back(number);
      old_side.places.push_back(place);
    }
  }
  return {std::move(old_side), std::move(new_side)};
}

std::vector<LineChange> compare_lines(const DiffLines& before, const DiffLines& after) {
  const auto [old_side, new_side] = shared_lines(before, after);
  dtl::Diff<std::size_t> search(old_side.numbers, new_side.numbers);
  search.compose();

  std::vector<LineChange> changes;
  LineChange open;
  const auto close_at = [&](std::size_t old_place, std::size_t new_place) {
    open.old_count = old_place - open.old_start;
    open.new_count = new_place - open.new_start;
    if (open.old_count + open.new_count > 0) {
      changes.push_back(open);
    }
    open = {.old_start = old_place + 1, .new_start = new_place + 1};
  };
  std::size_t old_index = 0;
  std::size_t new_index = 0;
  for (const auto& step : search.getSes().getSequence()) {
    if (step.second.type == dtl::SES_COMMON) {
      close_at(old_side.places[old_index], new_side.places[new_index]);
    }
    old_index += step.second.type == dtl::SES_ADD ? 0 : 1;
    new_index += step.second.type == dtl::SES_DELETE ? 0 : 1;
  }
  close_at(before.size(), after.size());
  return changes;
}

void print_lines(std::string& patch, char sign, const DiffLines& lines, std::size_t begin,
                 std::size_t end) {
  for (std::size_t index = begin; index < end; ++index) {
    patch += sign;
    patch += lines[index];
    if (!lines[index].ends_with('\n')) {
      patch += "\n\\ No newline at end of file\n";
    }
  }
}

std::string hunk_range(std::size_t start, std::size_t count) {
  return fmt::format("{},{}", count == 0 ? start : start + 1, count);
}

std::size_t old_end(const LineChange& change) {
  return change.old_start + change.old_count;
}

void print_hunk(std::string& patch, std::span<const LineChange> changes, const DiffLines& before,
                const DiffLines& after) {
  const LineChange& first = changes.front();
  const LineChange& last = changes.back();
  const std::size_t lead = std::min(context_lines, first.old_start);
  const std::size_t trail = std::min(context_lines, before.size() - old_end(last));
  const std::size_t new_span = last.new_start + last.new_count - first.new_start;
  patch += fmt::format(
      "@@ -{} +{} @@\n",
      hunk_range(first.old_start - lead, old_end(last) - first.old_start + lead + trail),
      hunk_range(first.new_start - lead, new_span + lead + trail));
  std::size_t printed = first.old_start - lead;
  for (const LineChange& change : changes) {
    print_lines(patch, ' ', before, printed, change.old_start);
    print_lines(patch, '-', before, change.old_start, old_end(change));
    print_lines(patch, '+', after, change.new_start, change.new_start + change.new_count);
    printed = old_end(change);
  }
  print_lines(patch, ' ', before, printed, printed + trail);
}

/// In C's quotes if it holds anything but printable ASCII.
std::string patch_name(std::string_view side, std::string_view path) {
  std::string name(side);
  for (const char byte : path) {
    const auto code = static_cast<unsigned char>(byte);
    if (code < ' ' || code > '~' || byte == '"' || byte == '\\') {
      name += fmt::format("\\{:03o}", code);
    } else {
      name += byte;
    }
  }
  return contains(name, "\\") || name.ends_with(' ') ? '"' + name + '"' : name;
}

std::string header_name(std::string_view side, std::string_view path, bool exists) {
  // A tab tells where a name with spaces ends.
  return exists ? patch_name(side, path) + (contains(path, " ") ? "\t" : "") : "/dev/null";
}

void print_file(std::string& patch, const FileVersions& file) {
  patch += fmt::format("--- {}\n+++ {}\n", header_name("a/", file.path, file.before.has_value()),
                       header_name("b/", file.path, file.after.has_value()));
  const DiffLines before = lines_with_ends(file.before.value_or(""));
  const DiffLines after = lines_with_ends(file.after.value_or(""));
  const std::vector<LineChange> changes = compare_lines(before, after);
  std::size_t first = 0;
  for (std::size_t next = 1; next <= changes.size(); ++next) {
    if (next == changes.size() ||
        changes[next].old_start - old_end(changes[next - 1]) > 2 * context_lines) {
      print_hunk(patch, std::span(changes).subspan(first, next - first), before, after);
      first = next;
    }
  }
}

}  // namespace

std::vector<LineChange> changed_lines(std::string_view before, std::string_view after) {
  return compare_lines(lines_with_ends(before), lines_with_ends(after));
}

std::size_t line_after(std::span<const LineChange> changes, std::size_t line) {
  const auto later = std::ranges::lower_bound(changes, line, {}, &LineChange::old_start);
  if (later == changes.begin()) {
    return line;
  }
  const LineChange& change = *std::prev(later);
  if (line > old_end(change)) {
    return line - old_end(change) + change.new_start + change.new_count;
  }
  return change.new_start + std::clamp<std::size_t>(change.new_count, 1, line - change.old_start);
}

// In a subdirectory of a repository, `git apply` silently skips files that have a "diff --git"
// header. So only empty files get one, which no other form can describe. They come last, because
// such a header would swallow the next file's.
std::string unified_diff(std::span<const FileVersions> files) {
  std::string patch;
  std::string empty_files;
  for (const FileVersions& file : files) {
    if (file.before.value_or("") != file.after.value_or("")) {
      print_file(patch, file);
    } else if (file.before != file.after) {
      empty_files +=
          fmt::format("diff --git {} {}\n{} file mode 100644\n", patch_name("a/", file.path),
                      patch_name("b/", file.path), file.after ? "new" : "deleted");
    }
  }
  return patch + empty_files;
}

}  // namespace cuready
