#include "toolchain/install/pip.hpp"

#include <array>

#include "compat/causes.hpp"
#include "toolchain/install/installer_process.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

using PipWords = std::vector<std::string>;

std::optional<PipWords> if_pip_starts(const HostReader& host, const PipWords& pip) {
  Command command{.words = pip, .deadline = std::chrono::minutes(1)};
  command.words.emplace_back("--version");
  return host.ask(command).succeeded() ? std::optional(pip) : std::nullopt;
}

std::optional<PipWords> pip_from_wheel(const HostReader& host, const std::string& python,
                                       const std::string& directory) {
  const auto wheels = host.ask(FindFiles{directory, "pip-*.whl"});
  if (directory.empty() || !wheels || wheels->empty()) {
    return std::nullopt;
  }
  return if_pip_starts(host, {python, wheels->back().path + "/pip"});
}

std::optional<PipWords> pip_on_machine(const HostReader& host, const std::string& python) {
  if (auto pip = if_pip_starts(host, {python, "-m", "pip"})) {
    return pip;
  }
  if (const auto program = first_on_path(host, std::array{"pip3", "pip"})) {
    if (auto pip = if_pip_starts(host, {*program})) {
      return pip;
    }
  }
  const Outcome bundled = host.ask(Command{
      .words = {python, "-c", "import ensurepip; print(ensurepip.__path__[0] + '/_bundled')"}});
  const auto pip = pip_from_wheel(host, python, std::string(trim(bundled.out)));
  return pip ? pip : pip_from_wheel(host, python, "/usr/share/python-wheels");
}

/// Unpacks the distribution's pip wheel under `scratch`. apt checks it against its signed lists.
Outcome fetch_debian_pip(const HostReader& host, const std::string& scratch) {
  return host.ask(
      Command{.words = {"sh", "-c",
                        "apt-get download python3-pip-whl && dpkg-deb -x python3-pip-whl*.deb ."},
              .directory = scratch,
              .deadline = std::chrono::minutes(5)});
}

}  // namespace

Attempt<std::vector<std::string>> find_pip(Host& host, Console& console, const std::string& python,
                                           const std::string& scratch) {
  if (auto pip = pip_on_machine(host, python)) {
    return std::move(*pip);
  }
  CauseValues values = {{"python", python}};
  std::vector<std::string> evidence;
  if (first_on_path(host, std::array{"apt-get"})) {
    console.progress(python + " has no pip; fetching the distribution's for this install alone");
    const Outcome fetched = fetch_debian_pip(host, scratch);
    if (auto pip = pip_from_wheel(host, python, scratch + "/usr/share/python-wheels")) {
      return std::move(*pip);
    }
    values["apt"] = "yes";
    evidence.emplace_back(first_line(fetched.err));
  }
  return tl::unexpected(make_finding("installer-missing", values, evidence));
}

}  // namespace cuready
