#include "diagnosis/diagnose.hpp"

#include <fmt/format.h>

#include <array>

#include "compat/choice.hpp"
#include "compat/install_advice.hpp"
#include "compat/jetson.hpp"
#include "diagnosis/areas.hpp"
#include "util/lists.hpp"

namespace cuready {
namespace {

Area system_area(const System& system) {
  std::string line = fmt::format("{}, {}", system.name.empty() ? "Linux" : system.name, system.cpu);
  if (system.glibc) {
    line += ", glibc " + system.glibc->text();
  }
  if (system.platform == Platform::wsl) {
    line += ", WSL";
  }
  if (system.jetson && system.jetson->l4t) {
    line += ", L4T " + system.jetson->l4t->text();
    if (const JetPack* jetpack = jetpack_of(*system.jetson->l4t)) {
      line += fmt::format(" (JetPack {})", jetpack->version.text());
    }
  }
  Area area{.name = "System", .lines = {line + (system.in_container ? ", in a container" : "")}};
  if (system.jetson && !system.jetson->soc.empty()) {
    const JetsonBoard& board = *system.jetson;
    area.lines.push_back(
        fmt::format("{} ({})", board.model.empty() ? "Jetson" : board.model, board.soc));
  }
  return area;
}

Area toolchain_area(const ToolchainChoice& choice) {
  Area area{.name = "Toolchain",
            .lines = {choice.toolchain ? describe(*choice.toolchain) : "none fits"},
            .findings = choice.findings};
  for (const Rejection& rejection : choice.rejections) {
    area.lines.push_back(fmt::format("not {}: {}", rejection.candidate, rejection.reason.summary));
  }
  return area;
}

}  // namespace

Diagnosis diagnose(Inventory inventory, const ToolchainRequest& request,
                   const std::optional<ProjectNeeds>& project) {
  const ToolchainChoice choice = choose_toolchain(inventory, request);
  std::vector<Area> areas = {system_area(inventory.system), gpu_area(inventory),
                             driver_area(inventory), toolkit_area(inventory, choice, request)};
  append(areas, inventory.windows
                    ? std::vector{msvc_area(inventory, choice), msbuild_area(inventory, choice)}
                    : std::vector{compiler_area(inventory, choice)});
  append(areas, {cmake_area(inventory, choice, request), cudnn_area(inventory, choice),
                 python_area(inventory, choice), toolchain_area(choice)});
  if (project) {
    areas.push_back(project_area(*project, inventory, choice));
  }
  for (Area& area : areas) {
    area.findings = with_board_advice(std::move(area.findings), inventory);
  }
  return {.inventory = std::move(inventory), .choice = choice, .areas = std::move(areas)};
}

bool environment_cures(const Finding& finding, const Diagnosis& diagnosis) {
  constexpr std::array cured = {
      "nvcc-not-on-path", "nvcc-shadowed",  "nvcc-is-a-link",           "toolkits-mixed",
      "gcc-too-new",      "clang-too-new",  "gcc11-std-function-packs", "glibc-cospi-noexcept",
      "cc1plus-missing",  "compiler-broken"};
  const bool is_replaced_variable =
      finding.id == "stale-cuda-path" && finding.severity == Severity::warning;
  return diagnosis.choice.toolchain && (has(cured, finding.id) || is_replaced_variable);
}

}  // namespace cuready
