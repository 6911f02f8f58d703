#include "probe/jetson.hpp"

#include <fmt/format.h>

#include "compat/jetson.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

JetsonBoard& jetson_of(System& system) {
  system.platform = Platform::jetson;
  return system.jetson ? *system.jetson : system.jetson.emplace();
}

void probe_device_tree(Survey& survey, const std::string& tree, System& system) {
  survey.if_readable(tree + "/compatible", [&system](const std::string& names) {
    // The whole of one name: "nvidia,tegra23x" stands beside "nvidia,tegra234".
    static const Regex soc(R"(nvidia,(tegra\d{3})(?![\w-]))");
    if (const auto match = soc.search(names)) {
      jetson_of(system).soc = (*match)[1];
    }
  });
  survey.if_readable(tree + "/model", [&system](const std::string& model) {
    if (system.jetson) {
      system.jetson->model = trim(split(model, '\0').front());
    }
  });
}

/// A container hides the device tree, and still shows the chip's number.
void probe_chip_id(Survey& survey, System& system) {
  survey.if_readable("/sys/devices/soc0/soc_id", [&system](const std::string& id) {
    for (const JetsonSoc& soc : jetson_socs()) {
      if (system.jetson && system.jetson->soc.empty() && parse_integer(trim(id)) == soc.chip_id) {
        system.jetson->soc = soc.name;
      }
    }
  });
}

/// Some L4T releases come without /etc/nv_tegra_release.
void ask_dpkg_for_l4t(Survey& survey, System& system) {
  survey.ask(
      Command{.words = {"dpkg-query", "--showformat=${Version}", "--show", "nvidia-l4t-core"}},
      [&system](const Outcome& answer) { jetson_of(system).l4t = Version::find_in(answer.out); });
}

}  // namespace

void probe_jetson(Survey& survey, System& system) {
  survey.if_readable("/etc/nv_tegra_release", [&system](const std::string& text) {
    static const Regex release(R"(R(\d+) \(release\), REVISION: ([\d.]*\d))");
    if (const auto match = release.search(text)) {
      jetson_of(system).l4t = Version::parse(fmt::format("{}.{}", (*match)[1], (*match)[2]));
    }
  });
  probe_device_tree(survey, "/proc/device-tree", system);
  probe_device_tree(survey, "/sys/firmware/devicetree/base", system);
  probe_chip_id(survey, system);
  survey.after_round([&survey, &system] {
    if (system.jetson && !system.jetson->l4t) {
      ask_dpkg_for_l4t(survey, system);
    }
  });
}

}  // namespace cuready
