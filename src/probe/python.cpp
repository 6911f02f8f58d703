#include "probe/python.hpp"

#include <algorithm>

#include "host/conventions.hpp"
#include "probe/places.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

std::optional<Torch> parse_torch_version(std::string_view text) {
  static const Regex version(R"re(^__version__\s*=\s*['"]([^'"]+))re");
  static const Regex cuda(R"re(^cuda\b[^=]*=\s*['"]([\d.]+))re");
  const auto found = version.search(text);
  if (!found) {
    return std::nullopt;
  }
  const auto built_for = cuda.search(text);
  return Torch{.version = std::string((*found)[1]),
               .cuda = built_for ? Version::parse((*built_for)[1]) : std::nullopt};
}

/// The header keeps nvcc's flags, so it tells in a few bytes what the libraries hold.
void read_torch_targets(std::string_view header, Torch& torch) {
  static const Regex target(R"(code=(sm|compute)_(\d+[af]?))");
  for (const Match& match : target.search_all(header)) {
    if (const auto arch = Arch::parse(match[2])) {
      add_once(match[1] == "sm" ? torch.archs : torch.ptx, *arch);
    }
  }
}

void read_torch(Survey& survey, const std::string& directory, Python& python) {
  survey.if_readable(directory + "/version.py", [directory, &python](const std::string& text) {
    if (auto torch = parse_torch_version(text); torch && !python.torch) {
      torch->directory = directory;
      python.torch = std::move(torch);
    }
  });
  survey.if_readable(directory + "/include/ATen/cuda/CUDAConfig.h",
                     [directory, &python](const std::string& text) {
                       if (python.torch && python.torch->directory == directory) {
                         read_torch_targets(text, *python.torch);
                       }
                     });
}

void add_package(std::string_view dist_info, Python& python) {
  static const Regex form(R"(([^-]+)-(.+)\.dist-info)");
  const auto match = form.match(dist_info);
  const std::string name = match ? replace_all(to_lower((*match)[1]), "_", "-") : "";
  if (match && std::ranges::count(python.packages, name, &PythonPackage::name) == 0) {
    python.packages.push_back({.name = name, .version = std::string((*match)[2])});
  }
}

/// The directories must come in the order in which Python searches them.
void search_site(Survey& survey, const std::string& base, const std::string& site, Python& python) {
  survey.for_each({base, site},
                  [&python](const FileInfo& directory) { add_once(python.sites, directory.path); });
  for (const char* pattern : {"/nvidia_*.dist-info", "/torch-*.dist-info"}) {
    survey.for_each({base, site + pattern}, [&python](const FileInfo& directory) {
      add_package(path::file_name(directory.path), python);
    });
  }
  survey.for_each({base, site + "/nvidia/*/lib"}, [&python](const FileInfo& directory) {
    python.library_directories.push_back(directory.path);
  });
  survey.for_each({base, site + "/torch/version.py"}, [&survey, &python](const FileInfo& file) {
    read_torch(survey, path::parent(file.path), python);
  });
}

void search_installation(Survey& survey, const FileInfo& program, Python& python) {
  static const Regex versioned(R"(python3\.\d+)");
  const std::string name(path::file_name(program.real_path));
  const std::string library = "lib/" + (versioned.match(name) ? name : "python3.*");
  const std::string prefix = path::parent(path::parent(program.path));
  survey.ask(StatFile{prefix + "/pyvenv.cfg"}, [=, &survey, &python](const auto& marker) {
    const bool is_virtual = marker.has_value();
    const std::string base = is_virtual ? prefix : path::parent(path::parent(program.real_path));
    if (const std::string home = variable(survey.facts().environment, "HOME"); !is_virtual) {
      search_site(survey, home + "/.local", library + "/site-packages", python);
    }
    for (const std::string& site :
         {library + "/site-packages", "local/" + library + "/dist-packages",
          std::string("lib/python3/dist-packages")}) {
      search_site(survey, base, site, python);
    }
  });
}

/// A pyenv shim stands for the version that a variable or pyenv's own file names.
void follow_pyenv_shim(Survey& survey, const std::string& root, Python& python) {
  survey.ask(ReadFile{.path = root + "/version"}, [root, &survey, &python](const auto& global) {
    std::string version = variable(survey.facts().environment, "PYENV_VERSION");
    if (version.empty() && global) {
      version = first_line(*global);
    }
    survey.for_each({root + "/versions/" + version, "bin/python3"},
                    [&](const FileInfo& program) { search_installation(survey, program, python); });
  });
}

/// A virtual environment's python.exe is in Scripts, and any other beside Lib.
void search_windows_installation(Survey& survey, const FileInfo& program, Python& python) {
  python.executable = program.path;
  const std::string directory = path::parent(program.path);
  const bool is_virtual = path::file_name(directory) == "Scripts";
  if (!is_virtual) {
    search_site(survey, path_variable(survey.facts(), "APPDATA") + "/Python",
                std::string(path::file_name(directory)) + "/site-packages", python);
  }
  search_site(survey, is_virtual ? path::parent(directory) : directory, "Lib/site-packages",
              python);
}

/// The python.exe in WindowsApps only opens the Store.
void probe_windows_python(Survey& survey, std::optional<Python>& python) {
  for_each_program(survey, "python", [&survey, &python](const FileInfo& program) {
    if (!python && path::file_name(path::parent(program.path)) != "WindowsApps") {
      search_windows_installation(survey, program, python.emplace());
    }
  });
}

}  // namespace

void probe_python_at(Survey& survey, const std::string& program, std::optional<Python>& python) {
  survey.ask(StatFile{program}, [&survey, &python](const Result<FileInfo>& file) {
    if (file && survey.facts().is_windows) {
      search_windows_installation(survey, *file, python.emplace());
    } else if (file) {
      python = Python{.executable = file->path};
      search_installation(survey, *file, *python);
    }
  });
}

void probe_python(Survey& survey, std::optional<Python>& python) {
  if (survey.facts().is_windows) {
    probe_windows_python(survey, python);
    return;
  }
  find_named_program(survey, "python3", [&survey, &python](const FileInfo& program) {
    python = Python{.executable = program.path};
    const std::string directory = path::parent(program.path);
    if (path::file_name(directory) == "shims") {
      follow_pyenv_shim(survey, path::parent(directory), *python);
    } else {
      search_installation(survey, program, *python);
    }
  });
}

}  // namespace cuready
