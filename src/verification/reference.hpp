#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/source_tree.hpp"
#include "verification/analysis/result.hpp"
#include "verification/request.hpp"
#include "verification/runner.hpp"

namespace cuready::verification {

/// The user's program, ready to run.
struct TestedProgram {
  /// In a folder with nothing to build it has only a root, an inventory and `is_built` false.
  BuiltProject built;
  bool is_built = true;
  project::SourceTree sources;
  Runnable runnable;
};

/// The old version, ready to run.
struct ReferenceProgram {
  Runnable runnable;
  /// The files that its build made, of which a run must use one.
  std::vector<std::string> products;
};

/// Builds the old version in a copy, with the toolkit and the scheduling that suit it.
class ReferenceBuilder final : public Interface {
 public:
  ReferenceBuilder(const Runner& runner, Console& console, const VerifyRequest& request,
                   const TestedProgram& tested)
      : runner_(&runner), console_(&console), request_(&request), tested_(&tested) {}
  /// Removes what the builds left in cuready's cache.
  ~ReferenceBuilder() override;

  /// Tries each installed toolkit, and tells in `result` which one built it and in `findings` why
  /// none did, or why that one is not the best.
  Result<std::optional<ReferenceProgram>> build(ReferenceResult& result,
                                                std::vector<Finding>& findings);
  /// The same again with multiplications and additions rounded apart, if it builds so.
  Result<std::optional<ReferenceProgram>> build_with_other_rounding(const Toolchain& toolchain);

 private:
  Result<ReferenceProgram> adopt_program();
  Result<std::optional<ReferenceProgram>> build_with(const Toolchain& toolchain,
                                                     const std::string& copy,
                                                     EnvironmentChanges environment);

  const Runner* runner_;
  Console* console_;
  const VerifyRequest* request_;
  const TestedProgram* tested_;
  std::vector<std::string> state_directories_;
  /// Why each build failed.
  std::vector<std::string> failures_;
};

}  // namespace cuready::verification
