#pragma once

#include <vector>

#include "port/warp/function_flow.hpp"

namespace cuready::port {

/// A statement of code in which lanes pass values through memory, each to a neighbour's element.
struct LockstepStep {
  /// The statement, with its `if` if it has one.
  const Statement* whole = nullptr;
  /// The simple statements in it.
  std::vector<const Statement*> parts{};
  /// Whether a part reads a neighbour's element, and whether one writes the lane's own.
  bool reads = false;
  bool writes = false;
  /// For `if (i < n) a[i] += a[i + n]`: no element is both read and written.
  bool disjoint = false;
};

/// Steps that follow each other, or repeat in a loop, with no barrier between.
using LockstepRun = std::vector<LockstepStep>;

/// The device functions that may use `__shared__` or `volatile` data, and have no `__syncwarp`.
std::vector<const Definition*> lockstep_candidates(const CodeIndex& code);

/// The warp-synchronous reductions and scans in a function.
std::vector<LockstepRun> find_lockstep_runs(const Definition& function, const FunctionFlow& flow);

/// The declarations, in the function or its file, of `__shared__` or `volatile` data.
std::vector<Token> shared_arrays(const Definition& function);

}  // namespace cuready::port
