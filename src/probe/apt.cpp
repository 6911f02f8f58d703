#include "probe/apt.hpp"

#include <cstdint>
#include <memory>
#include <optional>

#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

// A key's signature on itself holds its id as these eight bytes.
constexpr std::string_view retired_key_id = "\xF6\x0F\x4B\x3D\x7F\xA2\xAF\x80";
constexpr std::string_view current_key_id = "\xA4\xB4\x69\x96\x3B\xF8\x63\xCC";

/// A keyring's packets, whether it is binary or in OpenPGP's Base64 armour.
std::string keyring_packets(const std::string& keyring) {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  static const Regex encoded(R"([A-Za-z0-9+/]+=*)");
  if (!contains(keyring, "-----BEGIN PGP")) {
    return keyring;
  }
  std::string packets;
  std::uint32_t bits = 0;
  std::uint32_t count = 0;
  for (const std::string_view line : split_lines(keyring)) {
    if (!encoded.match(line)) {
      count = 0;
      continue;
    }
    for (const char letter : line.substr(0, line.find('='))) {
      bits = (bits << 6U) | static_cast<std::uint32_t>(alphabet.find(letter));
      count += 6;
      if (count >= 8) {
        count -= 8;
        packets += static_cast<char>((bits >> count) & 0xFFU);
      }
    }
  }
  return packets;
}

/// If the file names the repository: the keyring that it is tied to, or "" for apt's own.
std::optional<std::string> keyring_of_cuda_source(std::string_view sources) {
  static const Regex repository(R"(^[ \t]*(?:deb\b|URIs:).*nvidia\.\w+/compute/cuda/repos/.*)");
  static const Regex in_options(R"(signed-by=([^\s\]]+))");
  static const Regex in_stanza(R"(^Signed-By:[ \t]*(\S+))", Regex::Case::ignored);
  static const Regex disabled(R"(^Enabled:[ \t]*no\b)", Regex::Case::ignored);
  const auto line = repository.search(sources);
  if (!line || disabled.search(sources)) {
    return std::nullopt;
  }
  const auto named =
      contains((*line)[0], "URIs:") ? in_stanza.search(sources) : in_options.search((*line)[0]);
  return named ? std::string((*named)[1]) : "";
}

void check_apt_source(Survey& survey, const std::string& source, const std::string& keyring,
                      const std::vector<std::string>& trusted, std::vector<std::string>& keyless) {
  const auto packets = std::make_shared<std::string>();
  for (const std::string& file : keyring.empty() ? trusted : std::vector{keyring}) {
    survey.if_readable(file,
                       [packets](const std::string& bytes) { *packets += keyring_packets(bytes); });
  }
  survey.after_round([packets, source, &keyless] {
    if (contains(*packets, retired_key_id) && !contains(*packets, current_key_id)) {
      add_once(keyless, source);
    }
  });
}

}  // namespace

void probe_apt_keys(Survey& survey, std::vector<std::string>& keyless_sources) {
  const auto trusted = std::make_shared<std::vector<std::string>>();
  for (const char* pattern : {"trusted.gpg", "trusted.gpg.d/*.gpg", "trusted.gpg.d/*.asc"}) {
    survey.for_each({"/etc/apt", pattern},
                    [trusted](const FileInfo& file) { trusted->push_back(file.path); });
  }
  const auto examine = [&survey, &keyless_sources, trusted](const FileInfo& file) {
    survey.if_readable(file.path, [&survey, &keyless_sources, trusted, file](const auto& text) {
      if (const auto keyring = keyring_of_cuda_source(text)) {
        check_apt_source(survey, file.path, *keyring, *trusted, keyless_sources);
      }
    });
  };
  for (const char* pattern :
       {"sources.list", "sources.list.d/*.list", "sources.list.d/*.sources"}) {
    survey.for_each({"/etc/apt", pattern}, examine);
  }
}

}  // namespace cuready
