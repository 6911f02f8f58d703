#include "commands/undo/command.hpp"

#include <fmt/format.h>

#include "commands/undo/report.hpp"
#include "commands/undo/undo.hpp"
#include "host/folders.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

class UndoCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    const auto read_change = [this](const std::string& text) -> Result<void> {
      scope_.change = parse_integer(text);
      if (!scope_.change) {
        return failure(ErrorKind::usage, fmt::format("'{}' is no number from `undo --list`", text));
      }
      return {};
    };
    options.argument("[DIR]", directory_,
                     "The folder or file that was changed (default: this project, or outside any, "
                     "your own setup)");
    options.flag("--list", list_, "Show the changes that can be undone");
    options.option("--change N", read_change, "Take back that change of the list, not the last");
    options.flag("--keep-edits", options_.keep_edits,
                 "Undo it although files were edited since, and keep those edits");
    options.flag("--dry-run", options_.dry_run, "Show what would be restored");
    options.example("cuready undo old-project");
    options.example("cuready undo --list");
  }

  Result<Report> run(Context& context) override {
    scope_.place = absolute_path(context.host.facts(), directory_);
    scope_.is_named = !directory_.empty();
    if (list_ && scope_.change) {
      return failure(ErrorKind::usage,
                     "--list shows the changes, and --change takes one back; give one");
    }
    if (list_) {
      const auto now = std::chrono::system_clock::now().time_since_epoch();
      return undo::list_report(undo::list_journal(context.host, scope_),
                               std::chrono::floor<std::chrono::seconds>(now));
    }
    return undo::undo_change(context.host, scope_, options_).map([&](const auto& result) {
      return undo::undo_report(result, scope_, options_.dry_run);
    });
  }

 private:
  std::string directory_;
  undo::UndoScope scope_;
  UndoOptions options_;
  bool list_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_undo() {
  return std::make_unique<UndoCommand>();
}

}  // namespace cuready::cli
