#pragma once

#include <functional>
#include <string>

#include "commands/common/on_target.hpp"
#include "commands/common/subcommand.hpp"
#include "host/remote/shell_host.hpp"
#include "model/target.hpp"
#include "model/toolchain.hpp"

namespace cuready::cli {

/// --ssh-config FILE
void ssh_config_option(Options& options, std::string& file);
/// `target` under that option's `file`, if one was given.
Result<Target> with_ssh_config(const HostReader& local, Target target, const std::string& file);
Error ssh_config_without_on();

/// `--on TARGET`, and the `--ssh-config FILE` that goes with it.
class OnOption {
 public:
  using Work = std::function<Result<Report>(Host& machine)>;
  using PreparingWork = std::function<Result<Report>(Host& machine, const ToolchainRequest&)>;

  void declare(Options& options);

  [[nodiscard]] bool is_given() const { return !text_.empty(); }
  /// As it was typed.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// The target that `text` names, under --ssh-config.
  [[nodiscard]] Result<Target> resolve(const HostReader& local, const std::string& text) const;

  /// Does `work` on the target, or without --on, on this machine. If the link fails, the report is
  /// the one finding that says so. Otherwise it gains the field "target".
  Result<Report> run(Context& context, const Work& work) const;
  /// The same for work that has a meaning only with --on.
  Result<Report> run_remotely(Context& context, const RemoteWork& work) const;
  /// The same for work that needs only the target's files, and so starts no job on a cluster.
  /// Without --on it is bad usage.
  Result<Report> run_on_files(Context& context, const RemoteWork& work) const;
  /// Like run(), for work that prepare()s the machine in its working directory. `work` gets
  /// `options` with this project's cuready.toml filled in, which the target cannot see.
  Result<Report> run(Context& context, const ToolchainRequest& options,
                     const PreparingWork& work) const;

 private:
  std::string text_;
  std::string ssh_config_;
};

/// For work that must not save what it has learnt from a target whose link has failed.
bool has_lost_link(const HostReader& machine);

}  // namespace cuready::cli
