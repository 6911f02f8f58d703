// A newer compiler, or a newer GPU's code, may take more registers than the kernel's block leaves
// room for. The build succeeds, and the launch fails with error 701, which few programs check.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/engine/register_report.hpp"
#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/warp/block_size.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// The most that any instance of the kernel takes. A mangled name has its length before it.
int registers_of(std::string_view kernel, std::span<const Diagnostic> diagnostics) {
  const std::string mangled = fmt::format("{}{}", kernel.size(), kernel);
  int most = 0;
  for (const Diagnostic& use : diagnostics) {
    if (use.kind == kinds::register_count && (use.name == kernel || contains(use.name, mangled))) {
      most = std::max(most, static_cast<int>(use.number));
    }
  }
  return most;
}

Change bound(const CodeIndex& code, const LargestBlock& block, int registers) {
  const bool allows_any = block.threads == most_threads_in_a_block;
  return change_at(block.kernel->name, allows_any ? Grade::exact : Grade::review,
                   fmt::format("{} takes {} registers, so its launch with {} threads would fail{}",
                               block.kernel->name.text(), registers, block.threads,
                               allows_any ? "" : "; assumes that no launch has more threads"),
                   {insert_after(find_mark(code, block.kernel->specifiers(), SpaceMark::global),
                                 fmt::format(" __launch_bounds__({})", block.threads))});
}

}  // namespace

Changes launch_bounds(const RuleContext& context) {
  Changes changes;
  if (!has_kind(context.diagnostics, kinds::register_count)) {
    return changes;
  }
  for (const LargestBlock& block : largest_blocks(context.code)) {
    const int registers = registers_of(block.kernel->name.text(), context.diagnostics);
    if (block.threads > most_threads_with(registers)) {
      changes.push_back(bound(context.code, block, registers));
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
