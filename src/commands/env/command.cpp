#include <fmt/format.h>

#include "commands/common/shared_options.hpp"
#include "commands/common/startup_file.hpp"
#include "commands/env/command.hpp"
#include "diagnosis/report.hpp"
#include "toolchain/environment.hpp"
#include "toolchain/persist_environment.hpp"
#include "toolchain/prepare.hpp"
#include "toolchain/report.hpp"

namespace cuready::cli {
namespace {

Result<Report> print_environment(Host& host, const Toolchain& toolchain, Shell shell) {
  const auto changes = toolchain_environment(host, toolchain);
  if (!changes) {
    return failure(changes.error());
  }
  Json variables = Json::object();
  for (const auto& [name, value] : *changes) {
    variables[name] = value ? Json(*value) : Json(nullptr);
  }
  return shell_script(shell, *changes).map([&](const std::string& script) {
    return Report{.body = script,
                  .fields = {{"environment", variables}, {"script", script}},
                  .remarks_to_stderr = true};
  });
}

class EnvCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    const auto read_shell = [this](const std::string& text) -> Result<void> {
      shell_ = parse_shell(text);
      if (!shell_) {
        return failure(ErrorKind::usage,
                       fmt::format("'{}' is not bash, zsh, fish, powershell or cmd", text));
      }
      return {};
    };
    options.option("--shell S", read_shell, "bash, zsh, fish, powershell or cmd (default: $SHELL)");
    toolchain_options(options, request_);
    options.flag("--persist", persist_, "Keep it in one block of the shell's start-up file");
    options.flag("--dry-run", dry_run_, "With --persist, show the block and leave the file alone");
    options.example("eval \"$(cuready env)\"");
    options.example("cuready env --shell fish | source");
    options.example("cuready env --shell powershell | Out-String | Invoke-Expression");
    options.example("cuready env --shell cmd > cuda.cmd && call cuda.cmd");
    options.example("cuready env --cuda 12.9 --persist");
  }

  Result<Report> run(Context& context) override {
    context.subject.toolchain = request_;
    Host& host = context.host;
    const Result<Shell> shell = shell_ ? *shell_ : login_shell(host.facts());
    // Git Bash and its kin keep PATH in a form of their own, which Windows' would wreck.
    if (host.facts().is_windows && shell && *shell != Shell::powershell && *shell != Shell::cmd) {
      return failure(ErrorKind::usage,
                     fmt::format("on Windows, env writes for powershell or cmd; name one with "
                                 "--shell, or start this shell with `cuready exec -- {}`",
                                 name_of(*shell)));
    }
    const auto found = shell.and_then(
        [&](Shell) { return prepare(host, host.facts().working_directory, request_); });
    if (!found) {
      return failure(found.error());
    }
    const ToolchainChoice& choice = found->choice;
    if (!choice.toolchain) {
      return Report{.findings = choice.findings, .remarks_to_stderr = true};
    }
    return act(context, *choice.toolchain, *shell).map([&](Report report) {
      report.findings = choice.findings;
      report.fields["shell"] = name_of(*shell);
      report.fields["toolchain"] = json_of(choice.toolchain);
      return report;
    });
  }

 private:
  Result<Report> act(Context& context, const Toolchain& toolchain, Shell shell) const {
    if (!persist_) {
      return print_environment(context.host, toolchain, shell);
    }
    return persist_environment_plan(context.host, toolchain, shell)
        .and_then([&](const Plan& plan) { return persist_environment(context, plan, dry_run_); })
        .map([&](const StartupChange& change) {
          Report report{.body = startup_change_text(change, context.host.facts()),
                        .fields = {{"changed", change.written}}};
          if (!change.file.empty()) {
            report.fields["file"] = change.file;
          }
          return report;
        });
  }

  std::optional<Shell> shell_;
  ToolchainRequest request_;
  bool persist_ = false;
  bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_env() {
  return std::make_unique<EnvCommand>();
}

}  // namespace cuready::cli
