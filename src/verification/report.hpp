#pragma once

#include "output/report.hpp"
#include "verification/verify.hpp"

namespace cuready::verification {

/// Its closing ends with the line "Result = ...".
Report verification_report(const VerifiedProject& verified, const Style& style);

/// "pass", "ran", "built" or "fail".
std::string_view name_of(VerifyOutcome outcome);
Json verification_json(const VerifiedProject& verified);

}  // namespace cuready::verification
