#include <fmt/format.h>

#include "compat/compiler_choice.hpp"
#include "compat/compiler_rules.hpp"
#include "diagnosis/areas.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {

Area compiler_area(const Inventory& inventory, const ToolchainChoice& choice) {
  const Compiler* usual = default_compiler(inventory);
  std::vector<std::string> names;
  for (const Compiler& compiler : inventory.compilers) {
    const bool is_like_default = usual != nullptr && compiler.id.text() == usual->id.text();
    if (compiler.problem.empty()) {
      add_once(names, compiler.id.display() + (is_like_default ? " (default)" : ""));
    }
  }
  Area area = names.empty() ? empty_area("Compiler") : Area{"Compiler", {join(names, ", ")}};
  // A build that is not run through cuready gets the default compiler, whatever was chosen.
  if (usual == nullptr || !choice.toolchain) {
    return area;
  }
  const Toolchain& toolchain = *choice.toolchain;
  area.findings = as_warnings(usual->problem.empty()
                                  ? check_compiler(toolchain.toolkit, *usual,
                                                   {{"fitting_compiler", toolchain.compiler.path}})
                                  : std::vector{broken_compiler(*usual)});
  return area;
}

Area cmake_area(const Inventory& inventory, const ToolchainChoice& choice,
                const ToolchainRequest& request) {
  if (inventory.cmakes.empty()) {
    return empty_area("CMake");
  }
  Area area{.name = "CMake"};
  Version newest;
  for (const CMakeProgram& cmake : inventory.cmakes) {
    area.lines.push_back(fmt::format("{} ({})", cmake.version.text(), cmake.path));
    newest = std::max(newest, cmake.version);
  }
  if (choice.toolchain) {
    area.findings = check_cmake(newest, choice.toolchain->toolkit.version, request.standard);
    append(area.findings, as_warnings(check_cmake_targets(newest, request.archs)));
  }
  return area;
}

}  // namespace cuready
