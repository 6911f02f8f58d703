#include "remote/cross/toolkit_view.hpp"

#include <fmt/format.h>

#include <array>

#include "toolchain/environment/entries.hpp"
#include "toolchain/environment/layout.hpp"
#include "util/embedded.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::cross {
namespace {

/// Where the parts of this machine's tools are, by their own word.
struct ToolParts {
  /// Holds the real nvcc, even behind a wrapper.
  std::string nvcc_directory;
  std::string libdevice;
  /// The cross compiler's own headers, such as stddef.h.
  std::string compiler_headers;
  /// ar and its like.
  std::vector<std::string> binutils;
};

std::string nvcc_setting(std::string_view text, std::string_view name) {
  const auto match = Regex(fmt::format(R"(^#\$ {}=([^\r\n]+))", name)).search(text);
  return match ? std::string((*match)[1]) : "";
}

Result<ToolParts> find_tool_parts(const HostReader& local, const Toolchain& toolchain) {
  const std::string& compiler = toolchain.compiler.path;
  std::vector<Command> questions = {{.words = {toolchain.toolkit.nvcc, "-v", "no-such-input"}},
                                    {.words = {compiler, "-print-file-name=include"}}};
  for (const std::string name : {"ar", "ranlib", "strip"}) {
    questions.push_back({.words = {compiler, "-print-prog-name=" + name}});
  }
  const std::vector<Outcome> answers = local.ask_each(questions);
  ToolParts parts{.nvcc_directory = nvcc_setting(answers[0].err, "_HERE_"),
                  .libdevice = nvcc_setting(answers[0].err, "NVVMIR_LIBRARY_DIR"),
                  .compiler_headers = std::string(first_line(answers[1].out))};
  if (parts.nvcc_directory.empty() || parts.libdevice.empty()) {
    return failure(ErrorKind::failed, toolchain.toolkit.nvcc + " does not say where its parts are");
  }
  if (!path::is_absolute(parts.compiler_headers)) {
    return failure(ErrorKind::failed, compiler + " does not say where its headers are");
  }
  for (const Outcome& answer : std::span(answers).subspan(2)) {
    if (path::is_absolute(first_line(answer.out))) {
      parts.binutils.emplace_back(first_line(answer.out));
    }
  }
  return parts;
}

std::string cmake_architectures(const Toolchain& toolchain) {
  std::vector<std::string> names;
  for (const Arch& arch : toolchain.archs) {
    names.push_back(arch.digits());
  }
  return join(names, ";");
}

std::vector<ViewEntry> compiler_entries(const std::string& sysroot, const CrossToolchain& toolchain,
                                        const BoardPlaces& places, const ToolParts& parts) {
  const std::string& cxx = toolchain.local.compiler.path;
  std::vector<ViewEntry> entries;
  for (const std::string_view name : {"g++", "c++", "gcc", "cc"}) {
    const bool is_cxx = name.ends_with("++");
    entries.push_back(wrapper_script(name, "data/cross/compiler.sh",
                                     {{"program", is_cxx ? cxx : c_compiler_beside(cxx)},
                                      {"is_cxx", is_cxx ? "1" : ""},
                                      {"headers", parts.compiler_headers},
                                      {"sysroot", sysroot},
                                      {"gcc", std::to_string(libstdcxx_of(toolchain.board))},
                                      {"libraries", places.cuda_libraries}}));
  }
  for (const std::string& program : parts.binutils) {
    entries.push_back(
        {ViewEntry::Kind::link, fmt::format("bin/{}", path::file_name(program)), program});
  }
  return entries;
}

std::vector<ViewEntry> toolkit_entries(const std::string& view, const std::string& sysroot,
                                       const Toolchain& toolchain, const BoardPlaces& places,
                                       const ToolParts& parts) {
  using enum ViewEntry::Kind;
  return {nvcc_wrapper(view + "/driver/nvcc", view + "/bin/g++", toolchain.archs),
          {link, "driver/nvcc", parts.nvcc_directory + "/nvcc"},
          {text, "driver/nvcc.profile", std::string(embedded_file("data/cross/nvcc.profile"))},
          {link, "driver/crt", parts.nvcc_directory + "/crt"},
          {link, "driver/tools", parts.nvcc_directory},
          {link, "nvvm", path::parent(parts.libdevice)},
          {link, "targets/aarch64-linux/include", sysroot + places.cuda_headers},
          {link, "targets/aarch64-linux/lib", sysroot + places.cuda_libraries},
          {link, "include", "targets/aarch64-linux/include"},
          {link, "lib64", "targets/aarch64-linux/lib"},
          {text, "toolchain.cmake",
           replace_all(embedded_file("data/cross/toolchain.cmake"), "@ARCHITECTURES@",
                       cmake_architectures(toolchain))}};
}

EnvironmentChanges view_environment(const HostFacts& facts, const std::string& view,
                                    const std::string& sysroot) {
  EnvironmentChanges changes = {
      {"PATH", view + "/bin:" + variable(facts.environment, "PATH")},
      {"CUDA_HOME", view},
      {"CUDA_PATH", view},
      {"CUDACXX", view + "/bin/nvcc"},
      {"CUDA_NVCC_EXECUTABLE", view + "/bin/nvcc"},
      {"CUDAHOSTCXX", view + "/bin/g++"},
      {"CXX", "g++"},
      {"CC", "gcc"},
      {"CMAKE_TOOLCHAIN_FILE", view + "/toolchain.cmake"},
      {"PKG_CONFIG_SYSROOT_DIR", sysroot},
      {"PKG_CONFIG_LIBDIR", sysroot + "/usr/lib/aarch64-linux-gnu/pkgconfig"}};
  // These describe a build for this machine, as `cuready env` or conda has set them.
  for (const char* name :
       {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH", "CUDAARCHS",
        "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "CUDA_ROOT", "CUDAToolkit_ROOT", "PKG_CONFIG_PATH"}) {
    changes[name] = std::nullopt;
  }
  return changes;
}

}  // namespace

Result<CrossToolkit> ensure_toolkit_view(Host& local, const std::string& directory,
                                         const CrossToolchain& toolchain,
                                         const BoardPlaces& places) {
  const std::string root = directory + "/kit";
  const std::string sysroot = directory + "/sysroot";
  const auto parts = find_tool_parts(local, toolchain.local);
  if (!parts) {
    return failure(parts.error());
  }
  std::vector<ViewEntry> entries = toolkit_entries(root, sysroot, toolchain.local, places, *parts);
  append(entries, compiler_entries(sysroot, toolchain, places, *parts));
  const std::string fingerprint = fingerprint_of(entries);
  entries.push_back({ViewEntry::Kind::text, "fingerprint", fingerprint});

  CrossToolkit view{.toolchain_file = root + "/toolchain.cmake",
                    .environment = view_environment(local.facts(), root, sysroot)};
  if (local.ask(ReadFile{root + "/fingerprint"}) == fingerprint) {
    return view;
  }
  return local.remove_tree(root)
      .and_then([&] { return write_view(local, root, entries); })
      .map([&] { return view; });
}

}  // namespace cuready::cross
