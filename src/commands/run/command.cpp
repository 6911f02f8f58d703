#include "commands/run/command.hpp"
#include "build/report.hpp"
#include "build/run_project.hpp"
#include "commands/common/cross.hpp"
#include "commands/common/project_site.hpp"
#include "commands/common/shared_options.hpp"

namespace cuready::cli {
namespace {

class RunCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("[PATH]", request_.path, "A project's directory or a .cu file (default: .)");
    toolchain_options(options, request_.toolchain);
    site_.declare(options);
    site_.declare_dry_run(options);
    cross_.declare(options);
    options.trailing(request_.words, "The program and its arguments, or its arguments alone");
    options.example("cuready run kernel.cu");
    options.example("cuready run kernel.cu -- 1000000");
    options.example("cuready run -- app --size 4096");
    options.example("cuready run --on nano --fetch out.png");
  }

  Result<Report> run(Context& context) override {
    request_.out = context.json ? Channel::err : Channel::out;
    if (cross_.is_given()) {
      return cross_.run(context, request_);
    }
    const ProjectOrder order{.build = {.path = request_.path, .toolchain = request_.toolchain},
                             .words = request_.words};
    return site_.run(context, order, [&](const Site& site) {
      RunRequest request = request_;
      request.path = site.path;
      request.toolchain = site.toolchain;
      return run_project(site.machine, site.console, request).map([&](const RunResult& result) {
        context.subject.adopt_targets_choice(result.build.toolchain);
        return run_report(result);
      });
    });
  }

 private:
  RunRequest request_;
  SiteOptions site_;
  CrossOption cross_{site_};
};

}  // namespace

std::unique_ptr<Subcommand> make_run() {
  return std::make_unique<RunCommand>();
}

}  // namespace cuready::cli
