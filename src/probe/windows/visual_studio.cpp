#include "probe/windows/visual_studio.hpp"

#include <algorithm>

#include "compat/visual_studio.hpp"
#include "host/conventions.hpp"
#include "probe/cmake.hpp"
#include "probe/places.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// Toolset 14.NN is cl.exe 19.NN, so none needs to be run. An update leaves folders with no cl.exe.
void find_toolsets(Survey& survey, const VisualStudio& studio, std::vector<Compiler>& compilers) {
  const std::string top = studio.root + "/VC/Tools/MSVC";
  survey.for_each({top, "*/bin/Host*/x64/cl.exe"}, [&studio, &compilers, top](const FileInfo& cl) {
    const std::string relative = path::relative_to(cl.path, top);
    const auto version = Version::parse(split(relative, '/').front());
    if (version && contains(to_lower(relative), "/hostx64/")) {
      compilers.push_back(
          {.path = cl.path,
           .id = {.family = CompilerFamily::msvc, .version = {19, version->part(1)}},
           .msvc = MsvcToolset{
               .version = *version, .installation = studio.root, .visual_studio = studio.version}});
    }
  });
}

bool is_cuda_msbuild_file(const std::string& name, const std::vector<Toolkit>& toolkits) {
  return contains(to_lower(name), "cuda") ||
         std::ranges::any_of(
             toolkits, [&](const Toolkit& toolkit) { return has(toolkit.msbuild_files, name); });
}

/// Its own folder is listed even if it is missing, and one of an earlier release only if it exists.
void find_msbuild_folders(Survey& survey, VisualStudio& studio,
                          const std::vector<Toolkit>& toolkits) {
  constexpr int first_release = 15;
  constexpr int most_releases = 8;
  const int own = studio.version.part(0);
  for (int release = own; release >= std::max(first_release, own - most_releases); --release) {
    const std::string directory = studio.build_customizations(release);
    survey.ask(FindFiles{directory, "*"}, [&studio, &toolkits, directory, is_own = release == own](
                                              const FindFiles::Answer& answer) {
      const auto files = answer.value_or(std::vector<FileInfo>());
      MsbuildFolder folder{.path = directory};
      for (const FileInfo& file : files) {
        if (std::string name(path::file_name(file.path)); is_cuda_msbuild_file(name, toolkits)) {
          folder.cuda_files.push_back(std::move(name));
        }
      }
      if (is_own || !files.empty()) {
        studio.msbuild_folders.push_back(std::move(folder));
      }
    });
  }
}

/// The banner is localised, bar its number.
void take_banner(const Outcome& answer, Compiler& compiler) {
  static const Regex number(R"(\b(\d\d)\.(\d\d)\.\d{5})");
  const std::string banner = answer.err + answer.out;
  if (const auto match = number.search(banner)) {
    compiler.id.version = {parse_integer((*match)[1]).value_or(0),
                           parse_integer((*match)[2]).value_or(0)};
  } else {
    compiler.problem = answer.succeeded() ? "does not answer as MSVC does" : answer.describe();
  }
}

void make_default(std::vector<Compiler>& compilers, const std::string& path) {
  for (Compiler& compiler : compilers) {
    compiler.is_default = compiler.path == path;
  }
}

const Compiler* usual_toolset(const Inventory& inventory) {
  for (const VisualStudio& studio : inventory.windows->visual_studios) {
    const auto toolsets = toolsets_in(inventory, studio);
    const auto* named = find_first(toolsets, [&](const Compiler* toolset) {
      return toolset->msvc->version == studio.default_toolset;
    });
    if (!toolsets.empty()) {
      return named != nullptr ? *named : toolsets.front();
    }
  }
  return nullptr;
}

/// Any cl.exe of a toolset stands for it, whatever CPU that one compiles for.
void take_cl_on_path(Survey& survey, const FileInfo& cl, std::vector<Compiler>& compilers) {
  if (const Compiler* known = find_first(compilers, [&](const Compiler& compiler) {
        return is_among_programs(cl.real_path, compiler);
      })) {
    make_default(compilers, known->path);
    return;
  }
  survey.ask(Command{.words = {cl.path}}, [&compilers, path = cl.path](const Outcome& answer) {
    take_banner(answer, compilers.emplace_back(
                            Compiler{.path = path, .id = {.family = CompilerFamily::msvc}}));
    make_default(compilers, path);
  });
}

}  // namespace

void examine_visual_studios(Survey& survey, Inventory& inventory) {
  for (VisualStudio& studio : inventory.windows->visual_studios) {
    find_toolsets(survey, studio, inventory.compilers);
    find_msbuild_folders(survey, studio, inventory.toolkits);
    survey.if_readable(studio.root + "/VC/Auxiliary/Build/Microsoft.VCToolsVersion.default.txt",
                       [&studio](const std::string& text) {
                         studio.default_toolset = Version::find_in(text).value_or(Version());
                       });
    survey.for_each(
        {studio.root, "Common7/IDE/CommonExtensions/Microsoft/CMake/CMake/bin/cmake.exe"},
        [&survey, &inventory](const FileInfo& cmake) {
          examine_cmake(survey, cmake, inventory.cmakes);
        });
  }
}

void probe_default_msvc(Survey& survey, Inventory& inventory) {
  std::vector<Compiler>& compilers = inventory.compilers;
  if (const Compiler* usual = usual_toolset(inventory)) {
    make_default(compilers, usual->path);
  }
  // Visual Studio 2015's compiler, which later releases install there too as v140.
  survey.for_each({path_variable(survey.facts(), "PROGRAMFILES(X86)"),
                   "Microsoft Visual Studio 14.0/VC/bin/amd64/cl.exe"},
                  [&compilers](const FileInfo& cl) {
                    compilers.push_back({.path = cl.real_path,
                                         .id = {.family = CompilerFamily::msvc, .version = {19, 0}},
                                         .is_default = compilers.empty()});
                  });
  find_named_program(survey, "cl", [&survey, &compilers](const FileInfo& cl) {
    take_cl_on_path(survey, cl, compilers);
  });
}

void probe_windows_sdks(Survey& survey, std::vector<Version>& sdks) {
  const auto search = [&survey, &sdks](const std::string& kit) {
    if (!path::is_absolute(kit)) {
      return;
    }
    survey.for_each({path::normalise(kit), "Include/*/ucrt"}, [&sdks](const FileInfo& headers) {
      if (const auto version = Version::parse(path::file_name(path::parent(headers.path)))) {
        add_once(sdks, *version);
        std::ranges::sort(sdks);
      }
    });
  };
  search(path_variable(survey.facts(), "PROGRAMFILES(X86)") + "/Windows Kits/10");
  search(path_variable(survey.facts(), "WINDOWSSDKDIR"));
  for (const std::string software : {"HKLM/SOFTWARE", "HKLM/SOFTWARE/WOW6432Node"}) {
    survey.ask(ReadRegistry{software + "/Microsoft/Windows Kits/Installed Roots"},
               [search](const ReadRegistry::Answer& key) {
                 search(key ? path::from_windows(variable(key->values, "KITSROOT10")) : "");
               });
  }
}

}  // namespace cuready
