#include "remote/cross/build.hpp"

#include <fmt/format.h>

#include "compat/causes.hpp"
#include "host/folders.hpp"
#include "model/target.hpp"
#include "probe/cross_tools.hpp"
#include "probe/machine.hpp"
#include "remote/cross/sysroot.hpp"
#include "remote/cross/toolkit_view.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"

namespace cuready {
namespace {

/// A target that was given by its address has a name that no file should have.
std::string cross_folder_name(const std::string& target) {
  return is_target_name(target) ? target : Fingerprint().add(target).text();
}

class CrossBuilder {
 public:
  CrossBuilder(Host& local, Host& board, Console& console, std::string target,
               build::Project project)
      : local_(&local),
        board_(&board),
        console_(&console),
        target_(std::move(target)),
        directory_(folders_of(local.facts()).cache + "/cross/" + cross_folder_name(target_)),
        build_{.result = {.system = project.system}, .project = std::move(project)} {}

  Result<CrossBuild> run(const BuildRequest& request, const ToolchainRequest& wanted) {
    // nvcc hands these paths to a shell between double quotes, and splits its options at commas.
    if (directory_.find_first_of("$`\"'\\,;:") != std::string::npos) {
      return failure(ErrorKind::failed,
                     fmt::format("nvcc and CMake cannot work under {}; set CUREADY_HOME to a "
                                 "directory with a plainer name",
                                 directory_));
    }
    build_.board = probe_machine(*board_);
    const auto toolchain = choose_cross_toolchain(
        probe_cross_tools(*local_), {.name = target_, .inventory = build_.board}, wanted);
    if (!toolchain) {
      return refused(toolchain.error());
    }
    const auto places =
        cross::find_board_places(*board_, toolchain->board.toolkit, libstdcxx_of(toolchain->board));
    if (!places) {
      return refused({make_finding("cross-target-unsupported",
                                   {{"target", target_}, {"missing", places.error().message}})});
    }
    const Preparation preparation{
        .request = wanted, .inventory = build_.board, .choice = {.findings = toolchain->warnings}};
    return set_up(*toolchain, *places)
        .and_then([&](const cross::CrossToolkit& view) {
          return compile(request, preparation, toolchain->local, view);
        })
        .and_then([&](const std::string& built_in) { return inspect_and_send(built_in); })
        .map([&] {
          build_.deployment.library_directories.push_back(places->cuda_libraries);
          return build_;
        });
  }

 private:
  CrossBuild refused(std::vector<Finding> findings) {
    build_.result.findings = std::move(findings);
    return build_;
  }

  Result<cross::CrossToolkit> set_up(const CrossToolchain& toolchain,
                                     const cross::BoardPlaces& places) {
    build_.sysroot = directory_ + "/sysroot";
    const auto lock = local_->make_directories(directory_).and_then([&] {
      return local_->lock(directory_ + "/lock", Waiting::wait);
    });
    if (!lock) {
      return failure(lock.error());
    }
    return cross::update_sysroot(*local_, *board_, *console_, places, build_.sysroot).and_then([&] {
      return cross::ensure_toolkit_view(*local_, directory_, toolchain, places);
    });
  }

  /// Gives the directory that holds what was built.
  Result<std::string> compile(const BuildRequest& request, const Preparation& preparation,
                              const Toolchain& toolchain, const cross::CrossToolkit& view) {
    const build::Project& project = build_.project;
    const std::string name = cross_folder_name(target_);
    // A build in the tree shares its record with the native one, so that each notices the other.
    const bool is_apart =
        project.system == BuildSystem::source || project.system == BuildSystem::cmake;
    const std::string state =
        build_state_directory(local_->facts(), project) + (is_apart ? "-" + name : "");
    console_->progress(fmt::format("Using {}, for {}", describe(toolchain), target_));
    build::Session session{
        .host = *local_,
        .console = *console_,
        .project = project,
        .preparation = preparation,
        .toolchain = toolchain,
        .environment = view.environment,
        .state_directory = state,
        .out = request.out,
        .needs_program = request.needs_program,
        .cross = build::CrossSettings{.name = name, .toolchain_file = view.toolchain_file},
        .build_directory = is_apart ? state : project.root};
    build_.toolchain_file = view.toolchain_file;
    return run_build(session).map([&](BuildResult result) {
      build_.result = std::move(result);
      return session.build_directory;
    });
  }

  Result<void> inspect_and_send(const std::string& built_in) {
    BuildResult& result = build_.result;
    if (!result.succeeded) {
      return {};
    }
    const auto artifacts =
        cross::inspect_artifacts(*local_, built_in, result.programs, build_.board);
    if (!artifacts) {
      return failure(artifacts.error());
    }
    append(result.findings, artifacts->findings);
    result.findings = ranked(result.findings);
    result.succeeded = !has_error(result.findings);
    if (!result.succeeded) {
      result.findings.front().evidence.push_back("so nothing was sent to " + target_);
      return {};
    }
    const std::string& root = build_.project.root;
    const std::string there =
        fmt::format("{}/cross/{}", folders_of(board_->facts()).cache,
                    Fingerprint().add(local_->facts().host_name).add(root).text());
    return remote::lease_folder(*board_, *console_, there, ".lock")
        .and_then([&](remote::FolderLease lease) {
          build_.lease = std::move(lease);
          return cross::deploy(*local_, *board_, *artifacts, build_.lease.folder);
        })
        .map([&](cross::Deployment deployment) { build_.deployment = std::move(deployment); });
  }

  Host* local_;
  Host* board_;
  Console* console_;
  std::string target_;
  std::string directory_;
  CrossBuild build_;
};

}  // namespace

Result<CrossBuild> cross_build(Host& local, Host& board, Console& console,
                               const std::string& target, const BuildRequest& request) {
  if (local.facts().is_windows) {
    return failure(ErrorKind::usage, "nvcc for Windows cannot build for a board; use --on, or WSL");
  }
  const auto project = build::find_project(local, request.path, request.command);
  if (!project) {
    return failure(project.error());
  }
  if (project->system == BuildSystem::setup_py) {
    return failure(ErrorKind::usage,
                   "setup.py builds only for the Python that runs it; use --on " + target);
  }
  return load_project_settings(local, project->root).and_then([&](const ProjectSettings& settings) {
    return CrossBuilder(local, board, console, target, *project)
        .run(request, request_under(settings.config, request.toolchain, {}));
  });
}

}  // namespace cuready
