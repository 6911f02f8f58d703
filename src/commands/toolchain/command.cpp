#include <fmt/format.h>

#include "apply/apply.hpp"
#include "commands/common/on_option.hpp"
#include "commands/common/shared_options.hpp"
#include "commands/toolchain/command.hpp"
#include "commands/toolchain/manage.hpp"
#include "diagnosis/report.hpp"
#include "toolchain/install.hpp"
#include "toolchain/install/libraries.hpp"
#include "toolchain/install/store.hpp"
#include "toolchain/report.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

void name_argument(Options& options, std::string& name) {
  options.argument("[NAME]", name, "A toolkit such as 12.9, or a compiler such as gcc-13");
}

class ToolchainListCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    on_.declare(options);
    options.example("cuready toolchain list");
  }

  Result<Report> run(Context& context) override {
    return on_.run(context, {}, [&](const Host& host, const ToolchainRequest& request) {
      return prepare(host, host.facts().working_directory, request)
          .map([&](const Preparation& found) {
            return toolchain_list_report(found.inventory, found.choice, installed_parts(host),
                                         context.style, context.subject.on);
          });
    });
  }

 private:
  OnOption on_;
};

class ToolchainInstallCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    name_argument(options, name_);
    toolchain_options(options, request_.toolchain);
    version_option(options, "--cmake V", request_.cmake, "Also this CMake, such as 3.31");
    const auto read_libraries = [this](const std::string& text) {
      return parse_library_list(text).map([this](std::vector<LibraryRequest> more) {
        append(request_.libraries, std::move(more));
      });
    };
    options.option("--with L[,L...]", read_libraries,
                   "Also these libraries: " + join(installable_library_names(), ", "));
    options.flag("--dry-run", request_.dry_run, "Show what would be installed, and its size");
    on_.declare(options);
    options.example("cuready toolchain install");
    options.example("cuready toolchain install --cuda 12.9 --with cudnn,cublas");
    options.example("cuready toolchain install --cmake 3.31");
  }

  Result<Report> run(Context& context) override {
    if (const auto read = read_toolchain_name(name_, request_.toolchain); !read) {
      return failure(read.error());
    }
    return on_.run(context, request_.toolchain, [&](Host& host, const ToolchainRequest& toolchain) {
      return install(host, context.console, toolchain).map([&](const Installation& done) {
        return installation_report(done, context.style, context.subject.on);
      });
    });
  }

 private:
  Result<Installation> install(Host& host, Console& console,
                               const ToolchainRequest& toolchain) const {
    const ToolchainRequest& wanted = request_.toolchain;
    const bool names_toolkit = wanted.cuda || !wanted.archs.empty() || !request_.libraries.empty();
    if (request_.cmake && !names_toolkit && !wanted.compiler) {
      return install_cmake(host, console, *request_.cmake, request_.dry_run);
    }
    InstallRequest request = request_;
    request.toolchain = toolchain;
    request.any_toolkit_will_do = wanted.compiler && !wanted.cuda;
    return install_toolchain(host, console, host.facts().working_directory, request);
  }

  std::string name_;
  InstallRequest request_;
  OnOption on_;
};

class ToolchainUseCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    name_argument(options, name_);
    toolchain_options(options, pins_);
    options.flag("--dry-run", dry_run_, "Show the new cuready.toml and write nothing");
    options.example("cuready toolchain use 12.9");
    options.example("cuready toolchain use 12.4 --compiler gcc-13 --arch sm_61,sm_86");
  }

  Result<Report> run(Context& context) override {
    const std::string& directory = context.host.facts().working_directory;
    const auto found = read_toolchain_name(name_, pins_).and_then([&] {
      return prepare(context.host, directory, pins_);
    });
    if (!found) {
      return failure(found.error());
    }
    const ToolchainChoice& choice = found->choice;
    if (!choice.toolchain) {
      return Report{.findings = choice.findings, .closing = "Nothing was pinned.\n"};
    }
    if (!pins_.cuda && !pins_.compiler && pins_.archs.empty()) {
      pins_.cuda = choice.toolchain->toolkit.version.release();
    }
    return pin_toolchain_plan(context.host, directory, found->project, pins_)
        .and_then([&](const Plan& plan) { return pin(context.host, plan, choice); });
  }

 private:
  Result<Report> pin(Host& host, const Plan& plan, const ToolchainChoice& choice) const {
    const std::string file = path::join(plan.root, project_config_name);
    const bool writes = !dry_run_ && !plan.changes.empty();
    Report report{
        .body = printable(fmt::format("{} {} {}\n", file, dry_run_ ? "would give" : "gives",
                                      describe(*choice.toolchain))),
        .findings = choice.findings,
        .fields = {{"file", file}, {"changed", writes}, {"toolchain", json_of(choice.toolchain)}}};
    if (writes) {
      return apply_plan(host, plan).map([&](const JournalId&) { return report; });
    }
    for (const FileChange& change : plan.changes) {
      report.body += "\n" + printable(replace_all(change.after.value_or(""), "\r\n", "\n"));
    }
    return report;
  }

  std::string name_;
  ToolchainRequest pins_;
  bool dry_run_ = false;
};

class ToolchainRemoveCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("NAME", name_, "As `toolchain list` shows it: cuda-12.9, gcc-13, cmake-3.31");
    options.flag("--dry-run", dry_run_, "Show what would be removed");
    on_.declare(options);
    options.example("cuready toolchain remove cuda-12.9");
  }

  Result<Report> run(Context& context) override {
    return on_.run(context, [&](Host& host) { return remove_from(host, context.console); });
  }

 private:
  Result<Report> remove_from(Host& host, Console& console) const {
    const auto removal = remove_toolchain(host, console, name_, dry_run_);
    if (!removal) {
      return failure(removal.error());
    }
    const ToolchainPart& part = removal->part;
    return Report{
        .body = printable(fmt::format("{} {} ({})\n", dry_run_ ? "Would remove" : "Removed",
                                      part.directory, format_bytes(part.bytes))),
        .findings = removal->findings,
        .closing =
            dry_run_ ? ""
                     : "Rebuild any program that loads a library from there, and run `cuready env` "
                       "again where it was in use.\n",
        .fields = {{"dry_run", dry_run_}, {"removed", json_of(part)}}};
  }

  std::string name_;
  bool dry_run_ = false;
  OnOption on_;
};

}  // namespace

std::unique_ptr<Subcommand> make_toolchain_list() {
  return std::make_unique<ToolchainListCommand>();
}

std::unique_ptr<Subcommand> make_toolchain_install() {
  return std::make_unique<ToolchainInstallCommand>();
}

std::unique_ptr<Subcommand> make_toolchain_use() {
  return std::make_unique<ToolchainUseCommand>();
}

std::unique_ptr<Subcommand> make_toolchain_remove() {
  return std::make_unique<ToolchainRemoveCommand>();
}

}  // namespace cuready::cli
