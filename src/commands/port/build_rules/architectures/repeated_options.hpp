#pragma once

#include <optional>

#include "commands/port/build_rules/architectures/arch_groups.hpp"

namespace cuready::port::build {

/// NVIDIA's old Makefiles have a variable for each GPU, such as `GENCODE_SM20` and `GENCODE_SM30`,
/// and pass them all. Once those hold the same options, this keeps one, under a name that is true.
std::optional<Change> merge_repeated_options(const BuildFile& file,
                                             const std::vector<ArchGroup>& groups,
                                             const RuleContext& context);

}  // namespace cuready::port::build
