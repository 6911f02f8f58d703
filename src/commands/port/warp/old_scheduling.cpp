#include "commands/port/warp/old_scheduling.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "compat/architectures.hpp"
#include "compat/releases.hpp"
#include "util/lists.hpp"

namespace cuready::port {

std::size_t places_of_unproven_warps(const PortOutcome& outcome) {
  static constexpr auto warp_rules =
      std::to_array<std::string_view>({"warp-sync", "inline-ptx", "warp-lockstep", "warp-order",
                                       "lockstep-hazard", "divergent-barrier", "active-mask"});
  return static_cast<std::size_t>(std::ranges::count_if(outcome.notes, [](const Note& note) {
    return note.grade != Grade::exact && has(warp_rules, note.rule);
  }));
}

std::optional<Version> release_with_lockstep(const PortTarget& target) {
  const Arch pascal{.number = 60};
  for (const CudaRelease& release : std::views::reverse(cuda_releases())) {
    const std::vector<Arch> taken = archs_of_release(release.version);
    if (has(taken, pascal) &&
        std::ranges::all_of(target.archs, [&](Arch arch) { return has(taken, arch.plain()); })) {
      return release.version;
    }
  }
  return std::nullopt;
}

}  // namespace cuready::port
