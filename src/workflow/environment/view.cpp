#include "workflow/environment/view.hpp"

#include <fmt/format.h>

#include <tuple>

#include "host/folders.hpp"
#include "host/scratch_directory.hpp"
#include "util/embedded.hpp"
#include "util/fingerprint.hpp"
#include "util/path.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// The file that holds the real compiler's path, as wrapped_nvcc_note does for nvcc.
constexpr std::string_view view_compiler_note = "real-compiler";

struct ViewEntry {
  enum class Kind : std::uint8_t { link, script, text };

  Kind kind;
  std::string name;
  /// A link's target, or a file's bytes.
  std::string contents;
};

ViewEntry wrapper_script(std::string_view name, std::string_view source,
                         const std::map<std::string, std::string>& settings) {
  std::string assignments;
  for (const auto& [setting, value] : settings) {
    assignments += fmt::format("cuready_{}={}\n", setting, shell_quote(value));
  }
  return {.kind = ViewEntry::Kind::script,
          .name = fmt::format("bin/{}", name),
          .contents = replace_all(embedded_file(source), "# settings\n", assignments)};
}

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
      wrapper_script("nvcc", "data/environment/nvcc.sh",
                     {{"program", layout.nvcc},
                      {"compiler", view.host_compiler},
                      {"archs", join(gencode_flags(toolchain.archs), " ")},
                      {"single_arch", "-arch=" + toolchain.archs.front().sm()}}),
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
  Fingerprint fingerprint;
  for (const ViewEntry& entry : view_entries(view_at("", toolchain, layout), toolchain, layout)) {
    fingerprint.add(entry.name).add(entry.contents);
  }
  return fmt::format("cuda-{}-{}", toolchain.toolkit.version.release().text(), fingerprint.text());
}

Result<void> write_view(Host& host, const std::string& root, std::span<const ViewEntry> entries) {
  const auto draft = ScratchDirectory::create(host, path::parent(root) + "/.draft-");
  if (!draft) {
    return failure(draft.error());
  }
  // The draft itself is private to this user, and a view must not be.
  const std::string view = (*draft)->path() + "/view";
  for (const ViewEntry& entry : entries) {
    const std::string file = path::join(view, entry.name);
    auto written =
        entry.kind == ViewEntry::Kind::link
            ? host.make_link(file, entry.contents)
            : host.write_file(file, entry.contents, entry.kind == ViewEntry::Kind::script);
    if (!written) {
      return written;
    }
  }
  return host.rename(view, root);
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
