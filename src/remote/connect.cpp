#include "remote/connect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/causes.hpp"
#include "remote/slurm.hpp"
#include "remote/targets.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// ssh gives up if it cannot make the socket through which a connection is shared.
bool is_about_control_socket(const Finding& finding) {
  return std::ranges::any_of(finding.evidence, [](const std::string& line) {
    return contains(line, "unix_listener") || contains(line, "muxserver_listen");
  });
}

}  // namespace

Connection connect(Host& local, Console& console, const Target& target, Prompts prompts) {
  const auto attempt = [&](Sharing sharing) {
    return transport_to(local, console, target, prompts, sharing)
        .and_then([&](const Transport& transport) {
          return connect_through(transport, local.facts(), console, target);
        });
  };
  Connection connection = attempt(Sharing::shared);
  if (!connection && is_about_control_socket(connection.error())) {
    return attempt(Sharing::own);
  }
  return connection;
}

Connection reach(Host& local, Console& console, const Target& target) {
  const Prompts prompts = console.is_terminal(Channel::err) ? Prompts::allowed : Prompts::never;
  return connect(local, console, target, prompts).map_error([&](Finding finding) {
    // A name that is not stored is taken for a host's, so a slip shows only as a host not reached.
    const auto nearest =
        finding.id == "target-unreachable" ? nearest_target(local, target.name) : std::nullopt;
    if (nearest && *nearest != target.name) {
      finding.fixes.insert(
          finding.fixes.begin(),
          {.summary = fmt::format("No target has this name; did you mean '{}'?", *nearest)});
    }
    return finding;
  });
}

Target login_host_of(Target target) {
  target.kind = TargetKind::ssh;
  return target;
}

tl::expected<Transport, Finding> transport_to(Host& local, Console& console, const Target& target,
                                              Prompts prompts, Sharing sharing) {
  const std::array<std::string, 1> shell = {"sh"};
  if (target.kind == TargetKind::ssh && !target.login) {
    return Transport{.command = {.words = {shell.front()}}};
  }
  const auto transport = target.kind == TargetKind::slurm
                             ? slurm_transport(local, console, target, prompts, sharing)
                             : ssh_transport(local, target, shell, prompts, sharing);
  return transport.map_error([](const Error& error) {
    return error.kind == ErrorKind::absent ? make_finding("ssh-not-installed")
                                           : finding_from(error);
  });
}

Connection connect_through(const Transport& transport, const HostFacts& local, Console& console,
                           const Target& target) {
  return open_shell_host(transport, local.environment, console)
      .map_error([&](const LinkFault& fault) { return finding_of(fault, target); });
}

}  // namespace cuready::remote
