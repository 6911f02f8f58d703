#include "compat/compiler_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <tuple>

#include "compat/compiler_rules.hpp"
#include "compat/install_advice.hpp"
#include "compat/visual_studio.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

std::vector<Finding> objections_to(const Compiler& compiler, const Toolkit& toolkit,
                                   const ToolchainRequest& request, const CauseValues& known = {}) {
  if (!compiler.problem.empty()) {
    return {broken_compiler(compiler)};
  }
  std::vector<Finding> findings = check_compiler(toolkit, compiler, known);
  if (request.standard) {
    append(findings, check_standard(toolkit.version, compiler.id, *request.standard));
  }
  // clang++ borrows the newest GCC's C++ library, whose headers an older nvcc cannot parse.
  const auto& limit = toolkit.limits.gcc_max;
  if (compiler.id.family == CompilerFamily::clang && !request.compiler && !compiler.is_default &&
      limit && compiler.libstdcxx > limit->part(0)) {
    const Compiler library{.id = {.version = {*compiler.libstdcxx}}};
    for (Finding& finding : check_compiler(toolkit, library)) {
      finding.evidence.push_back(compiler.path + " uses that compiler's C++ library");
      findings.push_back(std::move(finding));
    }
  }
  return ranked(findings);
}

/// For a machine on which no compiler fits the toolkit and the request.
CauseValues missing_toolset_advice(const Toolkit& toolkit, const Inventory& inventory,
                                   const ToolchainRequest& request) {
  return toolset_advice(inventory, [&](const CompilerId& id) {
    return (!request.compiler || id.is_within(*request.compiler)) &&
           !has_error(objections_to({.id = id}, toolkit, request));
  });
}

Finding no_compiler_finding(const Inventory& inventory, const ToolchainRequest& request,
                            CauseValues values) {
  const auto& wanted = request.compiler;
  if (inventory.windows && wanted && wanted->family != CompilerFamily::msvc) {
    return make_finding("windows-needs-msvc", {{"compiler", wanted->display()}});
  }
  values.merge(install_advice(inventory));
  values["compiler"] = wanted ? wanted->text() : "";
  return make_finding("compiler-not-installed", values);
}

}  // namespace

Finding broken_compiler(const Compiler& compiler) {
  return make_finding(contains(compiler.problem, "cc1plus") ? "cc1plus-missing" : "compiler-broken",
                      {{"path", compiler.path}}, {compiler.path + " " + compiler.problem});
}

CompilerChoice choose_compiler(const Toolkit& toolkit, const Inventory& inventory,
                               const ToolchainRequest& request) {
  std::vector<const Compiler*> candidates;
  for (const Compiler& compiler : inventory.compilers) {
    if (!request.compiler ||
        (compiler.problem.empty() && compiler.id.is_within(*request.compiler))) {
      candidates.push_back(&compiler);
    }
  }
  std::ranges::stable_sort(candidates, std::greater{}, [&](const Compiler* compiler) {
    const bool came_with_toolkit =
        toolkit.root != "/usr" && path::is_within(compiler->path, toolkit.root);
    return std::tuple(compiler->is_default, came_with_toolkit,
                      compiler->id.family != CompilerFamily::clang, compiler->id.version);
  });

  CompilerChoice choice;
  for (const Compiler* compiler : candidates) {
    std::vector<Finding> findings = objections_to(*compiler, toolkit, request);
    if (!has_error(findings)) {
      choice.compiler = compiler;
      choice.findings = std::move(findings);
      return choice;
    }
    choice.rejections.push_back({describe(*compiler), findings.front()});
  }
  const CauseValues advice = missing_toolset_advice(toolkit, inventory, request);
  if (candidates.empty()) {
    choice.findings = {no_compiler_finding(inventory, request, advice)};
    return choice;
  }
  choice.findings = {objections_to(*candidates.front(), toolkit, request, advice).front()};
  return choice;
}

CauseValues msvc_advice(const Toolkit& toolkit, const Inventory& inventory) {
  const Compiler* fitting = choose_compiler(toolkit, inventory, {}).compiler;
  if (fitting == nullptr || fitting->id.family != CompilerFamily::msvc) {
    return missing_toolset_advice(toolkit, inventory, {});
  }
  return {{"fitting_toolset", toolset_name(fitting->id.version)},
          {"fitting_version", fmt::format("14.{}", fitting->id.version.part(1))}};
}

}  // namespace cuready
