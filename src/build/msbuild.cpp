#include "build/record.hpp"
#include "build/session.hpp"
#include "util/path.hpp"

namespace cuready::build {
namespace {

Command msbuild_command(const Session& session) {
  Command command{.words = {"msbuild", std::string(path::file_name(session.project.file)),
                            "-nologo", "-m", "-v:minimal", "-p:Configuration=Release",
                            "-p:Platform=x64"}};
  // The project's own toolset may be one that is not installed, or that this CUDA refuses.
  if (const auto& toolset = session.toolchain.compiler.msvc) {
    command.words.push_back("-p:PlatformToolset=" + toolset->platform_toolset());
    command.words.push_back("-p:VCToolsVersion=" + toolset->version.text());
  }
  // MSBuild would leave workers running that hold this environment and the project's folder.
  command.words.emplace_back("-nodeReuse:false");
  return command;
}

}  // namespace

Built build_with_msbuild(Session& session) {
  Host& host = session.host;
  const BuildRecord last = load_record(host, session.state_directory).value_or(BuildRecord());
  const Command command = msbuild_command(session);
  ProductWatch watch(host, session.console,
                     {.root = session.project.root,
                      .command = command.words,
                      .gpus = session.gpus(),
                      .record_directory = session.state_directory,
                      .tracks_edits = true,
                      .earlier_programs = last.programs});
  Built built = build_until_fresh(session, watch, command);
  if (built && *built) {
    // Without a record, a build with nothing to do names the Debug programs too.
    static_cast<void>(save_record(host, session.state_directory,
                                  {.key = session.toolchain_key(), .programs = **built}));
  }
  return built;
}

}  // namespace cuready::build
