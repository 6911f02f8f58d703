#include "remote/connect.hpp"

#include <algorithm>
#include <array>

#include "compat/causes.hpp"
#include "remote/slurm.hpp"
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

tl::expected<Transport, Finding> transport_to(Host& local, Console& console, const Target& target,
                                              Prompts prompts, Sharing sharing) {
  const std::array<std::string, 1> shell = {"sh"};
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
