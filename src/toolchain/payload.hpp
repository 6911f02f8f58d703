#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "host/console.hpp"
#include "host/scratch_directory.hpp"
#include "model/inventory.hpp"
#include "model/toolchain.hpp"

namespace cuready {

/// A program or library to make from embedded sources.
struct Payload {
  /// The file to make: "proof", to which Windows adds ".exe" unless it has an extension. It also
  /// names the payload in messages.
  std::string name;
  /// From payload/: "proof/main.cpp". They are compiled side by side, and may include whatever is
  /// in their own folders, in payload/common and in oddeven/include.
  std::vector<std::string> sources;
  std::vector<std::string> compile_flags;
  std::vector<std::string> link_flags;
  int standard = 14;
  /// For each run of the compiler.
  std::chrono::seconds deadline{120};
  bool one_at_a_time = false;
};

/// With more time on a Jetson, and one source at a time on one that is short of memory.
Payload suited_to(Payload payload, const Inventory& inventory);

struct BuiltPayload {
  /// Absolute, or "" if the build failed.
  std::string path;
  bool cached = false;
  std::chrono::milliseconds duration{};
  /// An error if the build failed; a warning if it could not be cached.
  std::vector<Finding> findings;
  /// All that the compiler said, if it failed.
  std::string log;
  /// Holds `path` if the cache cannot be written.
  std::shared_ptr<ScratchDirectory> temporary;
};

/// Builds with nvcc, unless the cache has a result for the same toolchain, flags and sources.
BuiltPayload build_payload(Host& host, Console& console, const Payload& payload,
                           const Toolchain& toolchain);
/// The same for a payload of plain C++, with a host compiler alone.
BuiltPayload build_payload(Host& host, Console& console, const Payload& payload,
                           const Compiler& compiler);

/// Drops a result that turned out to be damaged, so that it is built anew next time.
void forget_payload(Host& host, const BuiltPayload& built);

}  // namespace cuready
