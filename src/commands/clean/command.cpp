#include "commands/clean/command.hpp"

#include "commands/clean/holdings.hpp"
#include "commands/clean/report.hpp"
#include "commands/common/on_option.hpp"
#include "compat/causes.hpp"
#include "util/shell.hpp"

namespace cuready::cli {
namespace {

Result<void> confirm_loss(Context& context, const std::string& at_stake) {
  if (at_stake.empty()) {
    return {};
  }
  context.console.progress("These cannot be got back once they are removed:\n" + at_stake);
  if (context.yes) {
    return {};
  }
  if (!context.console.is_terminal(Channel::in)) {
    return failure(ErrorKind::usage,
                   "there is no terminal to ask on, so nothing was removed; add --yes to remove "
                   "them, or leave out --all");
  }
  if (!context.console.confirm("Remove them?")) {
    return failure(ErrorKind::failed, "nothing was removed, as you chose");
  }
  return {};
}

class CleanCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.flag("--all", all_, "Also remove undo journals and unfetched results, after asking");
    options.flag("--dry-run", dry_run_, "Show what there is, and remove nothing");
    on_.declare(options);
    options.example("cuready clean --dry-run");
    options.example("cuready clean --on nano");
  }

  Result<Report> run(Context& context) override {
    if (!on_.is_given()) {
      return on_.run(context, [&](Host& machine) { return clean_up(context, machine); });
    }
    return on_.run_on_files(context,
                            [&](remote::ShellHost& machine) { return clean_up(context, machine); });
  }

 private:
  Result<Report> clean_up(Context& context, Host& machine) const {
    using clean::Disposal;
    std::vector<clean::Holding> holdings = clean::find_holdings(machine);
    if (all_ && !dry_run_) {
      const auto agreed = confirm_loss(context, clean::list_holdings(holdings, Disposal::ask));
      if (!agreed) {
        return failure(agreed.error());
      }
    }
    std::vector<Finding> failures;
    for (clean::Holding& holding : holdings) {
      if (holding.disposal == Disposal::safe || (all_ && holding.disposal == Disposal::ask)) {
        const auto removed = dry_run_ ? Result<void>() : clean::remove_holding(machine, holding);
        holding.removed = removed.has_value();
        if (!removed) {
          failures.push_back(finding_from(removed.error()));
        }
      }
    }
    Report report = clean::clean_report(holdings, dry_run_,
                                        on_.is_given() ? "--on " + shell_quote(on_.text()) : "");
    report.findings = std::move(failures);
    return report;
  }

  OnOption on_;
  bool all_ = false;
  bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_clean() {
  return std::make_unique<CleanCommand>();
}

}  // namespace cuready::cli
