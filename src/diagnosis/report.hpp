#pragma once

#include "model/diagnosis.hpp"
#include "output/report.hpp"

namespace cuready {

/// One line an area, then the findings. For `options`, see suggested_command().
Report diagnosis_report(const Diagnosis& diagnosis, const Style& style,
                        std::string_view options = "");

/// A marked line in the columns of that report. Further lines go under the first.
std::string labelled_lines(const Style& style, Mark mark, std::string_view label,
                           std::span<const std::string> lines);

Json json_of(const Toolchain& toolchain);
/// Null if there is none.
Json json_of(const std::optional<Toolchain>& toolchain);

}  // namespace cuready
