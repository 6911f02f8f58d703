#include "commands/check/install.hpp"

#include "commands/check/check.hpp"
#include "toolchain/install.hpp"
#include "util/lists.hpp"

namespace cuready {
namespace {

/// The toolkit is named, because CUDACXX may still order the one that did not fit.
ToolchainRequest request_for_installed(ToolchainRequest options, const Toolchain& installed) {
  options.cuda = installed.toolkit.version.release();
  return options;
}

void lead_with_install_findings(const Installation& installation, CheckResult& check) {
  std::vector<Finding> findings = installation.findings;
  append(findings, std::move(check.findings));
  check.findings = ranked(findings);
  if (has_error(installation.findings)) {
    check.failure = {.stage = "toolchain", .reason = check.findings.front().summary};
  }
}

}  // namespace

Result<CheckAfterInstall> install_and_check(Host& host, Console& console,
                                            const std::string& directory,
                                            const ToolchainRequest& options, bool require_gpu) {
  CheckAfterInstall result;
  auto preparation = prepare(host, directory, options);
  if (preparation && !preparation->choice.toolchain) {
    console.progress("No toolchain here fits, so one will be installed");
    auto installation = install_toolchain(host, console, directory,
                                          {.toolchain = options, .any_toolkit_will_do = true});
    if (!installation) {
      return failure(installation.error());
    }
    result.installation = std::move(*installation);
    if (const auto& installed = result.installation.toolchain) {
      preparation = prepare(host, directory, request_for_installed(options, *installed));
    }
  }
  return preparation.map([&](const Preparation& prepared) {
    result.check = check_machine(host, console, prepared, require_gpu);
    lead_with_install_findings(result.installation, result.check);
    return std::move(result);
  });
}

Result<Installation> preview_install_for_check(Host& host, Console& console,
                                               const std::string& directory,
                                               const ToolchainRequest& options) {
  return prepare(host, directory, options)
      .and_then([&](const Preparation& preparation) -> Result<Installation> {
        if (preparation.choice.toolchain) {
          return Installation{.dry_run = true, .toolchain = preparation.choice.toolchain};
        }
        return install_toolchain(
            host, console, directory,
            {.toolchain = options, .any_toolkit_will_do = true, .dry_run = true});
      });
}

}  // namespace cuready
