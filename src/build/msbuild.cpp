#include "build/programs.hpp"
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
  const std::string& root = session.project.root;
  const std::vector<FileInfo> before = list_executables(host, root);
  if (!session.step(msbuild_command(session))) {
    return std::nullopt;
  }
  const BuildRecord last = load_record(host, session.state_directory).value_or(BuildRecord());
  const BuildRecord record{.key = session.toolchain_key(),
                           .programs = programs_of_build(host, root, before, last.programs)};
  // Without a record, a build with nothing to do names the Debug programs too.
  static_cast<void>(save_record(host, session.state_directory, record));
  return record.programs;
}

}  // namespace cuready::build
