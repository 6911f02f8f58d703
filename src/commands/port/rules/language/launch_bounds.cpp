// A newer compiler, or a newer GPU's code, may take more registers than the kernel's block leaves
// room for. The build succeeds, and the launch fails with error 701, which few programs check.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/engine/register_report.hpp"
#include "commands/port/rules/rules.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/warp/block_size.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// The most that any instance of the kernel takes. A mangled name has its length before it.
int registers_of(std::string_view kernel, std::span<const RegisterUse> uses) {
  const std::string mangled = fmt::format("{}{}", kernel.size(), kernel);
  int most = 0;
  for (const RegisterUse& use : uses) {
    if (use.symbol == kernel || contains(use.symbol, mangled)) {
      most = std::max(most, use.registers);
    }
  }
  return most;
}

Change bound(const LargestBlock& block, int registers) {
  const bool allows_any = block.threads == most_threads_in_a_block;
  return change_at(block.kernel->name, allows_any ? Grade::exact : Grade::review,
                   fmt::format("{} takes {} registers, so its launch with {} threads would fail{}",
                               block.kernel->name.text(), registers, block.threads,
                               allows_any ? "" : "; assumes that no launch has more threads"),
                   {insert_after(block.kernel->specifiers().find({"__global__"}),
                                 fmt::format(" __launch_bounds__({})", block.threads))});
}

}  // namespace

Changes launch_bounds(const RuleContext& context) {
  std::vector<RegisterUse> uses;
  for (const Diagnostic& diagnostic : context.diagnostics) {
    if (const auto use = register_use(diagnostic)) {
      uses.push_back(*use);
    }
  }
  Changes changes;
  if (uses.empty()) {
    return changes;
  }
  for (const LargestBlock& block : largest_blocks(context.code)) {
    const int registers = registers_of(block.kernel->name.text(), uses);
    if (block.threads > most_threads_with(registers)) {
      changes.push_back(bound(block, registers));
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
