#pragma once

#include <optional>

#include "verification/reference.hpp"

namespace cuready::verification {

/// Runs the subject between two runs of the reference and judges it, filling in `verification`. It
/// runs the subject alone if the reference proves nothing. Returns the reference if that works.
Result<std::optional<Runnable>> run_against_reference(Runner& runner, Console& console,
                                                      const VerifyRequest& request,
                                                      const TestedProgram& tested,
                                                      ReferenceBuilder& builder,
                                                      Verification& verification);

/// Runs the subject once, and adds the run and its faults to `verification`.
Result<void> run_alone(Runner& runner, Console& console, const VerifyRequest& request,
                       const TestedProgram& tested, Verification& verification);

}  // namespace cuready::verification
