#include "project/python/extensions.hpp"

#include <algorithm>
#include <set>

#include "project/python/source_text.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready::project {
namespace {

using ExtensionKind = PythonExtension::Kind;

bool lies_in_folder(std::string_view file, std::string_view folder) {
  return folder.empty() || path::is_within(file, folder);
}

std::string code_at(const ProjectTexts& files, const std::string& name) {
  const auto file = files.find(name);
  return file == files.end() ? "" : without_python_comments(file->second);
}

/// The names of the CUDA files that a script spells out, without their folders.
std::set<std::string> cuda_files_named(const std::string& code) {
  static const Regex name(R"(([\w.-]+\.cu)['"])");
  std::set<std::string> names;
  for (const Match& match : name.search_all(code)) {
    names.emplace(match[1]);
  }
  return names;
}

bool holds_cuda_source(const ProjectTexts& files, const std::string& folder) {
  return std::ranges::any_of(files, [&](const auto& entry) {
    return entry.first.ends_with(".cu") && lies_in_folder(entry.first, folder);
  });
}

std::optional<PythonExtension> package_in(const ProjectTexts& files, const std::string& folder) {
  static const Regex cuda(R"(CUDAExtension\b(?!\s*(?:,|$))|[\w*}]\.cu['"]|nvcc)");
  static const Regex native(R"(\bext_modules\b|cmake|meson|scikit.build)", Regex::Case::ignored);
  static const Regex named_cuda(R"(\bCUDAExtension\b|(?i:cmake|meson|scikit.build))");
  const std::string settings = code_at(files, path::join(folder, "pyproject.toml"));
  const auto table = parse_toml(settings, "pyproject.toml");
  const std::string backend = table ? toml_string((*table)["build-system"]["build-backend"]) : "";
  const std::string script = code_at(files, path::join(folder, "setup.py"));
  const bool uses_cuda = cuda.search(script) ||
                         (named_cuda.search(script + backend) && holds_cuda_source(files, folder));
  if (!native.search(script + backend)) {
    return std::nullopt;
  }
  return PythonExtension{.path = folder,
                         .uses_cuda = uses_cuda,
                         .backend = backend.empty() ? "setuptools.build_meta:__legacy__" : backend};
}

/// A caller stands in for a package around it, unless the two name different CUDA files.
bool stands_in_for(const ProjectTexts& files, const std::string& caller,
                   const PythonExtension& package) {
  if (package.kind != ExtensionKind::package || !package.uses_cuda ||
      !lies_in_folder(caller, package.path)) {
    return false;
  }
  const auto own = cuda_files_named(code_at(files, caller));
  const auto built = cuda_files_named(code_at(files, path::join(package.path, "setup.py")));
  return own.empty() || built.empty() ||
         std::ranges::any_of(own, [&](const std::string& name) { return built.contains(name); });
}

/// The tests and examples of a project, or of a library that it carries, are not its product.
bool is_beside_the_product(const std::string& file) {
  static const Regex folder(
      R"((?:^|/)(?:tests?|docs?|benchmarks?|cutlass|pybind11|eigen|glm|cub|thrust)/|(?:^|/)test_)");
  return folder.search(file).has_value();
}

std::vector<std::string> unclaimed_sources(const ProjectTexts& files,
                                           const std::vector<PythonExtension>& extensions) {
  std::vector<std::string> unclaimed;
  for (const auto& entry : files) {
    const auto builds_it = [&](const PythonExtension& extension) {
      return extension.uses_cuda &&
             lies_in_folder(entry.first, extension.kind == ExtensionKind::package
                                             ? extension.path
                                             : path::parent(extension.path));
    };
    if (entry.first.ends_with(".cu") && !is_beside_the_product(entry.first) &&
        std::ranges::none_of(extensions, builds_it)) {
      unclaimed.push_back(entry.first);
    }
  }
  return unclaimed;
}

}  // namespace

PythonExtensions find_extensions(const ProjectTexts& files) {
  static const Regex ffi(R"(torch\.utils\.ffi\b.*\bcreate_extension)");
  PythonExtensions extensions;
  std::set<std::string> folders;
  std::vector<std::string> callers;
  for (const auto& [name, text] : files) {
    if (is_beside_the_product(name)) {
      continue;
    }
    if (path::file_name(name) == "setup.py" || path::file_name(name) == "pyproject.toml") {
      folders.insert(path::parent(name));
    }
    if (name.ends_with(".py") && contains(text, "utils.ffi") &&
        ffi.search(python_code_alone(text))) {
      extensions.ffi_scripts.push_back(name);
    } else if (name.ends_with(".py") && compiles_at_run_time(text)) {
      callers.push_back(name);
    }
  }
  for (const std::string& folder : folders) {
    if (auto package = package_in(files, folder)) {
      extensions.found.push_back(std::move(*package));
    }
  }
  for (const std::string& caller : callers) {
    const auto covers = [&](const auto& package) { return stands_in_for(files, caller, package); };
    if (std::ranges::none_of(extensions.found, covers)) {
      const std::string code = code_at(files, caller);
      const bool uses_cuda = contains(code, ".cu'") || contains(code, ".cu\"") ||
                             contains(code, "cuda_sources") ||
                             holds_cuda_source(files, path::parent(caller));
      extensions.found.push_back(
          {.kind = ExtensionKind::run_time, .path = caller, .uses_cuda = uses_cuda});
    }
  }
  extensions.unclaimed = unclaimed_sources(files, extensions.found);
  return extensions;
}

}  // namespace cuready::project
