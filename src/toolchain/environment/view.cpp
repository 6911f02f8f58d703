#include "toolchain/environment/view.hpp"

#include <fmt/format.h>

#include <tuple>

#include "host/folders.hpp"
#include "toolchain/environment/entries.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

/// The file that holds the real compiler's path, as wrapped_nvcc_note does for nvcc.
constexpr std::string_view view_compiler_note = "real-compiler";

ToolchainView view_at(const std::string& root, const Toolchain& toolchain,
                      const ToolchainLayout& layout) {
  const bool is_clang = toolchain.compiler.id.family == CompilerFamily::clang;
  ToolchainView view{.root = root, .cxx = is_clang ? "clang++" : "g++"};
  if (!layout.cc.empty()) {
    view.cc = is_clang ? "clang" : "gcc";
  }
  // nvcc hands this path to a shell between double quotes, and splits its own options at commas.
  const bool survives_nvcc = root.find_first_of("$`\"'\\,") == std::string::npos;
  view.host_compiler = survives_nvcc ? fmt::format("{}/bin/{}", root, view.cxx) : view.cxx;
  return view;
}

std::vector<ViewEntry> view_entries(const ToolchainView& view, const Toolchain& toolchain,
                                    const ToolchainLayout& layout) {
  const Toolkit& toolkit = toolchain.toolkit;
  std::vector<ViewEntry> entries = {
      toolchain.retargets ? retargeting_nvcc_wrapper(layout.nvcc, view.host_compiler, toolchain)
                          : nvcc_wrapper(layout.nvcc, view.host_compiler, toolchain.archs),
      {ViewEntry::Kind::text, std::string(wrapped_nvcc_note), layout.nvcc},
      {ViewEntry::Kind::text, std::string(view_compiler_note), layout.cxx},
      {ViewEntry::Kind::link, "include", toolkit.include_directory},
      {ViewEntry::Kind::link, "lib", toolkit.library_directory},
      {ViewEntry::Kind::link, "lib64", toolkit.library_directory}};
  for (const NamedFile& compiler : {NamedFile{view.cxx, layout.cxx}, NamedFile{"c++", layout.cxx},
                                    NamedFile{view.cc, layout.cc}, NamedFile{"cc", layout.cc}}) {
    if (!compiler.path.empty()) {
      entries.push_back(
          wrapper_script(compiler.name, "data/environment/compiler.sh",
                         {{"program", compiler.path}, {"libraries", layout.libraries}}));
    }
  }
  const auto add_links = [&](const std::string& directory, const std::vector<NamedFile>& files) {
    for (const NamedFile& file : files) {
      entries.push_back({ViewEntry::Kind::link, directory + file.name, file.path});
    }
  };
  add_links("bin/", layout.programs);
  add_links("bin/", layout.cmake);
  add_links("", layout.extras);
  return entries;
}

std::string view_name(const Toolchain& toolchain, const ToolchainLayout& layout) {
  return fmt::format(
      "cuda-{}-{}", toolchain.toolkit.version.release().text(),
      fingerprint_of(view_entries(view_at("", toolchain, layout), toolchain, layout)));
}

}  // namespace

Result<ToolchainView> ensure_view(Host& host, const Toolchain& toolchain,
                                  const ToolchainLayout& layout) {
  const std::string root =
      path::join(folders_of(host.facts()).environments(), view_name(toolchain, layout));
  ToolchainView view = view_at(root, toolchain, layout);
  const auto exists = [&] { return host.ask(StatFile{root + "/bin/nvcc"}).has_value(); };
  if (!exists()) {
    // Losing a race to another cuready is success: it wrote the same view.
    const auto written = write_view(host, root, view_entries(view, toolchain, layout));
    if (!written && !exists()) {
      return failure(written.error());
    }
  }
  return view;
}

void remove_orphaned_views(Host& host) {
  const auto views = host.ask(FindFiles{folders_of(host.facts()).environments(), "cuda-*"});
  for (const FileInfo& view : views.value_or(std::vector<FileInfo>())) {
    const std::string compiler = program_behind(host, view.path + "/bin/c++");
    if (!host.ask(StatFile{view.path + "/include"}) || !host.ask(StatFile{compiler})) {
      std::ignore = host.remove_tree(view.path);
    }
  }
}

bool is_in_view(const HostFacts& facts, std::string_view path) {
  return path::is_within(path, folders_of(facts).environments());
}

std::string program_behind(const HostReader& host, const std::string& program) {
  if (!is_in_view(host.facts(), program)) {
    return program;
  }
  const std::string root = path::parent(path::parent(program));
  const auto note = path::file_name(program) == "nvcc" ? wrapped_nvcc_note : view_compiler_note;
  return host.ask(ReadFile{path::join(root, note)}).value_or(program);
}

}  // namespace cuready
