// The main function of each benchmark program:
//
//   PROGRAM curves|rows|segments BATCH_KEYS SIZE...
//
// For each size, in the order given, and each contender, it prints a `begin` and a `result` line.
// src/commands/bench/analysis/reader.hpp reads them.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>
#include <vector>

#include "bench/trial.hpp"
#include "common/record.hpp"

#ifndef _WIN32
#include <unistd.h>
#endif

namespace bench {

/// Asked before allocating, since Linux grants memory that it cannot supply.
inline bool fits_in_host_memory(const Case& shape) {
#ifdef _WIN32
  static_cast<void>(shape);
  return true;
#else
  const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
                        static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  // The input, the right answer, the output and std::stable_sort's buffer, in half of the memory.
  return 4 * sizeof(Key) * shape.keys() <= physical / 2;
#endif
}

inline std::string listed(const std::vector<Timing>& runs, std::uint64_t Timing::* part) {
  std::string text;
  for (const Timing& run : runs) {
    text += (text.empty() ? "" : ",") + std::to_string(run.*part);
  }
  return text;
}

inline void add_outcome(payload::Record& result, Trial& trial, const Case& shape,
                        Problems& problems) {
  try {
    if (!fits_in_host_memory(shape)) {
      result.add("status", "no_host_memory");
    } else if (!trial.is_affordable(shape, problems)) {
      result.add("status", "too_slow");
    } else {
      const std::vector<Timing> runs = trial.measure(shape, problems);
      result.add("status", "verified").add("sort", listed(runs, &Timing::sort));
      result.add("transfer", listed(runs, &Timing::transfer));
    }
  } catch (const std::bad_alloc&) {
    result.add("status", "no_host_memory");
  } catch (const NoRoom&) {
    result.add("status", "no_gpu_memory");
  } catch (const WrongOutput& error) {
    result.add("status", "wrong").add("detail", error.what());
  } catch (const std::exception& error) {
    result.add("status", "failed").add("detail", error.what());
  }
}

inline void run_case(const Case& shape, std::vector<Trial>& trials, Problems& problems) {
  for (Trial& trial : trials) {
    payload::Record("begin").add("algorithm", trial.name()).add("size", shape.size).print();
    payload::Record result("result");
    result.add("algorithm", trial.name()).add("size", shape.size).add("keys", shape.keys());
    add_outcome(result, trial, shape, problems);
    result.print();
  }
}

inline Patience usual_patience(Suite /*suite*/) {
  return {};
}

inline int run_program(int argc, char** argv, std::vector<Contender> (*contenders_for)(Suite),
                       Patience (*patience_for)(Suite) = usual_patience) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::vector<std::string> suites{"curves", "rows", "segments"};
  const auto named = std::find(suites.begin(), suites.end(), words.empty() ? "" : words[0]);
  if (words.size() < 3 || named == suites.end()) {
    std::fputs("usage: curves|rows|segments BATCH_KEYS SIZE...\n", stderr);
    return 2;
  }
  const auto suite = static_cast<Suite>(named - suites.begin());
  std::vector<Trial> trials;
  for (Contender& contender : contenders_for(suite)) {
    trials.emplace_back(std::move(contender), patience_for(suite));
  }
  Problems problems;
  for (std::size_t i = 2; i < words.size(); ++i) {
    run_case({suite, std::stoull(words[i]), std::stoull(words[1])}, trials, problems);
  }
  return 0;
}

}  // namespace bench
