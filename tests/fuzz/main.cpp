// fuzzer --list                                    each target, and the length of its short run
// fuzzer --target=NAME FOLDER [-max_total_time=S]  puts the seeds in FOLDER, and fuzzes from there
// fuzzer --target=NAME FILE                        runs one input again
//
// libFuzzer takes the options with one dash, and passes over those with two.

#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>

#include "fuzz/target.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready::fuzz {
namespace {

Target chosen_target;

Targets all_targets() {
  Targets targets;
  for (const auto group : {log_targets, binary_targets, port_targets, stored_targets,
                           machine_targets, measurement_targets, remote_targets}) {
    append(targets, group());
  }
  return targets;
}

void write_seeds(const Target& target, const std::string& folder) {
  Inputs seeds = target.seeds();
  require(!seeds.empty(), "a target has seeds");
  append(seeds, fixtures(path::join("fuzz/fixtures", target.name)));
  for (const std::string& seed : seeds) {
    const std::string file = path::join(folder, "seed-" + Fingerprint().add(seed).text());
    if (!test::local_host().ask(StatFile{file})) {
      test::required(test::local_host().write_file(file, seed));
    }
  }
}

/// The status to exit with, or nothing if there is fuzzing to do.
std::optional<int> start(std::span<char*> arguments) {
  const std::string_view first = arguments.empty() ? "" : arguments.front();
  const Targets targets = all_targets();
  if (first == "--list") {
    for (const Target& target : targets) {
      fmt::print("{} {}\n", target.name, target.short_runs);
    }
    return 0;
  }
  const Target* named = find_first(targets, [&](const Target& target) {
    return first == fmt::format("--target={}", target.name);
  });
  if (named == nullptr || arguments.size() < 2) {
    fmt::print(stderr, "usage: fuzzer --list | --target=NAME FOLDER|FILE [libFuzzer's options]\n");
    return 2;
  }
  chosen_target = *named;
  const auto place = test::local_host().ask(StatFile{arguments[1]});
  if (arguments[1][0] != '-' && (!place || place->kind == FileKind::directory)) {
    write_seeds(chosen_target, arguments[1]);
  }
  return std::nullopt;
}

}  // namespace
}  // namespace cuready::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  if (const auto status = cuready::fuzz::start(std::span(*arguments, *count).subspan(1))) {
    std::exit(*status);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  cuready::fuzz::chosen_target.run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)
