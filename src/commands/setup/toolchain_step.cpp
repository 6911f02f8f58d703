#include <algorithm>
#include <array>

#include "commands/setup/steps.hpp"
#include "compat/choice.hpp"
#include "toolchain/environment.hpp"
#include "toolchain/install.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready::setup {
namespace {

/// Whether the toolkit or the environment's wheels have what PyTorch's own headers include.
bool has_math_headers(const HostReader& host, const Toolchain& toolchain) {
  return std::ranges::all_of(
      std::array{"cublas_v2.h", "cusparse.h", "cusolverDn.h"}, [&](const char* header) {
        std::vector<StatFile> places = {{path::join(toolchain.toolkit.include_directory, header)}};
        for (const std::string& libraries : toolchain.wheel_libraries) {
          places.push_back({path::parent(libraries) + "/include/" + header});
        }
        return std::ranges::any_of(host.ask_each(places),
                                   [](const auto& file) { return file.has_value(); });
      });
}

ToolchainChoice choose_for(const SetupContext& context, const SetupPlan& plan,
                           const Python& python) {
  const auto preparation = prepare(context.host, plan.root, context.request.toolchain);
  if (!preparation) {
    return {.findings = {finding_from(preparation.error())}};
  }
  Inventory inventory = preparation->inventory;
  inventory.python = python;
  return choose_toolchain(
      inventory, request_for_torch(preparation->request, plan.torch_cuda.first(1), plan.archs));
}

ToolchainChoice install_for(SetupContext& context, const SetupPlan& plan, const Python& python,
                            const std::vector<LibraryRequest>& libraries) {
  const Version planned = plan.toolchain.value().toolkit.version.release();
  const Version cuda = planned.part(0) == plan.torch_cuda.part(0) ? planned : plan.torch_cuda;
  const auto installation = install_toolchain(
      context.host, context.console, plan.root,
      {.toolchain = request_for_torch(context.request.toolchain, cuda, plan.archs),
       .libraries = libraries,
       .any_toolkit_will_do = true});
  if (!installation || !installation->toolchain) {
    return {.findings = installation ? installation->findings
                                     : std::vector{finding_from(installation.error())}};
  }
  // The toolkit that lacked the libraries may still be the one that PATH names.
  return libraries.empty() ? choose_for(context, plan, python)
                           : ToolchainChoice{.toolchain = installation->toolchain};
}

}  // namespace

bool provide_toolchain(SetupContext& context, SetupPlan& plan) {
  const Python python = context.venv.probe();
  plan.torch_cuda = python.torch.value().cuda.value();
  if (!plan.toolchain) {
    return true;
  }
  ToolchainChoice choice = choose_for(context, plan, python);
  if (!choice.toolchain) {
    choice = install_for(context, plan, python, {});
  }
  if (choice.toolchain && !has_math_headers(context.host, *choice.toolchain)) {
    choice = install_for(context, plan, python, {{"cublas"}, {"cusolver"}, {"cusparse"}});
  }
  if (!choice.toolchain) {
    append(context.result.findings, std::move(choice.findings));
    return false;
  }
  plan.toolchain = choice.toolchain;
  return context.expect(
      toolchain_environment(context.host, *plan.toolchain).map([&](EnvironmentChanges changes) {
        // By this many projects build their kernels without seeing a GPU.
        changes["FORCE_CUDA"] = "1";
        context.variables = context.venv.activated(std::move(changes));
      }));
}

}  // namespace cuready::setup
