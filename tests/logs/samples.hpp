#pragma once

#include <string>
#include <vector>

namespace cuready::explain {

/// A log whose cause is known.
struct Sample {
  std::string name;
  /// "none" if the failure is not about CUDA.
  std::string cause;
  std::string log;
  /// What the finding's summary or fixes must contain.
  std::vector<std::string> says;
};

/// fixtures/logs/: what real tools printed when the scripts in provoke/ made them fail.
std::vector<Sample> captured_samples();
/// fixtures/wordings/: the messages of tools and versions that cannot be run here.
std::vector<Sample> written_samples();
std::vector<Sample> all_samples();

}  // namespace cuready::explain
