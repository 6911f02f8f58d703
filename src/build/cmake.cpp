#include "build/cmake_folder.hpp"
#include "build/record.hpp"
#include "build/session.hpp"
#include "compat/jetson.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::build {
namespace {

/// The two directories, as CMake is given them from the project's root.
struct CMakePlaces {
  std::string source;
  std::string build;
};

/// The build is apart from any of the user's, whose cache is therefore neither used nor lost.
Result<CMakePlaces> cmake_places(const Session& session) {
  Host& host = session.host;
  const std::string& root = session.project.root;
  // CMake and nvcc misread these in a path, so they get a link to it, and build in the cache.
  // Windows has no shell between them, and does not let everyone make a link.
  if (!host.facts().is_windows && root.find_first_of("\";$`\\") != std::string::npos) {
    CMakePlaces linked{.source = session.state_directory + "/source",
                       .build = session.state_directory + "/cmake"};
    return host.remove(linked.source)
        .and_then([&] { return host.make_link(linked.source, root); })
        .map([&] { return linked; });
  }
  const auto usual = host.ask(StatFile{.path = path::join(root, "build")});
  const bool is_taken = usual && usual->kind != FileKind::directory;
  const std::string suffix = session.cross ? "-" + session.cross->name : "";
  return CMakePlaces{.source = ".",
                     .build = (is_taken ? "build-cuready" : "build/cuready") + suffix};
}

struct CMakeTools {
  /// Empty if CMake does not start, which the first step then reports.
  Version version;
  /// "" leaves the choice to CMake.
  std::string generator;
};

/// Visual Studio's own generators would choose their own toolset and toolkit, and need CUDA's
/// integration. Every toolset has NMake.
std::string generator_for(const Session& session, bool has_make, bool has_ninja) {
  if (!session.variable("CMAKE_GENERATOR").empty()) {
    return "";
  }
  if (session.host.facts().is_windows) {
    return has_ninja ? "Ninja" : "NMake Makefiles";
  }
  return has_ninja && !has_make ? "Ninja" : "";
}

CMakeTools find_cmake_tools(const Session& session) {
  std::vector<Command> questions;
  for (const char* program : {"cmake", "make", "ninja"}) {
    questions.push_back({.words = {program, "--version"}, .environment = session.environment});
  }
  const std::vector<Outcome> answers = session.host.ask_each(questions);
  return {.version = Version::find_in(answers[0].out).value_or(Version()),
          .generator = generator_for(session, answers[1].succeeded(), answers[2].succeeded())};
}

Command configure_command(const Session& session, const CMakeTools& tools,
                          const CMakePlaces& places) {
  // -H is what -S was called before 3.13.
  const bool has_option_s = tools.version >= Version{3, 13};
  Command command{.words = {"cmake", (has_option_s ? "-S" : "-H") + places.source,
                            "-B" + places.build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"}};
  if (!tools.generator.empty()) {
    command.words.push_back("-G" + tools.generator);
  }
  // With MSVC, CMake's default is Debug.
  if (session.host.facts().is_windows && session.variable("CMAKE_BUILD_TYPE").empty()) {
    command.words.emplace_back("-DCMAKE_BUILD_TYPE=Release");
  }
  if (session.cross) {
    command.words.push_back("-DCMAKE_TOOLCHAIN_FILE=" + session.cross->toolchain_file);
    return command;
  }
  // These two have the setting, but do not yet read it from the environment.
  if (tools.version.is_within({3, 18}) || tools.version.is_within({3, 19})) {
    command.words.push_back("-DCMAKE_CUDA_ARCHITECTURES=" + session.variable("CUDAARCHS"));
  }
  return command;
}

Command compile_command(const Session& session, const CMakeTools& tools,
                        const CMakePlaces& places) {
  Command command{.words = {"cmake", "--build", places.build}};
  if (session.variable("CMAKE_BUILD_PARALLEL_LEVEL").empty() &&
      session.variable("MAKEFLAGS").empty()) {
    const std::string cores =
        std::to_string(compile_jobs(session.preparation.inventory, session.host.facts().cores));
    if (tools.version >= Version{3, 12}) {
      command.environment["CMAKE_BUILD_PARALLEL_LEVEL"] = cores;
    } else {
      command.environment["MAKEFLAGS"] = "-j" + cores;
    }
  }
  return command;
}

bool is_configured(const HostReader& host, const std::string& directory) {
  // CMake writes its cache even when it fails, and this file only when it does not.
  return host.ask(StatFile{.path = directory + "/CMakeFiles/TargetDirectories.txt"}) &&
         host.ask(StatFile{.path = directory + "/CMakeCache.txt"});
}

}  // namespace

Built build_with_cmake(Session& session) {
  Host& host = session.host;
  const std::string& root = session.project.root;
  const auto places = cmake_places(session);
  if (!places) {
    return failure(places.error());
  }
  const std::string directory = path::join(root, places->build);
  session.build_directory = directory;
  const CMakeTools tools = find_cmake_tools(session);
  // A cache also goes stale when the project is moved or copied.
  const std::string key =
      Fingerprint().add(session.toolchain_key()).add(tools.version.text()).add(root).text();
  const auto record = load_record(host, directory);
  const bool is_stale = !record || record->key != key || !is_configured(host, directory);
  if (const auto claimed = is_stale ? claim_cmake_folder(host, directory) : Result<void>();
      !claimed) {
    return failure(claimed.error());
  }
  ProductWatch watch(host, session.console,
                     {.root = root,
                      .gpus = session.gpus(),
                      .record_directory = directory,
                      .cmake_directory = directory,
                      .tracks_edits = true,
                      .earlier_programs = record.value_or(BuildRecord()).programs});
  if (is_stale) {
    if (record && record->key != key) {
      session.console.progress("The toolchain or the project's place has changed, so " +
                               places->build + " is configured afresh");
      watch.force_all();
    }
    if (const auto cleared = clear_cmake_state(host, directory, key); !cleared) {
      return failure(cleared.error());
    }
    if (const auto saved = watch.before_build(); !saved) {
      return failure(saved.error());
    }
    const bool is_ready = session.step(configure_command(session, tools, *places));
    watch.after_build();
    if (!is_ready) {
      return conclude_build(session, watch, false);
    }
  }
  Built built = build_until_fresh(session, watch, compile_command(session, tools, *places));
  if (!built || !*built) {
    return built;
  }
  return save_record(host, directory, {.key = key, .programs = **built}).and_then([&] {
    return built;
  });
}

}  // namespace cuready::build
