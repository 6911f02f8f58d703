#include "apply/undo.hpp"

#include <fmt/format.h>

#include "commands/undo/command.hpp"
#include "compat/causes.hpp"
#include "host/folders.hpp"
#include "host/home.hpp"
#include "output/plan_report.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

class UndoCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("[DIR]", directory_,
                     "Where the change was made (default: here, or else your own setup)");
    options.flag("--dry-run", dry_run_, "Show what would be restored");
    options.example("cuready undo old-project");
  }

  Result<Report> run(Context& context) override {
    const std::string directory = absolute_path(context.host.facts(), directory_);
    const std::string home = home_of(context.host.facts());
    const auto undone =
        undo_last_change(context.host, {directory, directory_.empty() ? home : ""}, dry_run_);
    if (!undone) {
      return failure(undone.error());
    }
    if (!*undone) {
      return Report{.findings = {make_finding("nothing-to-undo", {{"directory", directory}})},
                    .fields = {{"undone", nullptr}, {"changes", Json::array()}}};
    }
    const Plan& plan = **undone;
    return Report{
        .body = fmt::format("{} \"{}\":\n{}", dry_run_ ? "Would undo" : "Undid",
                            printable(plan.summary), list_changes(plan)),
        .fields = {
            {"undone", plan.summary}, {"dry_run", dry_run_}, {"changes", changes_json(plan)}}};
  }

 private:
  std::string directory_;
  bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_undo() {
  return std::make_unique<UndoCommand>();
}

}  // namespace cuready::cli
