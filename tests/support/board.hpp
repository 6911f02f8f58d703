#pragma once

#include <cstdint>
#include <string>

#include "support/machine.hpp"

// Jetson boards as JetPack leaves them: no nvcc on PATH, no nvidia-smi and no GPU on the PCI bus.
namespace cuready::test {

struct BoardSetup {
  std::string model;
  std::string soc;
  /// "R32 (release), REVISION: 5.0".
  std::string release;
  int capability = 0;
  std::uint64_t memory_bytes = 0;
  ToolkitSetup toolkit;
  int gcc = 0;
  std::string glibc;
  std::string cmake;
};

/// With JetPack 4.5.
BoardSetup nano_2gb();
/// With JetPack 6.2.
BoardSetup orin_nano();
/// With JetPack 7.0.
BoardSetup agx_thor();

void install_board(MemoryHost& host, const BoardSetup& setup);

}  // namespace cuready::test
