#include "commands/bench/programs.hpp"

#include <chrono>

#include "compat/causes.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

std::string cpu_model(const HostReader& host) {
  if (host.facts().is_windows) {
    const auto key = host.ask(ReadRegistry{"HKLM/HARDWARE/DESCRIPTION/System/CentralProcessor/0"});
    const std::string name = variable(key.value_or(RegistryKey()).values, "PROCESSORNAMESTRING");
    return name.empty() ? host.facts().cpu : std::string(trim(name));
  }
  static const Regex model(R"(^model name\s*:\s*(\S.*)$)");
  const std::string info = host.ask(ReadFile{"/proc/cpuinfo"}).value_or("");
  const auto found = model.search(info);
  return found ? std::string((*found)[1]) : host.facts().cpu;
}

/// The toolchain's, or without one any that works and that the user has not ruled out.
const Compiler* compiler_for_cpu_sorts(const Preparation& preparation) {
  if (preparation.choice.toolchain) {
    return &preparation.choice.toolchain->compiler;
  }
  const auto fits = [&wanted = preparation.request.compiler](const Compiler& compiler) {
    return compiler.problem.empty() && (!wanted || compiler.id.is_within(*wanted));
  };
  const Compiler* usual = default_compiler(preparation.inventory);
  return usual != nullptr && fits(*usual) ? usual
                                          : find_first(preparation.inventory.compilers, fits);
}

Finding cpu_only_finding(const Inventory& inventory, const std::string& reason,
                         std::vector<std::string> evidence = {}) {
  const bool has_gpu = has_nvidia_gpu(inventory);
  const CauseValues values{{"reason", reason}, {"has_gpu", has_gpu ? "yes" : ""}};
  return with_severity(make_finding("bench-cpu-only", values, std::move(evidence)),
                       has_gpu ? Severity::warning : Severity::note);
}

std::vector<std::string> summaries_of(std::span<const Finding> findings) {
  std::vector<std::string> summaries;
  for (const Finding& finding : findings) {
    summaries.push_back(finding.summary);
  }
  return summaries;
}

BuiltPayload build_gpu_sorts(Host& host, Console& console, const Toolchain& toolchain,
                             const Inventory& inventory) {
  // CUB needs C++17 from CUDA 13 on, and warns of anything less in 12.
  Payload payload{.name = "bench-gpu",
                  .sources = {"bench/oddeven_sorts.cu", "bench/cub_sorts.cu", "bench/gpu_main.cu"},
                  .standard = toolchain.toolkit.version.part(0) >= 12 ? 17 : 14,
                  .deadline = std::chrono::minutes(20)};
  payload = suited_to(std::move(payload), inventory);
  // From 13 on it also refuses MSVC's traditional preprocessor.
  if (host.facts().is_windows && toolchain.toolkit.version.part(0) >= 13) {
    payload.compile_flags = {"-Xcompiler=-Zc:preprocessor"};
  }
  BuiltPayload built = build_payload(host, console, payload, toolchain);
  if (built.path.empty() && contains(built.log, "cub")) {
    payload.compile_flags = {"-DBENCH_WITHOUT_CUB"};
    built = build_payload(host, console, payload, toolchain);
  }
  return built;
}

void add_gpu_program(Host& host, Console& console, const Toolchain& toolchain,
                     const Inventory& inventory, BenchPrograms& bench) {
  const BuiltPayload built = build_gpu_sorts(host, console, toolchain, inventory);
  append(bench.findings, built.findings);
  if (built.path.empty()) {
    return;
  }
  const Outcome answer =
      host.ask(Command{.words = {built.path, "describe"}, .deadline = std::chrono::minutes(2)});
  bench.gpu = read_bench_gpu(answer.out);
  if (!bench.gpu) {
    const std::string reason(first_line(answer.err));
    bench.findings.push_back(make_finding("bench-run-failed", {{"algorithm", "The GPU sorts"}},
                                          {reason.empty() ? "it " + answer.describe() : reason}));
    return;
  }
  bench.programs.push_back(built);
  bench.machine.gpu = bench.gpu->name;
  bench.machine.cuda = toolchain.toolkit.version.text();
  if (!bench.gpu->has_cub) {
    bench.findings.push_back(make_finding("bench-without-cub"));
  }
}

}  // namespace

BenchPrograms build_bench_programs(Host& host, Console& console, const Preparation& preparation) {
  const Inventory& inventory = preparation.inventory;
  const Compiler* compiler = compiler_for_cpu_sorts(preparation);
  if (compiler == nullptr) {
    return {.findings = {make_finding("bench-no-compiler")}};
  }
  Payload cpu_sorts{.name = "bench-cpu", .sources = {"bench/cpu_sorts.cpp"}};
  if (!host.facts().is_windows) {
    cpu_sorts.link_flags = {"-pthread"};
  }
  const BuiltPayload built = build_payload(host, console, cpu_sorts, *compiler);
  if (built.path.empty()) {
    return {.findings = built.findings};
  }
  BenchPrograms bench{.machine = {.cpu = cpu_model(host), .compiler = compiler->id.display()},
                      .programs = {built},
                      .findings = built.findings};
  if (inventory.driver.devices.empty()) {
    bench.findings.push_back(cpu_only_finding(inventory, has_nvidia_gpu(inventory)
                                                             ? "the GPU cannot be used"
                                                             : "there is no NVIDIA GPU"));
  } else if (!preparation.choice.toolchain) {
    bench.findings.push_back(cpu_only_finding(inventory, "no toolchain builds for this GPU",
                                              summaries_of(preparation.choice.findings)));
  } else {
    add_gpu_program(host, console, *preparation.choice.toolchain, inventory, bench);
  }
  return bench;
}

}  // namespace cuready
