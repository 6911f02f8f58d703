#include "toolchain/payload_commands.hpp"

#include <fmt/format.h>

#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

bool uses_msvc(const PayloadCompiler& compiler) {
  return compiler.host_compiler.id.family == CompilerFamily::msvc;
}

bool is_cl_itself(const PayloadCompiler& compiler) {
  return uses_msvc(compiler) && !compiler.is_nvcc;
}

std::vector<std::string> language_flags(const Payload& payload, const PayloadCompiler& compiler) {
  std::vector<std::string> flags = {
      fmt::format("-std{}c++{}", is_cl_itself(compiler) ? ':' : '=', payload.standard), "-O2",
      "-Ipayload", "-Ioddeven/include"};
  if (uses_msvc(compiler)) {
    // The C library is linked in, so that the result needs no DLL of Visual Studio's.
    for (const std::string flag : {"-EHsc", "-MT", "-bigobj", "-utf-8"}) {
      flags.push_back(compiler.is_nvcc ? "-Xcompiler=" + flag : flag);
    }
    append(flags, {"-DNOMINMAX", "-D_CRT_SECURE_NO_WARNINGS"});
  }
  return flags;
}

}  // namespace

PayloadCompiler payload_compiler(const Toolchain& toolchain) {
  const Toolkit& toolkit = toolchain.toolkit;
  const std::string& cxx = toolchain.compiler.path;
  PayloadCompiler compiler{.words = {toolkit.nvcc, "-ccbin", cxx},
                           .programs = {{toolkit.nvcc}, {cxx}},
                           .description = describe(toolchain),
                           .host_compiler = toolchain.compiler,
                           .is_nvcc = true};
  if (uses_msvc(compiler)) {
    compiler.words.back() = path::to_windows(cxx);
  }
  // Otherwise nvcc runs vcvars64.bat itself, for Visual Studio's default toolset.
  if (toolchain.compiler.msvc) {
    compiler.words.emplace_back("--use-local-env");
  }
  append(compiler.words, gencode_flags(toolchain.archs));
  // A toolkit from NVIDIA's wheels looks for its libraries in a lib64 that it does not have.
  if (toolkit.library_directory == toolkit.root + "/lib") {
    compiler.words.push_back("-L" + toolkit.library_directory);
  }
  return compiler;
}

PayloadCompiler payload_compiler(const Compiler& compiler) {
  PayloadCompiler alone{.words = {compiler.path},
                        .programs = {{compiler.path}},
                        .description = compiler.id.display(),
                        .host_compiler = compiler};
  if (uses_msvc(alone)) {
    alone.words.emplace_back("-nologo");
  }
  return alone;
}

std::vector<PayloadStep> payload_steps(const Payload& payload, const PayloadCompiler& compiler) {
  // Messages in English, so that errors can be told from the rest.
  const EnvironmentChanges for_msvc = {{"VSLANG", "1033"}};
  const EnvironmentChanges for_others = {{"TMPDIR", "."}, {"LC_ALL", "C"}};
  const Command bare{.words = compiler.words,
                     .environment = uses_msvc(compiler) ? for_msvc : for_others,
                     .deadline = payload.deadline};
  const auto writing = [&](Command command, const char* cl_option, const std::string& output) {
    append(command.words, is_cl_itself(compiler) ? std::vector{cl_option + path::to_windows(output)}
                                                 : std::vector<std::string>{"-o", output});
    return PayloadStep{.command = std::move(command), .output = output};
  };
  std::vector<PayloadStep> steps;
  Command link = bare;
  for (const std::string& source : payload.sources) {
    const std::string object =
        fmt::format("{}.{}", steps.size(), uses_msvc(compiler) ? "obj" : "o");
    Command compile = bare;
    append(compile.words, language_flags(payload, compiler));
    append(compile.words, payload.compile_flags);
    append(compile.words, {"-c", "payload/" + source});
    steps.push_back(writing(std::move(compile), "-Fo", object));
    link.words.push_back(object);
  }
  append(link.words, payload.link_flags);
  steps.push_back(writing(std::move(link), "-Fe", "out/" + payload_file(payload, compiler)));
  return steps;
}

std::string payload_file(const Payload& payload, const PayloadCompiler& compiler) {
  const bool needs_extension = uses_msvc(compiler) && path::extension(payload.name).empty();
  return payload.name + (needs_extension ? ".exe" : "");
}

}  // namespace cuready
