#include "commands/port/report/report.hpp"

#include "commands/common/shared_options.hpp"
#include "commands/port/command.hpp"
#include "commands/port/loop/port_project.hpp"

namespace cuready::cli {
namespace {

class PortCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("DIR", request_.directory, "The project's folder");
    options.flag("--write", request_.write, "Change the files instead of printing a patch");
    options.flag("--exact-only", request_.exact_only, "Make no edit that rests on an assumption");
    options.flag("--dry-run", dry_run_, "Print the patch, and neither write nor build");
    toolchain_options(options, request_.toolchain);
    options.trailing(
        request_.build_command,
        "A build command to run in DIR, rewriting until it succeeds (implies --write)");
    options.example("cuready port . > port.patch");
    options.example("cuready port . -- make -j8");
    options.example("cuready port . --cuda 10.0 --arch sm_75 --write");
  }

  Result<Report> run(Context& context) override {
    if (request_.directory.empty()) {
      return failure(ErrorKind::usage, "DIR is empty; give . for the current folder");
    }
    context.subject.set_project(context.host.facts(), request_.directory);
    context.subject.toolchain = request_.toolchain;
    if (dry_run_) {
      request_.write = false;
      request_.build_command.clear();
    }
    return port_project(context.host, context.console, request_).map([&](const auto& result) {
      return port_report(result, context.console.is_terminal(Channel::out));
    });
  }

 private:
  PortRequest request_;
  bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_port() {
  return std::make_unique<PortCommand>();
}

}  // namespace cuready::cli
