#include "commands/fetch/command.hpp"

#include "commands/common/workspace_option.hpp"
#include "host/folders.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

class FetchCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("PATH", path_, "A file or a directory as it would lie here; it may hold *");
    on_.declare(options);
    options.example("cuready fetch results --on nano");
  }

  Result<Report> run(Context& context) override {
    const HostFacts& local = context.host.facts();
    // A path that leads elsewhere is taken from its last directory without a wildcard.
    const std::string whole = absolute_path(local, path_);
    const std::string directory = path::is_within(whole, local.working_directory)
                                      ? local.working_directory
                                      : path::parent(whole.substr(0, whole.find('*')) + "x");
    return remote::fetch_pattern(local, directory, path_.empty() ? "" : whole)
        .and_then([&](const std::string& pattern) {
          return on_.run_on_files(context, [&](remote::ShellHost& machine) {
            return remote::fetch_from_all_copies(context.host, machine, directory, pattern)
                .map([&](const remote::FetchResult& result) { return report_of(result, context); });
          });
        });
  }

 private:
  static Report report_of(const remote::FetchResult& result, Context& context) {
    Report report;
    add_fetched(report, context, result);
    for (const std::string& file : result.fetched) {
      report.body +=
          printable(path::relative_to(file, context.host.facts().working_directory)) + "\n";
    }
    if (result.fetched.empty() && result.findings.empty()) {
      report.body = "Nothing to fetch: all that matches was sent from here or fetched before.\n";
    }
    return report;
  }

  std::string path_;
  OnOption on_;
};

}  // namespace

std::unique_ptr<Subcommand> make_fetch() {
  return std::make_unique<FetchCommand>();
}

}  // namespace cuready::cli
