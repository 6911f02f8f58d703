#include "verification/report.hpp"

#include <fmt/format.h>

#include <array>

#include "diagnosis/report.hpp"
#include "util/text.hpp"
#include "verification/analysis/run_faults.hpp"

namespace cuready::verification {
namespace {

std::string step_line(const Style& style, Mark mark, std::string_view label,
                      const std::string& text) {
  return labelled_lines(style, mark, label, std::span(&text, 1));
}

std::string run_lines(const RunRecord& run, const Style& style) {
  const std::string kernels =
      fmt::format("{} of {}", count_of(launches_of(run), "launch", "launches"),
                  counted(run.profile.kernels.size(), "kernel"));
  const std::string ending =
      run.ending == RunEnding::timed_out ? "stopped" : fmt::format("exit status {}", run.status);
  std::vector<std::string> lines = {
      fmt::format("{}, {} after {}", kernels, ending, format_duration(run.profile.wall))};
  // A finding quotes the output of a run that failed.
  for (const std::string& line : run.succeeded() ? run.last_lines : std::vector<std::string>()) {
    lines.push_back("| " + line);
  }
  return labelled_lines(style, run.succeeded() && launches_of(run) != 0 ? Mark::good : Mark::error,
                        "Run", lines);
}

std::string reference_words(const ReferenceResult& reference) {
  std::string words =
      reference.kind == OldVersionKind::before_port ? "the tree before the port" : reference.path;
  if (reference.toolchain) {
    words +=
        fmt::format(", built with CUDA {}{}", reference.toolchain->toolkit.version.release().text(),
                    reference.has_old_scheduling ? " for lockstep warps" : "");
  }
  return words;
}

std::string comparison_words(const Comparison& comparison) {
  if (!comparison.divergences.empty()) {
    return "they part at " + comparison.divergences.front().place;
  }
  std::vector<std::string> parts;
  if (comparison.readbacks != 0) {
    parts.push_back(fmt::format(
        "{} from the GPU ({}) {}", count_of(comparison.readbacks, "copy", "copies"),
        format_bytes(comparison.bytes),
        comparison.data == DataAgreement::identical ? "identical" : "equal within rounding"));
  }
  parts.push_back(counted(comparison.lines, "line") + " of text");
  if (comparison.varying_lines != 0) {
    parts.back() +=
        fmt::format(" ({} with timings or rounding)", with_commas(comparison.varying_lines));
  }
  parts.push_back(counted(comparison.files, "file") + " written");
  return join(parts, "; ");
}

std::string reference_lines(const ReferenceResult& reference, bool has_failed, const Style& style) {
  const auto& comparison = reference.comparison;
  std::string text = step_line(style, comparison ? Mark::good : Mark::note, "Reference",
                               reference_words(reference));
  if (comparison && comparison->unsteady.empty()) {
    const Mark doubt = has_failed && !comparison->divergences.empty() ? Mark::error : Mark::warning;
    text += step_line(style, reference.confirms ? Mark::good : doubt, "Compared",
                      comparison_words(*comparison));
  }
  return text;
}

std::string_view conclusion_of(const Verification& verification) {
  switch (verification.outcome) {
    case VerifyOutcome::built:
      return verification.has_gpu
                 ? "The program could not be observed, so nothing shows that its kernels run.\n"
                 : "There is no usable NVIDIA GPU here, so the program was not run.\n";
    case VerifyOutcome::ran:
      return verification.reference ? "Its kernels ran without a fault. The reference does not "
                                      "show that the results are right.\n"
                                    : "Its kernels ran without a fault. To check the results, give "
                                      "--test or --against.\n";
    case VerifyOutcome::pass:
      return verification.reference && verification.reference->confirms
                 ? "On this input, the program computes what the reference does.\n"
                 : "Its kernels ran without a fault, and the program's own check passed.\n";
    default:
      return "";
  }
}

}  // namespace

std::string_view name_of(VerifyOutcome outcome) {
  constexpr std::array names = {"fail", "built", "ran", "pass"};
  return names.at(static_cast<std::size_t>(outcome));
}

Report verification_report(const VerifiedProject& verified, const Style& style) {
  const Verification& verification = verified.verification;
  const bool has_failed = verification.outcome == VerifyOutcome::fail;
  Report report{.findings = verification.findings,
                .fields = verification_json(verified),
                .exit_status = has_failed ? 1 : 0};
  if (const auto& build = verified.build; build && build->toolchain) {
    report.body += step_line(style, build->succeeded ? Mark::good : Mark::error, "Build",
                             describe(*build->toolchain));
  }
  if (verification.run) {
    report.body += run_lines(*verification.run, style);
  }
  if (verification.reference) {
    report.body += reference_lines(*verification.reference, has_failed, style);
  }
  if (verification.sanitizer_found_faults) {
    report.body +=
        step_line(style, has_failed ? Mark::error : Mark::warning, "Sanitizer", "it found faults");
  } else if (verification.sanitizer == SanitizerState::complete) {
    report.body +=
        step_line(style, Mark::good, "Sanitizer", "memcheck and racecheck found nothing");
  }
  const Mark mark = verification.outcome == VerifyOutcome::pass ? Mark::good : Mark::warning;
  report.closing = fmt::format("{}{}\n", conclusion_of(verification),
                               style.tinted(has_failed ? Mark::error : mark,
                                            "Result = " + to_upper(name_of(verification.outcome))));
  return report;
}

}  // namespace cuready::verification
