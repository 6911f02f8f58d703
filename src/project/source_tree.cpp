#include "project/source_tree.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

struct Suffix {
  std::string_view text;
  SourceKind kind;
};

constexpr auto suffixes = std::to_array<Suffix>({
    {".c", SourceKind::c},           {".cc", SourceKind::cxx},
    {".cpp", SourceKind::cxx},       {".cxx", SourceKind::cxx},
    {".c++", SourceKind::cxx},       {".cu", SourceKind::cuda},
    {".h", SourceKind::header},      {".hh", SourceKind::header},
    {".hpp", SourceKind::header},    {".hxx", SourceKind::header},
    {".cuh", SourceKind::header},    {".hcu", SourceKind::header},
    {".inl", SourceKind::header},    {".ipp", SourceKind::header},
    {".tpp", SourceKind::header},    {".tcc", SourceKind::header},
    {".cuinl", SourceKind::header},  {".cmake", SourceKind::cmake},
    {".mk", SourceKind::make},       {".mak", SourceKind::make},
    {".make", SourceKind::make},     {".sh", SourceKind::shell},
    {".bash", SourceKind::shell},    {".vcxproj", SourceKind::vcxproj},
    {".props", SourceKind::vcxproj}, {".pro", SourceKind::make},
    {".pri", SourceKind::make},      {".am", SourceKind::make},
    {".txx", SourceKind::header},    {".h++", SourceKind::header},
    {".cuhpp", SourceKind::header},
});

bool is_make_name(std::string_view name) {
  return name.starts_with("makefile") || name.ends_with("makefile") || name.starts_with("make.");
}

bool is_python_build_name(std::string_view name) {
  return (name.ends_with(".py") && (contains(name, "setup") || name.starts_with("build"))) ||
         name == "sconstruct" || name == "sconscript" || name == "wscript" || name == "meson.build";
}

bool has_shell_interpreter(std::string_view bytes) {
  if (!bytes.starts_with("#!")) {
    return false;
  }
  const std::string line = std::string(bytes.substr(0, bytes.find_first_of("\r\n"))) + ' ';
  constexpr auto shells =
      std::to_array<std::string_view>({"/sh ", " sh ", "bash ", "zsh ", "dash "});
  return std::ranges::any_of(shells,
                             [&](auto shell) { return line.find(shell) != std::string::npos; });
}

/// A command or two in a file such as `compile`, which a shell runs without a `#!` line.
bool is_bare_script(std::string_view name, std::string_view bytes) {
  const bool is_named = name.starts_with("build") || name.starts_with("compile") || name == "make";
  return is_named && !contains(name, ".") && !contains(name, "ing") &&
         (bytes.starts_with("nvcc ") || contains(bytes, "\nnvcc "));
}

/// `.inc` is a fragment of C as often as of Make; only C has these.
bool looks_like_code(std::string_view bytes) {
  constexpr auto marks = std::to_array<std::string_view>(
      {"#include", "#define", "__device__", "__global__", ");\n", "texture<"});
  return std::ranges::any_of(marks,
                             [&](auto mark) { return bytes.find(mark) != std::string_view::npos; });
}

}  // namespace

SourceKind classify_file(std::string_view path, std::string_view bytes) {
  const std::string lower = to_lower(path::file_name(path));
  std::string_view name = lower;
  if (name.ends_with(".in")) {
    name.remove_suffix(3);
  }
  if (name == "cmakelists.txt") {
    return SourceKind::cmake;
  }
  if (name == "configure" || name == "configure.ac" ||
      (name.ends_with(".m4") && name != "aclocal.m4")) {
    return SourceKind::shell;
  }
  if (is_python_build_name(name) || (name.ends_with(".py") && contains(bytes, "cpp_extension"))) {
    return SourceKind::setup_py;
  }
  for (const Suffix& suffix : suffixes) {
    if (name.ends_with(suffix.text)) {
      return suffix.kind;
    }
  }
  if (has_shell_interpreter(bytes) || is_bare_script(name, bytes)) {
    return SourceKind::shell;
  }
  if (is_make_name(name)) {
    return SourceKind::make;
  }
  if (name.ends_with(".inc")) {
    return looks_like_code(bytes) ? SourceKind::header : SourceKind::make;
  }
  return name.ends_with(".def") && looks_like_code(bytes) ? SourceKind::header : SourceKind::other;
}

bool is_code(SourceKind kind) {
  return kind == SourceKind::c || kind == SourceKind::cxx || kind == SourceKind::cuda ||
         kind == SourceKind::header;
}

void SourceTree::put(std::string path, std::string bytes) {
  SourceFile& file = files_[path];
  file.kind = classify_file(path, bytes);
  file.path = std::move(path);
  file.bytes = std::move(bytes);
}

void SourceTree::remove(const std::string& path) {
  files_.erase(path);
}

void SourceTree::set_aside(std::string_view folder) {
  for (auto& [name, file] : files_) {
    file.kind = path::is_within(name, folder) ? SourceKind::other : file.kind;
  }
}

std::vector<std::string> SourceTree::code_within(std::string_view folder) const {
  std::vector<std::string> paths;
  for (const auto& [name, file] : files_) {
    if (path::is_within(name, folder) && is_code(classify_file(name, file.bytes))) {
      paths.push_back(name);
    }
  }
  return paths;
}

const SourceFile* SourceTree::find(std::string_view path) const {
  const auto found = files_.find(path);
  return found == files_.end() ? nullptr : &found->second;
}

}  // namespace cuready::project
