// The files that cuready stores, which people edit, cut short and pass on.

#include <tuple>

#include "apply/history.hpp"
#include "apply/undo.hpp"
#include "build/record.hpp"
#include "commands/doctor/analysis/snapshot.hpp"
#include "diagnosis/diagnose.hpp"
#include "diagnosis/report.hpp"
#include "fuzz/target.hpp"
#include "model/project_config.hpp"
#include "model/project_config_edit.hpp"
#include "support/memory_host.hpp"
#include "toolchain/install/record.hpp"
#include "util/marked_block.hpp"
#include "util/text.hpp"

namespace cuready::fuzz {
namespace {

void fuzz_snapshot(std::string_view input) {
  const auto inventory = read_snapshot(input, "snapshot");
  if (!inventory) {
    return;
  }
  require_printable(diagnosis_report(diagnose(*inventory, {}), {}));
}

/// The sample's lists cut to two entries and its blanks taken out, so that mutations count.
Inputs small_snapshots() {
  Inventory machine = sample_machine();
  machine.libraries.resize(2);
  machine.driver.devices.front().attributes.clear();
  return {Json::parse(write_snapshot(machine, {})).dump()};
}

void fuzz_project_config(std::string_view text) {
  if (!parse_project_config(text, "cuready.toml")) {
    return;
  }
  const ToolchainRequest pins{.cuda = Version{12, 9}, .archs = {{75}, {90}}};
  const auto config =
      with_toolchain_pins(text, "cuready.toml", pins).and_then([](const auto& edited) {
        return parse_project_config(edited, "cuready.toml");
      });
  require(config && config->toolchain.cuda == pins.cuda && config->toolchain.archs == pins.archs,
          "any valid cuready.toml can be pinned");
}

Inputs project_configs() {
  return fixtures("fuzz/fixtures/config", {"*.toml"});
}

void fuzz_journal(std::string_view text) {
  const std::string entry = "/home/tester/.local/state/cuready/undo/1";
  test::MemoryHost host;
  host.add_file(entry + "/journal.toml", text);
  host.add_file(entry + "/old/0", "old a");
  host.add_file(entry + "/old/1", "old b");
  host.add_file("/p/a.cu", "new a");
  host.add_file("/p/shims/deep/c.h", "new c");
  host.add_file("/p/mine.cu", "mine");
  for (const JournalEntry& change : changes_at(host, read_history(host), "/p")) {
    std::ignore = undo_entry(host, change, {});
  }
  require(host.contents("/p/mine.cu") == "mine", "no journal undoes a file that it never saw");
}

void fuzz_records(std::string_view text) {
  if (const auto record = build::parse_build_record(text)) {
    require(build::parse_build_record(build::format_build_record(*record)) == record,
            "a build record reads back as it was written");
  }
  if (const auto part = parse_part_record(text)) {
    const std::string written = format_part_record(*part);
    const auto again = parse_part_record(written);
    require(again && format_part_record(*again) == written,
            "a toolchain record reads back as it was written");
  }
}

Inputs records() {
  return {build::format_build_record({"0123", {"/p/a \"b\".cu"}, "4567", {"/cache/a"}}),
          format_part_record({.version = {12, 9, 86},
                              .libraries = {LibraryRequest::parse("cudnn=9.10").value()},
                              .installer = "micromamba"})};
}

void fuzz_startup_file(std::string_view text) {
  constexpr BlockMarks marks{"# >>>", "# <<<"};
  if (const auto once = with_marked_block(text, "rc", marks, "body\n")) {
    require(contains(*once, "body\n") && with_marked_block(*once, "rc", marks, "body\n") == *once,
            "writing a block again changes nothing");
  }
}

}  // namespace

Targets stored_targets() {
  return {
      {"snapshot", fuzz_snapshot, small_snapshots, 200},
      {"config", fuzz_project_config, project_configs, 2000},
      {"journal", fuzz_journal, [] { return fixtures("apply/fixtures"); }, 300},
      {"records", fuzz_records, records, 1000},
      {"startup-file", fuzz_startup_file, [] { return Inputs{"a\n# >>>\nb\n# <<<\nc"}; }, 2000},
  };
}

}  // namespace cuready::fuzz
