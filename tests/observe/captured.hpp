#pragma once

#include <string>

#include "observe/analysis/profile_reader.hpp"
#include "support/locations.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"

namespace cuready::test {

inline std::string measure_fixture(const std::string& name) {
  return read_text(source_path("tests/observe/fixtures/" + name));
}

/// What the profiler saved of one of the ways of fixtures/subject.cu.
inline ProcessProfile captured_process(const std::string& way) {
  return required(read_process_totals(measure_fixture(way + ".totals")));
}

}  // namespace cuready::test
