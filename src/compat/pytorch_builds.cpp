#include "compat/pytorch_builds.hpp"

#include <fmt/format.h>

#include "compat/table.hpp"
#include "compat/typed_versions.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

const toml::table& torch_table() {
  static const toml::table table = embedded_toml("data/pytorch.toml");
  return table;
}

/// `names` is a release with its companions. The build still lacks all that depends on its CUDA.
TorchBuild torch_release(TomlView series, std::string_view names) {
  const std::vector<std::string_view> words = split_words(names);
  TorchBuild build{.version = Version::parse(words.at(0)).value(),
                   .torchvision = Version::parse(words.at(1)).value(),
                   .torchaudio = words.size() > 2 ? Version::parse(words[2]) : std::nullopt,
                   .oldest_python = required_version(series["python"][0]),
                   .newest_python = required_version(series["python"][1])};
  build.needs_cxx20 = build.version >= required_version(torch_table()["needs_cxx20"]);
  if (build.version >= required_version(torch_table()["needs_new_glibc"])) {
    build.glibc = Version{2, 28};
  }
  return build;
}

bool has_plain_cuda_wheel(const Version& release, WheelPlatform platform) {
  return platform == WheelPlatform::linux_x86 ||
         (platform == WheelPlatform::linux_arm &&
          release >= required_version(torch_table()["default_on_arm"]));
}

void add_torch_builds(TomlView series, const TorchBuild& release, WheelPlatform platform,
                      std::vector<TorchBuild>& builds) {
  const toml::table* variants =
      series[platform == WheelPlatform::linux_arm ? "arm" : "x86"].as_table();
  if (variants == nullptr) {
    return;
  }
  for (const auto& [cuda, archs] : *variants) {
    TorchBuild& build = builds.emplace_back(release);
    build.cuda = Version::parse(cuda.str()).value();
    const std::string list = toml_string(TomlView(archs));
    for (const std::string_view arch : split_words(list)) {
      build.archs.push_back(Arch::parse(arch).value());
    }
    build.is_default = build.cuda == required_version(series["default"]) &&
                       has_plain_cuda_wheel(build.version, platform);
    if (build.is_default && platform == WheelPlatform::linux_x86) {
      build.bytes = series["mib"].value_or(std::uint64_t{0}) << 20U;
    }
  }
}

}  // namespace

std::string TorchBuild::tag() const {
  return fmt::format("cu{}{}", cuda.part(0), cuda.part(1));
}

std::string TorchBuild::name() const {
  return version.text() + "+" + tag();
}

std::vector<TorchBuild> torch_builds(WheelPlatform platform) {
  std::vector<TorchBuild> builds;
  for (const TomlView series : toml_tables(torch_table()["series"])) {
    for (const std::string& names : toml_strings(series["releases"])) {
      add_torch_builds(series, torch_release(series, names), platform, builds);
    }
  }
  return builds;
}

std::string torch_index() {
  return toml_string(torch_table()["index"]);
}

std::vector<std::string> torch_install_words(const TorchBuild& build, const std::string& index) {
  if (build.is_default) {
    return {"torch==" + build.version.text(), "torchvision==" + build.torchvision.text()};
  }
  // Without the tag, pip takes another CUDA's build of the release for installed already.
  return {"torch==" + build.name(),
          fmt::format("torchvision=={}+{}", build.torchvision.text(), build.tag()),
          "--extra-index-url", index + "/" + build.tag()};
}

std::optional<TorchName> parse_torch_name(std::string_view text) {
  static const Regex form(R"((?:(?:py)?torch\s*=*\s*)?v?(\d+\.\d+(?:\.\d+)?))"
                          R"((?:\.?(?:a|b|rc|dev|post)\d+)*(?:\+(?:(cu\d+)|(cpu)|[\w.]+))?)",
                          Regex::Case::ignored);
  const auto match = form.match(trim(text));
  const auto version = match ? Version::parse((*match)[1]) : std::nullopt;
  if (!version) {
    return std::nullopt;
  }
  return TorchName{.version = *version,
                   .cuda = parse_cuda_name((*match)[2]),
                   .is_cpu_only = !(*match)[3].empty()};
}

}  // namespace cuready
