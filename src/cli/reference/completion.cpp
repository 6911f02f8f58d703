#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/reference/completions.hpp"

namespace cuready::cli {
namespace {

class CompletionCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("SHELL", shell_, "bash, zsh, fish or powershell");
    options.example("eval \"$(cuready completion bash)\"");
    options.example("cuready completion fish | source");
    options.example("cuready completion powershell | Out-String | Invoke-Expression");
  }

  Result<Report> run(Context& /*context*/) override {
    const auto shell = parse_shell(shell_);
    if (!shell) {
      return failure(ErrorKind::usage,
                     fmt::format("'{}' is not bash, zsh, fish or powershell", shell_));
    }
    return completion_script(*shell, describe_commands(all_commands()))
        .map([](const std::string& script) {
          return Report{.body = script, .fields = {{"script", script}}};
        });
  }

 private:
  std::string shell_;
};

}  // namespace

std::unique_ptr<Subcommand> make_completion() {
  return std::make_unique<CompletionCommand>();
}

}  // namespace cuready::cli
