#include <fmt/format.h>

#include "commands/common/on_option.hpp"
#include "commands/common/shared_options.hpp"
#include "commands/new/command.hpp"
#include "commands/new/new_project.hpp"
#include "host/typed_path.hpp"
#include "model/target.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

class NewCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    const auto read_template = [this](const std::string& name) {
      return scaffold::parse_template(name).map([this](auto kind) { request_.kind = kind; });
    };
    options.argument("[DIR]", request_.directory, "The project's directory, made if need be");
    options.option("--template T", read_template, "hello (the default) or sort");
    options.option(
        "--ide I[,I...]", [this](const std::string& list) { return read_ides(list); },
        "vscode, eclipse or visualstudio; an existing project gets these files alone");
    const auto read_on = [this](const std::string& text) {
      return parse_target_address(text).map([this](Target target) { target_ = std::move(target); });
    };
    options.option("--on TARGET", read_on, "The machine for the IDE's remote entries");
    ssh_config_option(options, ssh_config_);
    cuda_option(options, request_.toolchain.cuda, "The CUDA for the IDE files");
    arch_option(options, request_.toolchain.archs);
    options.flag("--export-template", request_.export_template,
                 "Make a Visual Studio project template of DIR, or without DIR of --template");
    options.text_option("--template-folder F", request_.template_folder,
                        "Where that goes, if Visual Studio's options name another folder");
    options.flag("--dry-run", request_.dry_run, "List the files, and write nothing");
    options.example("cuready new hello");
    options.example("cuready new race --template sort --ide vscode");
    options.example("cuready new hello --ide eclipse --on nano");
    options.example("cuready new --export-template");
  }

  Result<Report> run(Context& context) override {
    context.subject.set_project(context.host.facts(), request_.directory);
    context.subject.toolchain = request_.toolchain;
    return read_target(context.host)
        .and_then([&] { return create_project(context.host, request_); })
        .map([&](const NewProject& project) { return report_of(project, context); });
  }

 private:
  Result<void> read_target(const HostReader& local) {
    if (!target_) {
      return ssh_config_.empty() ? Result<void>() : failure(ssh_config_without_on());
    }
    if (!has(request_.ides, scaffold::Ide::vscode) && !has(request_.ides, scaffold::Ide::eclipse)) {
      return failure(ErrorKind::usage, "here --on goes with --ide vscode or --ide eclipse");
    }
    return with_ssh_config(local, *target_, ssh_config_).map([this](const Target& target) {
      request_.target = {.name = target.name, .ssh_config = target.ssh_config};
    });
  }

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
    const auto& toolset = project.toolset;
    return {.body = format_table(rows),
            .findings = project.findings,
            .closing = request_.dry_run ? "" : next_steps(project, context),
            .fields = {{"directory", project.root},
                       {"created", project.created},
                       {"kept", project.kept},
                       {"dry_run", request_.dry_run},
                       {"toolset", toolset ? Json(toolset->platform_toolset()) : Json()},
                       {"template",
                        project.template_file.empty() ? Json() : Json(project.template_file)}}};
  }

  [[nodiscard]] std::string next_steps(const NewProject& project, const Context& context) const {
    const HostFacts& facts = context.host.facts();
    std::vector<std::string> steps;
    if (const auto& toolset = project.toolset) {
      steps.push_back(fmt::format("It uses the toolset {} ({}) of Visual Studio {}.",
                                  toolset->platform_toolset(), toolset->version.text(),
                                  visual_studio_year(toolset->visual_studio)));
    }
    if (project.template_is_installed) {
      steps.emplace_back("Restart Visual Studio, and look for the template under New Project.");
    } else if (request_.export_template) {
      steps.emplace_back(
          "There is no Visual Studio here. Where there is, copy the template to "
          R"(Documents\Visual Studio YEAR\Templates\ProjectTemplates.)");
    }
    if (!project.existed && !request_.directory.empty()) {
      steps.push_back("Build and run it: " + run_command(project, facts));
    }
    std::string text;
    for (const std::string& step : steps) {
      text += fmt::format("{} {}\n", context.style.mark(Mark::good), step);
    }
    return text;
  }

  [[nodiscard]] std::string run_command(const NewProject& project, const HostFacts& facts) const {
    std::string command = "cuready run " + typed_path(facts, project.root);
    if (const auto& cuda = request_.toolchain.cuda) {
      command += " --cuda " + cuda->text();
    }
    if (const scaffold::IdeTarget& target = request_.target; !target.name.empty()) {
      command += " --on " + target.name;
      command +=
          target.ssh_config.empty() ? "" : " --ssh-config " + typed_path(facts, target.ssh_config);
    }
    return command;
  }

  NewRequest request_;
  std::optional<Target> target_;
  std::string ssh_config_;
};

}  // namespace

std::unique_ptr<Subcommand> make_new() {
  return std::make_unique<NewCommand>();
}

}  // namespace cuready::cli
