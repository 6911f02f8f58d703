#include <fmt/format.h>

#include <array>

#include "compat/architectures.hpp"
#include "compat/compiler_choice.hpp"
#include "compat/compiler_rules.hpp"
#include "compat/releases.hpp"
#include "compat/visual_studio.hpp"
#include "logs/judges.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::explain {
namespace {

/// Targets up to this one predate every toolkit that is still met, so they cannot be too new.
constexpr int last_ancient_arch = 53;

/// The target that a name stands for, if nvcc has ever taken that name.
std::optional<Arch> valid_target(std::string_view name) {
  const auto arch = Arch::parse(name);
  if (!arch || (contains(name, "_") && contains(name, ".")) || name == "compute_21") {
    return std::nullopt;
  }
  const bool is_tesla = arch->number >= 10 && arch->number <= 13;
  const bool is_future = arch->number > architectures().back().arch.number && arch->number < 200;
  return is_tesla || is_future || first_cuda_for(*arch) ? arch : std::nullopt;
}

/// Why that toolkit refuses the target, or "" if it does not.
std::string refusal_of(Arch arch, const Version& cuda) {
  const Architecture* row = find_architecture(arch);
  const auto first = first_cuda_for(arch);
  if (row != nullptr && row->dropped_in && cuda >= *row->dropped_in) {
    return "arch-dropped-by-toolkit";
  }
  return first && cuda < *first ? "arch-too-new-for-toolkit" : "";
}

void describe_target(Suspect& suspect, Arch arch) {
  suspect.values["arch"] = arch.sm();
  suspect.values["first_cuda"] = text_of(first_cuda_for(arch));
  if (const Architecture* row = find_architecture(arch)) {
    suspect.values["last_cuda"] = text_of(row->last_cuda);
    suspect.values["dropped_in"] = text_of(row->dropped_in);
  }
}

bool blame_toolkit(Suspect& suspect, Arch arch, const Version& cuda, std::string reason) {
  std::string cause = refusal_of(arch, cuda);
  if (cause.empty()) {
    return false;
  }
  describe_target(suspect, arch);
  suspect.values["cuda"] = cuda.release().text();
  suspect.settle(std::move(cause), std::move(reason));
  return true;
}

/// The toolkit that refused is one that the log names, or else one of the machine's.
bool find_refusing_toolkit(Suspect& suspect, Arch arch, const Clues& clues) {
  for (const std::string& logged : clues.values_of("toolkit")) {
    if (blame_toolkit(suspect, arch, Version::parse(logged).value_or(Version()),
                      "the log shows CUDA " + logged)) {
      return true;
    }
  }
  if (clues.machine == nullptr) {
    return false;
  }
  for (const Toolkit& toolkit : clues.machine->inventory.toolkits) {
    if (toolkit.problem.empty() &&
        blame_toolkit(suspect, arch, toolkit.version,
                      fmt::format("this machine's {} is CUDA {}", toolkit.nvcc,
                                  toolkit.version.release().text()))) {
      return true;
    }
  }
  return false;
}

void judge_architecture(Suspect& suspect, const Clues& clues) {
  const std::string name = replace_all(suspect.value("target"), "\\", "");
  const auto arch = valid_target(name);
  if (!arch) {
    suspect.values["arch"] = name;
    suspect.settle("arch-name-invalid", "");
    return;
  }
  if (find_refusing_toolkit(suspect, *arch, clues)) {
    return;
  }
  describe_target(suspect, *arch);
  if (arch->number <= last_ancient_arch) {
    suspect.settle("arch-dropped-by-toolkit", "");
  } else if (suspect.value("dropped_in").empty()) {
    suspect.settle("arch-too-new-for-toolkit", "");
  } else if (!clues.shows("dated")) {
    suspect.cause = "arch-dropped-by-toolkit";
  }
}

/// Fills in the toolkit that the log names, and the newest MSVC that works with it.
const CudaRelease* describe_logged_release(Suspect& suspect, const Clues& clues) {
  const auto cuda = clues.logged_toolkit();
  const CudaRelease* release = cuda ? find_release(*cuda) : nullptr;
  if (release != nullptr) {
    suspect.values["cuda"] = release->version.text();
    if (const auto msvc = newest_msvc({.version = release->version, .limits = release->limits})) {
      suspect.values["toolset"] = toolset_up_to(*msvc);
    }
  }
  return release;
}

std::optional<CompilerId> logged_msvc(const Clues& clues) {
  const auto toolsets = clues.values_of("msvc_toolset");
  return toolsets.size() == 1 ? CompilerId::parse("msvc-14." + toolsets.front()) : std::nullopt;
}

void judge_msvc_limit(Suspect& suspect, const Clues& clues) {
  if (const CudaRelease* release = describe_logged_release(suspect, clues)) {
    suspect.values["limit"] = text_of(release->limits.msvc_max);
    if (clues.machine != nullptr) {
      suspect.values.merge(
          msvc_advice(toolkit_of_release(release->version), clues.machine->inventory));
    }
  }
  if (const auto msvc = logged_msvc(clues)) {
    suspect.values["compiler"] = msvc->display();
  }
}

/// MSBuild hides nvcc's message and echoes its command, which may be one that cannot work.
void judge_echoed_command(Suspect& suspect, const Clues& clues) {
  const auto cuda = clues.logged_toolkit();
  if (!cuda || clues.scan.first_error) {
    return;
  }
  const std::string reason = fmt::format("the echoed command runs CUDA {}", cuda->text());
  for (const std::string& name : clues.values_of("requested_arch")) {
    const auto arch = Arch::parse(name);
    if (arch && blame_toolkit(suspect, *arch, *cuda, reason + " for compute_" + name)) {
      suspect.rank = Rank::symptom;
      return;
    }
  }
  const CudaRelease* release = find_release(*cuda);
  const auto msvc = logged_msvc(clues);
  if (release != nullptr && release->limits.msvc_max && msvc &&
      msvc->version.exceeds(*release->limits.msvc_max) && !clues.shows("version_check_lifted")) {
    judge_msvc_limit(suspect, clues);
    suspect.settle("msvc-too-new", reason + " with " + msvc->display());
    suspect.rank = Rank::symptom;
  }
}

/// The header says either "later than 12" or "less than 13".
std::optional<Version> logged_limit(const Suspect& suspect) {
  const auto refused = Version::parse(suspect.value("refused"));
  if (!refused) {
    return Version::parse(suspect.value("limit"));
  }
  return refused->part(1) > 0 ? Version{refused->part(0), refused->part(1) - 1}
                              : Version{refused->part(0) - 1};
}

void judge_compiler_limit(Suspect& suspect, const Clues& clues) {
  const bool is_gcc = suspect.cause == "gcc-too-new";
  auto limit = logged_limit(suspect);
  if (const CudaRelease* release = describe_logged_release(suspect, clues);
      release != nullptr && !limit) {
    limit = is_gcc ? release->limits.gcc_max : release->limits.clang_max;
  }
  suspect.values["limit"] = text_of(limit);
  if (clues.shows("distribution_toolkit")) {
    suspect.evidence.emplace_back(
        "/usr/include/crt belongs to the distribution's toolkit, which may be hiding a newer one");
  }
  if (!limit || clues.machine == nullptr) {
    return;
  }
  const Compiler* newest = nullptr;
  for (const Compiler& compiler : clues.machine->inventory.compilers) {
    const bool fits =
        compiler.id.family == (is_gcc ? CompilerFamily::gcc : CompilerFamily::clang) &&
        compiler.problem.empty() && !compiler.id.version.exceeds(*limit);
    if (fits && (newest == nullptr || compiler.id.version > newest->id.version)) {
      newest = &compiler;
    }
  }
  suspect.values["fitting_compiler"] = newest == nullptr ? "" : newest->path;
}

}  // namespace

std::span<const Judge> compiler_judges() {
  static constexpr auto judges = std::to_array<Judge>({
      {"architecture", judge_architecture, true},
      {"compiler-limit", judge_compiler_limit, true},
      {"msvc-limit", judge_msvc_limit, true},
      {"echoed-command", judge_echoed_command},
  });
  return judges;
}

}  // namespace cuready::explain
