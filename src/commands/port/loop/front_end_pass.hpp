#pragma once

#include <chrono>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "commands/port/engine/source_tree.hpp"
#include "commands/port/engine/target.hpp"
#include "host/host.hpp"
#include "logs/diagnostic.hpp"

namespace cuready::porting {

/// Gives each CUDA file of a large tree a pass through nvcc's front end before it is compiled in
/// full, so that no object is made only to be thrown away by a fix to a flag or a header.
///
/// The project's own build does the work, with its own flags and generated headers. nvcc is made to
/// read data/port/front_end_only.h, which fails in the files that have not had their pass. Since
/// those leave no object, an interruption leaves nothing wrong behind.
class FrontEndPass {
 public:
  /// It is idle for a small tree, on Windows, and before CUDA 11.5, which reads no flags from the
  /// environment.
  FrontEndPass(Host& host, const std::string& root, const port::SourceTree& tree,
               const port::PortTarget& target);

  [[nodiscard]] bool is_idle() const { return unchecked_.empty(); }

  /// `build`, with the flags that stop the files which have not had their pass.
  [[nodiscard]] Command applied_to(Command build) const;

  /// How many files had their pass in the build that has just run. Unless that is none, the build
  /// has failed on purpose and must be run again, whatever it printed or returned. It also takes
  /// the header out of the dependency lists that the build has written.
  std::size_t count_checked();

  /// The errors of such a build that are a compiler's own, and no result of stopping it.
  [[nodiscard]] std::vector<Diagnostic> real_errors(std::vector<Diagnostic> errors) const;

 private:
  Host* host_;
  std::string root_;
  std::chrono::nanoseconds start_;
  std::string header_;
  /// nvcc lists here each file that it works on, which a build that hides its output does not show.
  std::string timings_;
  /// File names, without their folders.
  std::set<std::string, std::less<>> unchecked_;
  int passes_left_;
};

}  // namespace cuready::porting
