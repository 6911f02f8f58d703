#include "apply/reversal.hpp"

#include "apply/merge.hpp"
#include "apply/startup_block.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// There is none unless the change was to a start-up block, and `now` has one block or no mark.
std::optional<Reversal> reversal_of_block(const JournalFile& file, const std::string& now,
                                          const std::string& original, const FileBytes& written) {
  const auto block = startup_block_in(now);
  const bool wrote_a_block = written && startup_block_in(*written);
  if (!block) {
    const bool was_removed = wrote_a_block && !contains(now, startup_marks.opening);
    return was_removed ? std::optional(Reversal{.bytes = now}) : std::nullopt;
  }
  const auto as_written = with_marked_block(original, "", startup_marks, *block);
  const bool is_untouched = as_written && has(file.states, state_of(*as_written));
  if (!is_untouched && !wrote_a_block) {
    return std::nullopt;
  }
  return Reversal{.bytes = with_startup_block_of(now, original),
                  .edit = is_untouched ? LaterEdit::none : LaterEdit::overlapping};
}

}  // namespace

Result<Reversal> reversal_of(const HostReader& host, const JournalEntry& entry,
                             const JournalFile& file, const FileBytes& now) {
  auto original = saved_version(host, entry, file, file.states.front());
  if (!original) {
    return failure(original.error());
  }
  if (has(file.states, state_of(now))) {
    return Reversal{.bytes = std::move(*original)};
  }
  const FileBytes written = saved_version(host, entry, file, file.latest).value_or(std::nullopt);
  if (now && entry.kind != ChangeKind::port) {
    if (auto reversal = reversal_of_block(file, *now, original->value_or(""), written)) {
      return std::move(*reversal);
    }
  }
  if (now && written && *original) {
    if (auto merged = merge_lines(*written, *now, **original)) {
      return Reversal{.bytes = std::move(merged), .edit = LaterEdit::elsewhere};
    }
  }
  return Reversal{.bytes = std::move(*original), .edit = LaterEdit::overlapping};
}

}  // namespace cuready
