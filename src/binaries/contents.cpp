#include "binaries/contents.hpp"

#include <array>
#include <set>

#include "util/text.hpp"

namespace cuready::inspect {
namespace {

struct FormatNames {
  std::string_view id;
  std::string_view words;
};

/// In the order of Format.
constexpr std::array<FormatNames, 11> format_names = {{
    {"elf-executable", "ELF executable"},
    {"elf-shared-library", "ELF shared library"},
    {"elf-object", "ELF object"},
    {"pe-executable", "Windows executable"},
    {"pe-dll", "Windows DLL"},
    {"coff-object", "Windows object"},
    {"static-library", "static library"},
    {"fatbin", "fat binary"},
    {"cubin", "cubin"},
    {"ptx", "PTX"},
    {"wheel", "wheel or zip archive"},
}};

}  // namespace

std::string_view name_of(Format format) {
  return format_names.at(static_cast<std::size_t>(format)).id;
}

std::string_view describe(Format format) {
  return format_names.at(static_cast<std::size_t>(format)).words;
}

std::string BuiltWith::text() const {
  return exact ? cuda.text() : cuda.text() + " or later";
}

void raise_to(std::optional<BuiltWith>& known, const std::optional<BuiltWith>& evidence) {
  if (!evidence) {
    return;
  }
  if (!known || evidence->cuda > known->cuda ||
      (evidence->cuda == known->cuda && evidence->exact)) {
    known = evidence;
  }
}

std::vector<Arch> targets_of(const std::vector<Image>& images, CodeKind kind) {
  std::set<Arch> archs;
  for (const Image& image : images) {
    if (image.kind == kind) {
      archs.insert(image.arch);
    }
  }
  return {archs.begin(), archs.end()};
}

std::vector<Image> all_images(const Binary& binary) {
  std::set<Image> images;
  for (const ModuleGroup& group : binary.modules) {
    images.insert(group.images.begin(), group.images.end());
  }
  return {images.begin(), images.end()};
}

std::vector<Image> all_images(const Contents& contents) {
  std::set<Image> images;
  for (const Binary& binary : contents.binaries) {
    const std::vector<Image> own = all_images(binary);
    images.insert(own.begin(), own.end());
  }
  return {images.begin(), images.end()};
}

std::uint64_t count_modules(const Binary& binary) {
  std::uint64_t count = 0;
  for (const ModuleGroup& group : binary.modules) {
    count += group.count;
  }
  return count;
}

std::string describe(const std::vector<Image>& images) {
  const std::vector<Arch> machine_code = targets_of(images, CodeKind::machine_code);
  std::vector<std::string> parts;
  if (!machine_code.empty()) {
    parts.push_back(join_archs(machine_code, " "));
  }
  for (const CodeKind kind : {CodeKind::ptx, CodeKind::lto}) {
    std::string names;
    for (const Arch& arch : targets_of(images, kind)) {
      names += " " + arch.compute();
    }
    if (!names.empty()) {
      parts.push_back((kind == CodeKind::ptx ? "PTX" : "LTO IR") + names);
    }
  }
  return join(parts, ", ");
}

}  // namespace cuready::inspect
