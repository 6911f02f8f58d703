#include "commands/doctor/command.hpp"
#include "commands/common/on_option.hpp"
#include "commands/common/saved_output.hpp"
#include "commands/common/shared_options.hpp"
#include "commands/doctor/doctor.hpp"
#include "commands/doctor/fix.hpp"
#include "commands/doctor/fix_report.hpp"
#include "commands/doctor/fleet.hpp"
#include "diagnosis/report.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

class DoctorCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("[DIR]", request_.project, "A project whose needs are checked too");
    options.flag("--fix", fix_,
                 "Show and apply the fixes that need no download; `undo` reverts them");
    options.flag("--dry-run", dry_run_, "With --fix, only show them");
    options.text_option("--save F", save_path_, "Write a snapshot fit for a public bug report");
    options.text_option("--from F", request_.snapshot, "Diagnose a snapshot, not this machine");
    toolchain_options(options, request_.toolchain);
    on_.declare(options);
    options.flag("--all-nodes", all_nodes_, "Compare every node of the Slurm target's partition");
    options.example("cuready doctor my-project");
    options.example("cuready doctor --save machine.json");
    options.example("cuready doctor --on lab1,lab2,nano");
  }

  Result<Report> run(Context& context) override {
    context.subject.set_project(context.host.facts(), request_.project);
    context.subject.toolchain = request_.toolchain;
    if (fix_ && !request_.snapshot.empty()) {
      return failure(ErrorKind::usage, "--fix changes this machine, and --from describes another");
    }
    if (on_.is_given() && (fix_ || !request_.snapshot.empty())) {
      return failure(ErrorKind::usage, fix_ ? "--fix changes only this machine, and not a target"
                                            : "--from and --on each name a machine; give one");
    }
    if (all_nodes_ || contains(on_.text(), ",")) {
      return save_path_.empty() ? doctor_fleet(context, on_, all_nodes_, request_)
                                : failure(ErrorKind::usage, "--save takes one machine at a time");
    }
    return on_.run(context, [&](const Host& machine) { return run_on(machine, context); });
  }

 private:
  Result<Report> run_on(const Host& machine, Context& context) const {
    const auto diagnosis = examine(context.host, machine, request_);
    if (!diagnosis) {
      return failure(diagnosis.error());
    }
    if (!save_path_.empty() && !has_lost_link(machine)) {
      if (const auto saved =
              write_named_file(context, save_path_, snapshot_of(machine, diagnosis->inventory));
          !saved) {
        return failure(saved.error());
      }
      context.console.progress("Saved a snapshot to " + save_path_);
    }
    if (!request_.project.empty()) {
      context.subject.adopt_targets_choice(diagnosis->choice.toolchain);
    }
    if (!fix_) {
      return diagnosis_report(*diagnosis, context.style, context.subject.options());
    }
    return apply_doctor_fixes(context, request_, *diagnosis, dry_run_).map([&](const auto& done) {
      return repairs_report(done, context.host.facts(), context.style);
    });
  }

  DoctorRequest request_;
  OnOption on_;
  std::string save_path_;
  bool all_nodes_ = false;
  bool fix_ = false;
  bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_doctor() {
  return std::make_unique<DoctorCommand>();
}

}  // namespace cuready::cli
