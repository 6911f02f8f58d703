#pragma once

#include <string>
#include <vector>

#include "toolchain/payload.hpp"

// The command lines that build a payload, in the dialect of nvcc, GCC or cl.exe.
namespace cuready {

struct PayloadCompiler {
  /// The program, and the flags for every run of it.
  std::vector<std::string> words;
  /// The files whose change makes a cached result stale.
  std::vector<StatFile> programs;
  std::string description;
  Compiler host_compiler;
  bool is_nvcc = false;
};

PayloadCompiler payload_compiler(const Toolchain& toolchain);
PayloadCompiler payload_compiler(const Compiler& compiler);

struct PayloadStep {
  Command command;
  /// The file that it must write.
  std::string output;
};

/// One for each source, and last the link, which writes payload_file() in out/. Every path is
/// relative to the build's directory: nvcc passes paths through a shell, and does not survive all
/// that the user's own may hold.
std::vector<PayloadStep> payload_steps(const Payload& payload, const PayloadCompiler& compiler);

/// The name of the file that is made.
std::string payload_file(const Payload& payload, const PayloadCompiler& compiler);

}  // namespace cuready
