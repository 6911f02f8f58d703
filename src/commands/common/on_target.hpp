#pragma once

#include <functional>
#include <string>

#include "commands/common/subcommand.hpp"
#include "host/remote/shell_host.hpp"
#include "model/target.hpp"
#include "remote/connect.hpp"

namespace cuready::cli {

using RemoteWork = std::function<Result<Report>(remote::ShellHost& machine)>;

/// How a later command can name `target`: "--on nano".
std::string on_words(const HostReader& local, const Target& target);

/// Reaches `target` and does `work`, which is mostly about this machine. If the link fails or the
/// target's disk fills, the report's one finding says so.
Result<Report> work_with_target(Context& context, const Target& target, const RemoteWork& work);

/// The same for work that is all about the target: the fixes are for it, and the report gains the
/// field "target".
Result<Report> work_on_target(Context& context, const Target& target, const RemoteWork& work,
                              remote::ClusterNode node);

}  // namespace cuready::cli
