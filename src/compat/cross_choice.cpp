#include "compat/cross_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compat/causes.hpp"
#include "compat/choice.hpp"
#include "compat/compiler_choice.hpp"
#include "compat/gpu_rules.hpp"
#include "util/lists.hpp"

namespace cuready {
namespace {

tl::unexpected<std::vector<Finding>> cross_refusal(Finding finding) {
  return tl::make_unexpected(std::vector{std::move(finding)});
}

/// Why none of this machine's toolkits will do.
Finding no_matching_toolkit(const CrossTools& tools, const CrossBoard& board,
                            const Toolkit& wanted) {
  const DriverFacts driver = driver_facts(board.inventory);
  CauseValues values = {{"target", board.name},
                        {"cuda", wanted.version.release().text()},
                        {"driver_cuda", text_of(driver.cuda)}};
  std::vector<std::string> evidence = {fmt::format("on {}: {}", board.name, describe(wanted))};
  std::optional<Version> oldest;
  for (const Toolkit& toolkit : tools.toolkits) {
    evidence.push_back("here: " + describe(toolkit) + (toolkit.problem.empty() ? "" : ", broken"));
    if (toolkit.problem.empty() && (!oldest || toolkit.version < *oldest)) {
      oldest = toolkit.version;
    }
  }
  if (oldest && driver.cuda && oldest->release() > *driver.cuda) {
    values["local"] = oldest->release().text();
    return make_finding("cross-toolkit-too-new", values, evidence);
  }
  return make_finding("cross-toolkit-missing", values, evidence);
}

/// The cross compilers as they will run: against the board's libraries, and not their own.
Inventory with_board_libraries(std::vector<Compiler> compilers, const Toolchain& board) {
  for (Compiler& compiler : compilers) {
    compiler.glibc = board.compiler.glibc;
    compiler.libstdcxx = libstdcxx_of(board);
    compiler.is_default = compiler.id.version.part(0) == compiler.libstdcxx;
  }
  // The board's C++ headers may use what an older compiler lacks.
  std::erase_if(compilers, [](const Compiler& compiler) {
    return compiler.problem.empty() && compiler.id.version.part(0) < compiler.libstdcxx;
  });
  return {.compilers = std::move(compilers)};
}

Finding no_cross_compiler(const CrossTools& tools, const CrossBoard& board, const Toolkit& toolkit,
                          const Toolchain& native, const CompilerChoice& choice) {
  std::vector<std::string> evidence;
  for (const Rejection& rejection : choice.rejections) {
    evidence.push_back(fmt::format("not {}: {}", rejection.candidate, rejection.reason.summary));
  }
  for (const Compiler& compiler : tools.compilers) {
    if (compiler.problem.empty() && compiler.id.version.part(0) < libstdcxx_of(native)) {
      evidence.push_back(
          fmt::format("not {}: it is older than the board's C++ library", describe(compiler)));
    }
  }
  return make_finding("cross-compiler-missing",
                      {{"target", board.name},
                       {"cuda", toolkit.version.release().text()},
                       {"limit", text_of(toolkit.limits.gcc_max)},
                       {"gcc", std::to_string(libstdcxx_of(native))}},
                      evidence);
}

}  // namespace

int libstdcxx_of(const Toolchain& toolchain) {
  return toolchain.compiler.libstdcxx.value_or(toolchain.compiler.id.version.part(0));
}

tl::expected<CrossToolchain, std::vector<Finding>> choose_cross_toolchain(
    const CrossTools& tools, const CrossBoard& board, const ToolchainRequest& request) {
  if (const std::string& cpu = board.inventory.system.cpu; cpu != "aarch64") {
    return cross_refusal(
        make_finding("cross-target-unsupported", {{"target", board.name}, {"cpu", cpu}}));
  }
  // A compiler that the user names is the one to run here.
  ToolchainRequest for_board = request;
  for_board.compiler.reset();
  ToolchainChoice native = choose_toolchain(board.inventory, for_board);
  if (!native.toolchain) {
    native.findings.front().evidence.push_back("this is about " + board.name);
    return tl::make_unexpected(std::move(native.findings));
  }
  const Toolkit& wanted = native.toolchain->toolkit;
  const Toolkit* toolkit = find_first(tools.toolkits, [&](const Toolkit& candidate) {
    return candidate.problem.empty() && candidate.version.release() == wanted.version.release();
  });
  if (toolkit == nullptr) {
    return cross_refusal(no_matching_toolkit(tools, board, wanted));
  }
  // nvcc will read the board's headers, so the limits on compilers are those stated there.
  Toolkit hybrid = *toolkit;
  hybrid.limits = wanted.limits;
  const Inventory candidates = with_board_libraries(tools.compilers, *native.toolchain);
  const CompilerChoice compiler = choose_compiler(hybrid, candidates, request);
  if (compiler.compiler == nullptr) {
    return cross_refusal(no_cross_compiler(tools, board, hybrid, *native.toolchain, compiler));
  }
  return CrossToolchain{.local = {.toolkit = hybrid,
                                  .compiler = *compiler.compiler,
                                  .archs = native.toolchain->archs},
                        .board = *native.toolchain,
                        .warnings = std::move(native.findings)};
}

}  // namespace cuready
