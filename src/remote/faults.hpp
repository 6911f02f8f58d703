#pragma once

#include <optional>

#include "host/remote/shell_host.hpp"
#include "model/finding.hpp"
#include "model/target.hpp"

namespace cuready::remote {

/// What a fault means, from ssh's own words.
Finding finding_of(const LinkFault& fault, const Target& target);

/// The finding `target-disk-full`, if a program or a write there has lately told of a full disk.
std::optional<Finding> find_full_disk(const ShellHost& machine, const Target& target);

/// For work that has failed. When Slurm ends a job, the program's death can be reported before the
/// link's, so the link is tried once more and its fault() then tells the cause.
void settle_link(const ShellHost& machine, const Target& target);

}  // namespace cuready::remote
