#include "workflow/doctor.hpp"
#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "report/diagnosis_report.hpp"

namespace cuready::cli {
namespace {

class DoctorCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("[DIR]", request_.project, "A project whose needs are checked too");
    options.text_option("--save F", save_path_, "Write a snapshot fit for a public bug report");
    options.text_option("--from F", request_.snapshot, "Diagnose a snapshot, not this machine");
    toolchain_options(options, request_.toolchain);
    options.example("cuready doctor my-project");
    options.example("cuready doctor --save machine.json");
  }

  Result<Report> run(Context& context) override {
    const auto diagnosis = examine(context.host, request_);
    if (!diagnosis) {
      return failure(diagnosis.error());
    }
    if (!save_path_.empty()) {
      if (const auto saved = save_snapshot(context.host, diagnosis->inventory, save_path_);
          !saved) {
        return failure(saved.error());
      }
      context.console.progress("Saved a snapshot to " + save_path_);
    }
    return diagnosis_report(*diagnosis, context.style);
  }

 private:
  DoctorRequest request_;
  std::string save_path_;
};

}  // namespace

std::unique_ptr<Subcommand> make_doctor_command() {
  return std::make_unique<DoctorCommand>();
}

}  // namespace cuready::cli
