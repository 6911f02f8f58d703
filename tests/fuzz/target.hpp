#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/inventory.hpp"
#include "output/report.hpp"

namespace cuready::fuzz {

using Inputs = std::vector<std::string>;

/// One reader, with whatever consumes its result.
struct Target {
  std::string_view name;
  /// Must return for any bytes. A broken property goes through require().
  void (*run)(std::string_view input);
  /// Those in fixtures/NAME/, which once showed a fault, are added to them.
  Inputs (*seeds)();
  /// How many inputs the short run tries, the seeds included.
  int short_runs = 0;
};

using Targets = std::vector<Target>;

Targets binary_targets();
Targets log_targets();
Targets machine_targets();
Targets measurement_targets();
Targets port_targets();
Targets remote_targets();
Targets stored_targets();

/// Aborts, which makes libFuzzer keep the input.
void require(bool holds, std::string_view property);
/// Renders it both ways: the text must be safe on a terminal, and the JSON valid.
void require_printable(const Report& report);

/// The files at any depth under tests/FOLDER whose names fit one of the wildcard patterns.
Inputs fixtures(std::string_view folder, const std::vector<std::string_view>& patterns = {"*"});
/// A real machine with an H100.
const Inventory& sample_machine();

}  // namespace cuready::fuzz
