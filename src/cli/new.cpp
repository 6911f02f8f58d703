#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"
#include "workflow/new_project.hpp"

namespace cuready::cli {
namespace {

class NewCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    const auto read_template = [this](const std::string& name) {
      return scaffold::parse_template(name).map([this](auto kind) { request_.kind = kind; });
    };
    options.argument("DIR", request_.directory, "The project's directory, made if need be");
    options.option("--template T", read_template, "hello (the default) or sort");
    options.option(
        "--ide I[,I...]", [this](const std::string& list) { return read_ides(list); },
        "vscode, eclipse or visualstudio; an existing project gets these files alone");
    version_option(options, "--cuda V", request_.toolchain.cuda, "The CUDA for the IDE files");
    arch_option(options, request_.toolchain.archs);
    options.flag("--dry-run", request_.dry_run, "List the files, and write nothing");
    options.example("cuready new hello");
    options.example("cuready new race --template sort --ide vscode");
  }

  Result<Report> run(Context& context) override {
    return create_project(context.host, request_).map([&](const NewProject& project) {
      return report_of(project, context);
    });
  }

 private:
  Result<void> read_ides(const std::string& list) {
    for (const std::string_view name : split(list, ',')) {
      const auto ide = scaffold::parse_ide(trim(name));
      if (!ide) {
        return failure(ide.error());
      }
      add_once(request_.ides, *ide);
    }
    return {};
  }

  [[nodiscard]] Report report_of(const NewProject& project, const Context& context) const {
    std::vector<std::vector<std::string>> rows;
    for (const std::string& file : project.created) {
      rows.push_back({request_.dry_run ? "would create" : "created", file});
    }
    for (const std::string& file : project.kept) {
      rows.push_back({"kept", file});
    }
    Report report{.body = format_table(rows),
                  .fields = {{"directory", project.root},
                             {"created", project.created},
                             {"kept", project.kept},
                             {"dry_run", request_.dry_run}}};
    if (!request_.dry_run && !project.existed) {
      const std::string place =
          path::relative_to(project.root, context.host.facts().working_directory);
      report.closing = fmt::format("{} Build and run it: cuready run {}\n",
                                   context.style.mark(Mark::good), printable(shell_quote(place)));
    }
    return report;
  }

  NewRequest request_;
};

}  // namespace

std::unique_ptr<Subcommand> make_new() {
  return std::make_unique<NewCommand>();
}

}  // namespace cuready::cli
