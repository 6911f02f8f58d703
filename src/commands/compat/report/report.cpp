#include "commands/compat/report/report.hpp"

#include <fmt/format.h>

namespace cuready {

Report compat_report(const Combination& combination, const Assessment& assessment,
                     const Style& style) {
  Report report{.findings = assessment.findings,
                .fields = {{"verdict", name_of(assessment.verdict)},
                           {"gpus", Json::array()},
                           {"fits", Json::object()},
                           {"fitting_cuda", Json::array()}}};
  for (const NamedGpu& gpu : gpus_of(combination)) {
    report.fields["gpus"].push_back({{"name", gpu.name}, {"arch", gpu.arch.sm()}});
    if (gpu.name != gpu.arch.sm()) {
      report.body += fmt::format("The {} is {}.\n", gpu.name, gpu.arch.sm());
    }
  }
  std::vector<std::vector<std::string>> rows;
  for (const FittingRange& range : assessment.ranges) {
    report.fields["fits"][range.part] = range.range;
    rows.push_back({"", range.part, range.range});
  }
  for (const Version& cuda : assessment.fitting_cuda) {
    report.fields["fitting_cuda"].push_back(cuda.text());
  }
  report.body += "What fits the rest:\n" + format_table(rows);
  const Mark good_or_open = assessment.verdict == Verdict::works ? Mark::good : Mark::warning;
  report.closing = style.tinted(assessment.verdict == Verdict::fails ? Mark::error : good_or_open,
                                fmt::format("Verdict: {}", name_of(assessment.verdict))) +
                   "\n";
  return report;
}

}  // namespace cuready
