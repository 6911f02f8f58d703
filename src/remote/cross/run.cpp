#include "remote/cross/run.hpp"

#include "remote/sync.hpp"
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

Result<RunResult> run_cross_built(const HostReader& local, remote::ShellHost& board,
                                  Console& console, const CrossBuild& build,
                                  const RunRequest& request) {
  if (!build.result.succeeded) {
    return RunResult{.build = build.result};
  }
  const auto tree = remote::find_project_tree(local, build.project);
  if (!tree) {
    return failure(tree.error());
  }
  const remote::Mirror mirror(local.facts(), board.facts(), tree->root);
  const std::string directory = mirror.counterpart(local.facts().working_directory);
  return remote::sync_tree(local, board, console, *tree, mirror)
      .and_then([&](const SyncResult& /*sent*/) { return board.make_directories(directory); })
      .and_then([&] {
        board.change_directory(directory);
        return run_built(board, console, as_on_board(build, board.facts(), mirror), request);
      });
}

}  // namespace cuready
