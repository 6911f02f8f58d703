#include "commands/setup/command.hpp"

#include "commands/common/shared_options.hpp"
#include "commands/setup/report/report.hpp"
#include "commands/setup/setup.hpp"
#include "host/typed_path.hpp"

namespace cuready::cli {
namespace {

std::string activation_command(const HostReader& host, const std::string& venv) {
  const HostFacts& facts = host.facts();
  if (host.ask(StatFile{venv + "/conda-meta"})) {
    return "conda activate " + typed_path(facts, venv);
  }
  return ". " +
         typed_path(facts, venv + (facts.is_windows ? "/Scripts/Activate.ps1" : "/bin/activate"));
}

class SetupCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("[DIR]", request_.directory, "The project's folder (default: this one)");
    options.text_option("--venv PATH", request_.venv,
                        "The environment to use or to make (default: a new DIR/.venv)");
    options.flag("--dry-run", request_.dry_run, "Show the plan, and change nothing");
    options.flag("--no-deps", request_.no_deps, "Install no requirements besides PyTorch");
    options.option(
        "--torch V",
        [this](const std::string& text) {
          request_.torch = parse_torch_name(text);
          return expect_value(request_.torch && !request_.torch->is_cpu_only, text,
                              "a PyTorch with CUDA, such as 2.5.1 or 2.5.1+cu124");
        },
        "The PyTorch to aim for, in place of the project's pin");
    version_option(options, "--python V", request_.python,
                   "The Python to aim for, in place of the project's pin");
    options.text_option("--torch-index URL", request_.torch_index,
                        "A mirror of PyTorch's own index, with a folder for each CUDA");
    toolchain_options(options, request_.toolchain);
    options.example("cuready setup --dry-run");
    options.example("cuready setup gaussian-splatting");
    options.example("cuready setup --venv ~/envs/paper --arch sm_90");
  }

  Result<Report> run(Context& context) override {
    context.subject.set_project(context.host.facts(), request_.directory);
    context.subject.toolchain = request_.toolchain;
    const auto show = [&](const setup::SetupPlan& plan) {
      context.console.write(Channel::err, setup::plan_text(plan));
    };
    return setup::set_up(context.host, context.console, request_, show)
        .map([&](const setup::SetupResult& result) {
          const std::string activation =
              result.plan ? activation_command(context.host, result.plan->venv) : "";
          return setup::setup_report(result, activation, context.style);
        });
  }

 private:
  setup::SetupRequest request_;
};

}  // namespace

std::unique_ptr<Subcommand> make_setup() {
  return std::make_unique<SetupCommand>();
}

}  // namespace cuready::cli
