#include "binaries/needs.hpp"

#include <algorithm>

#include "binaries/routes.hpp"
#include "compat/causes.hpp"
#include "compat/releases.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::inspect {
namespace {

/// PTX is judged by its own version, wherever it came from.
bool needs_a_runtime(const Binary& binary) {
  return binary.built_with &&
         (!binary.cpu.empty() || !targets_of(all_images(binary), CodeKind::machine_code).empty());
}

/// nvcc's manual says so of --compress-mode, which is what brings Zstandard.
std::vector<Finding> check_zstd(const DriverFacts& driver) {
  const Version first_to_unpack = {12, 4};
  const auto supported = cuda_of(driver);
  if (!supported || *supported >= first_to_unpack) {
    return {};
  }
  const auto needed = find_release(first_to_unpack)->driver(driver.platform);
  return {make_finding("driver-too-old",
                       {{"cuda", first_to_unpack.text()},
                        {"driver", text_of(driver.version)},
                        {"driver_cuda", supported->text()},
                        {"needed_driver", text_of(needed)}},
                       {"its machine code is compressed with Zstandard (nvcc --compress-mode), "
                        "which drivers unpack from CUDA 12.4 on"})};
}

}  // namespace

std::vector<std::string> cpus_of(const Contents& contents) {
  // A wheel for Linux may bring along the Windows launchers of pip or setuptools.
  const bool for_windows = is_for_windows(contents);
  std::vector<std::string> cpus;
  for (const Binary& binary : contents.binaries) {
    if (!binary.cpu.empty() && binary.for_windows == for_windows) {
      add_once(cpus, binary.cpu);
    }
  }
  return cpus;
}

std::optional<Version> glibc_of(const Contents& contents) {
  std::optional<Version> newest;
  for (const Binary& binary : contents.binaries) {
    newest = std::max(newest, binary.linkage.glibc);
  }
  return newest;
}

bool is_for_windows(const Contents& contents) {
  const auto is_for_linux = [](const Binary& binary) {
    return !binary.cpu.empty() && !binary.for_windows;
  };
  return std::ranges::any_of(contents.binaries, &Binary::for_windows) &&
         std::ranges::none_of(contents.binaries, is_for_linux);
}

std::vector<Finding> check_system(const Contents& contents, const std::string& name,
                                  const MachineFacts& target) {
  const std::vector<std::string> cpus = cpus_of(contents);
  const bool runs_as_32_bit = target.cpu == "x86_64" && has(cpus, "i686");
  if (!target.cpu.empty() && !cpus.empty() && !has(cpus, target.cpu) && !runs_as_32_bit) {
    return {make_finding("wrong-cpu-architecture",
                         {{"file", name}, {"built_cpu", join(cpus, " or ")}, {"cpu", target.cpu}})};
  }
  if (const auto needed = glibc_of(contents); target.glibc && needed > target.glibc) {
    return {make_finding("cross-compile-glibc-too-new",
                         {{"needed", needed->text()}, {"glibc", target.glibc->text()}})};
  }
  return {};
}

std::vector<Finding> check_runtime(const Binary& binary, const DriverFacts& driver) {
  if (!needs_a_runtime(binary)) {
    return {};
  }
  std::vector<Finding> findings = check_driver(binary.built_with->cuda, driver);
  // Whether PTX is needed at all is decided module by module.
  std::erase_if(findings,
                [](const Finding& finding) { return finding.id == "ptx-too-new-for-driver"; });
  return findings.empty() && binary.uses_zstd ? check_zstd(driver) : findings;
}

std::vector<Finding> check_board_runtime(const Binary& binary, const NamedGpu& gpu,
                                         const DriverFacts& driver) {
  if (!needs_a_runtime(binary)) {
    return {};
  }
  return check_board(binary.built_with->cuda, gpu, driver.platform);
}

}  // namespace cuready::inspect
