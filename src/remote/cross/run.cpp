#include "remote/cross/run.hpp"

#include "remote/workspace.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// The same build as the board sees it.
BuiltProject as_on_board(const CrossBuild& build, const HostFacts& board,
                         const remote::Mirror& mirror) {
  BuiltProject built{.result = build.result, .project = build.project, .inventory = build.board};
  built.result.programs = build.deployment.programs;
  built.project.root = mirror.counterpart(build.project.root);
  std::vector<std::string> libraries = build.deployment.library_directories;
  append(libraries, path_list(board.environment, "LD_LIBRARY_PATH"));
  built.environment["LD_LIBRARY_PATH"] = join(libraries, ":");
  return built;
}

}  // namespace

Result<RunResult> run_cross_built(Host& local, remote::ShellHost& board, Console& console,
                                  const CrossBuild& build, const RunRequest& request) {
  if (!build.result.succeeded) {
    return RunResult{.build = build.result};
  }
  const ProjectTask task{.build = build_request_of(request), .words = request.words};
  return remote::plan_upload(local, task).and_then([&](const remote::Upload& upload) {
    return remote::RemoteWorkspace::open(local, board, console, upload)
        .and_then([&](const auto& copy) {
          return run_built(board, console, as_on_board(build, board.facts(), copy->mirror()),
                           request)
              .map([&](RunResult result) {
                append(result.findings, copy->findings(build.result, result.exit_status != 0));
                return result;
              });
        });
  });
}

}  // namespace cuready
