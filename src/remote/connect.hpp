#pragma once

#include <memory>

#include "host/remote/shell_host.hpp"
#include "host/remote/ssh.hpp"
#include "model/finding.hpp"
#include "model/target.hpp"
#include "remote/faults.hpp"

namespace cuready::remote {

/// A target that was reached, or the one finding that says why not.
using Connection = tl::expected<std::unique_ptr<ShellHost>, Finding>;

/// `console` must outlive the result.
Connection connect(Host& local, Console& console, const Target& target, Prompts prompts);

/// The same for a user who waits: ssh may ask on a terminal, and an unknown name gets a suggestion.
Connection reach(Host& local, Console& console, const Target& target);

/// Where on a cluster a command works. For any other target both are the one machine.
enum class ClusterNode : std::uint8_t { compute, login };

/// The machine that has the target's files and needs no job: for Slurm its login host, or this
/// machine if that belongs to the cluster.
Target login_host_of(Target target);

/// The two halves of connect(). The first runs local programs, so it is for one thread alone; the
/// second may be called for many targets at once, each from the thread that will use its host.
tl::expected<Transport, Finding> transport_to(Host& local, Console& console, const Target& target,
                                              Prompts prompts, Sharing sharing = Sharing::shared);
Connection connect_through(const Transport& transport, const HostFacts& local, Console& console,
                           const Target& target);

}  // namespace cuready::remote
