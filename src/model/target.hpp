#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "util/result.hpp"

namespace cuready {

/// Whom ssh is to reach. Neither name can be taken for an option, or mean anything to a shell.
struct SshAddress {
  /// "" leaves it to the user's SSH configuration.
  std::string user;
  /// A name, an IP address without brackets, or an alias from that configuration.
  std::string host;
  std::optional<int> port;

  bool operator==(const SshAddress&) const = default;
};

enum class TargetKind : std::uint8_t { ssh, slurm };

/// Another machine, on which `--on` works.
struct Target {
  /// What the user calls it: the stored name, or else the address as it was typed.
  std::string name;
  TargetKind kind = TargetKind::ssh;
  /// Nothing only for a Slurm cluster that this machine belongs to.
  std::optional<SshAddress> login;
  /// The absolute path of a file for `ssh -F`, or "".
  std::string ssh_config;
  /// For Slurm. "" is the cluster's default.
  std::string partition;
  std::vector<std::string> srun_options;

  bool operator==(const Target&) const = default;
};

/// Reads "ssh://[user@]host[:port]", the same without "ssh://", or
/// "slurm://[[user@]host[:port]]/partition". Anything else is bad usage.
Result<Target> parse_target_address(std::string_view text);
/// In the form that parse_target_address() reads, with its scheme.
std::string address_of(const Target& target);

/// Letters, digits, `.`, `_` and `-`, starting with a letter or a digit.
bool is_target_name(std::string_view text);

}  // namespace cuready
