#include "commands/check/report/report.hpp"

#include <fmt/format.h>

#include <array>

#include "diagnosis/report.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

double gigabytes_per_second(std::uint64_t bytes, std::chrono::nanoseconds time) {
  return static_cast<double>(bytes) / static_cast<double>(std::max<std::int64_t>(time.count(), 1));
}

double in_microseconds(const SortResult& sort) {
  return std::chrono::duration<double, std::micro>(sort.time).count();
}

/// A copy on the device both reads and writes its bytes there.
std::array<double, 3> rates_of(const BandwidthResult& copies) {
  return {gigabytes_per_second(copies.bytes, copies.to_device),
          gigabytes_per_second(copies.bytes, copies.to_host),
          gigabytes_per_second(2 * copies.bytes, copies.on_device)};
}

std::string proof_lines(const GpuProof& proof, const Style& style) {
  std::string text =
      "\n" + style.bold(fmt::format("GPU {}: {}", proof.device.index, proof.device.name)) + "\n";
  const auto add = [&](Mark mark, std::string_view stage, const std::string& line) {
    text += labelled_lines(style, mark, stage, std::span(&line, 1));
  };
  if (proof.greeting) {
    add(Mark::good, "hello", *proof.greeting);
  }
  if (proof.bandwidth) {
    const auto [to_device, to_host, on_device] = rates_of(*proof.bandwidth);
    add(Mark::good, "bandwidth",
        fmt::format("{:.1f} GB/s to the GPU, {:.1f} back, {:.0f} on it", to_device, to_host,
                    on_device));
  }
  if (const auto& sort = proof.sort) {
    add(Mark::good, "sort",
        fmt::format("{} random keys in {:.0f} us, verified", sort->keys, in_microseconds(*sort)));
  }
  if (const auto& rows = proof.rows) {
    add(Mark::good, "rows",
        fmt::format("{} keys in rows of {} in {:.0f} us, verified", rows->keys, rows->row_length,
                    in_microseconds(*rows)));
  }
  if (proof.failure) {
    add(Mark::error, proof.failure->stage, proof.failure->reason);
  }
  return text;
}

Json failure_json(const std::optional<StageFailure>& failure) {
  return failure ? Json{{"stage", failure->stage}, {"reason", failure->reason}} : Json();
}

Json sort_json(const std::optional<SortResult>& sort) {
  return sort ? Json{{"keys", sort->keys},
                     {"row_length", sort->row_length},
                     {"microseconds", in_microseconds(*sort)}}
              : Json();
}

Json proof_json(const GpuProof& proof) {
  Json bandwidth;
  if (proof.bandwidth) {
    const auto [to_device, to_host, on_device] = rates_of(*proof.bandwidth);
    bandwidth = {{"bytes", proof.bandwidth->bytes},
                 {"to_device_gb_per_s", to_device},
                 {"to_host_gb_per_s", to_host},
                 {"on_device_gb_per_s", on_device}};
  }
  return {
      {"index", proof.device.index},    {"name", proof.device.name},
      {"arch", proof.device.arch.sm()}, {"hello", proof.greeting ? Json(*proof.greeting) : Json()},
      {"bandwidth", bandwidth},         {"sort", sort_json(proof.sort)},
      {"rows", sort_json(proof.rows)},  {"failure", failure_json(proof.failure)}};
}

std::string outcome_name(CheckOutcome outcome) {
  constexpr std::array names = {"pass", "built", "fail"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string result_lines(const CheckResult& result, const Style& style) {
  std::string text;
  if (const auto& failure = result.failure) {
    text = printable(fmt::format("Failed at the {} stage: {}\n", failure->stage, failure->reason));
  } else if (result.outcome == CheckOutcome::built) {
    text = "The proof compiled and linked. There is no NVIDIA GPU here to run it on.\n";
  }
  const std::string line = "Result = " + to_upper(outcome_name(result.outcome));
  return text + style.tinted(result.failure ? Mark::error : Mark::good, line) + "\n";
}

}  // namespace

Report check_report(const CheckResult& result, const Style& style) {
  Report report = diagnosis_report(result.diagnosis, style);
  if (const auto& build = result.build) {
    const std::string line =
        build->cached ? "compiled earlier with this toolchain"
                      : fmt::format("compiled and linked in {:.1f} s",
                                    std::chrono::duration<double>(build->duration).count());
    report.body += labelled_lines(style, Mark::good, "Proof", std::span(&line, 1));
  }
  Json fields = {{"result", outcome_name(result.outcome)},
                 {"failure", failure_json(result.failure)},
                 {"cached", result.build && result.build->cached},
                 {"gpus", Json::array()}};
  for (const GpuProof& proof : result.gpus) {
    report.body += proof_lines(proof, style);
    fields["gpus"].push_back(proof_json(proof));
  }
  fields.update(report.fields);
  report.fields = std::move(fields);
  report.findings = result.findings;
  report.closing = result_lines(result, style);
  report.exit_status = result.failure ? 1 : 0;
  return report;
}

}  // namespace cuready
