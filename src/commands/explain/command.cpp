#include "commands/explain/command.hpp"
#include "build/explain_log.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

class ExplainCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("[LOG]", log_, "A file of build or run output; without one, standard input");
    options.flag("--log-only", log_only_, "Ignore this machine, as for a log from another one");
    options.example("make 2>&1 | cuready explain");
    options.example("cuready explain ci.log --log-only");
  }

  Result<Report> run(Context& context) override {
    return read_log(context).map([&](const explain::Scan& scan) {
      explain::Explanation explanation =
          log_only_ ? explain::explain(scan, nullptr) : explain_scan(scan, context.host);
      return Report{.findings = std::move(explanation.findings),
                    .fields = {{"line", explanation.line ? Json(*explanation.line) : Json()}}};
    });
  }

 private:
  Result<explain::Scan> read_log(Context& context) const {
    if (log_.empty() && context.console.is_terminal(Channel::in)) {
      return failure(ErrorKind::usage, "Name a log, or pipe one in: make 2>&1 | cuready explain");
    }
    if (log_.empty() || log_ == "-") {
      return scan_log(context.console.input());
    }
    const auto stream = context.host.open_stream(log_);
    if (stream) {
      return scan_log(**stream);
    }
    Error error = stream.error();
    if (contains(log_, ": ")) {
      error.message += "; if that is the error itself, pipe it in: echo 'TEXT' | cuready explain";
    }
    return failure(error);
  }

  std::string log_;
  bool log_only_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_explain() {
  return std::make_unique<ExplainCommand>();
}

}  // namespace cuready::cli
