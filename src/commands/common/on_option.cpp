#include "commands/common/on_option.hpp"

#include "host/folders.hpp"
#include "remote/targets.hpp"
#include "toolchain/prepare.hpp"

namespace cuready::cli {

void ssh_config_option(Options& options, std::string& file) {
  options.text_option("--ssh-config FILE", file, "The SSH configuration, in place of your own");
}

Result<Target> with_ssh_config(const HostReader& local, Target target, const std::string& file) {
  if (file.empty()) {
    return target;
  }
  target.ssh_config = absolute_path(local.facts(), file);
  return local.ask(StatFile{target.ssh_config}).map([&](const FileInfo&) { return target; });
}

Error ssh_config_without_on() {
  return {.kind = ErrorKind::usage, .message = "--ssh-config has no meaning without --on"};
}

void OnOption::declare(Options& options) {
  const auto read = [this](const std::string& text) -> Result<void> {
    if (text.empty()) {
      return failure(ErrorKind::usage, "the target's name is empty");
    }
    text_ = text;
    return {};
  };
  options.option("--on TARGET", read,
                 "Work on another machine: a name, an address or an SSH alias");
  ssh_config_option(options, ssh_config_);
}

Result<Target> OnOption::resolve(const HostReader& local, const std::string& text) const {
  return remote::resolve_target(local, text).and_then([&](Target target) {
    return with_ssh_config(local, std::move(target), ssh_config_);
  });
}

Result<Report> OnOption::run(Context& context, const Work& work) const {
  if (is_given()) {
    return run_remotely(context, work);
  }
  if (!ssh_config_.empty()) {
    return failure(ssh_config_without_on());
  }
  return work(context.host);
}

Result<Report> OnOption::run_remotely(Context& context, const RemoteWork& work) const {
  return resolve(context.host, text_).and_then([&](const Target& target) {
    return work_on_target(context, target, work, remote::ClusterNode::compute);
  });
}

Result<Report> OnOption::run_on_files(Context& context, const RemoteWork& work) const {
  if (!is_given()) {
    return failure(ErrorKind::usage, "name the machine with --on TARGET");
  }
  return resolve(context.host, text_).and_then([&](const Target& target) {
    return work_on_target(context, target, work, remote::ClusterNode::login);
  });
}

Result<Report> OnOption::run(Context& context, const ToolchainRequest& options,
                             const PreparingWork& work) const {
  context.subject.toolchain = options;
  const auto project =
      is_given() ? load_project_settings(context.host, context.host.facts().working_directory)
                 : ProjectSettings();
  if (!project) {
    return failure(project.error());
  }
  return run(context, [&](Host& machine) {
    return work(machine, request_under(project->config, options, machine.facts().environment));
  });
}

bool has_lost_link(const HostReader& machine) {
  const auto* const distant = dynamic_cast<const remote::ShellHost*>(&machine);
  return distant != nullptr && distant->fault();
}

}  // namespace cuready::cli
