#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/arch.hpp"
#include "model/version.hpp"

// The rows of data/jetson.toml.
namespace cuready {

struct JetsonSoc {
  std::string name;
  Arch arch;
  /// Nothing while the board still gets new releases.
  std::optional<Version> last_cuda;
};

struct JetPack {
  Version l4t;
  Version version;
  Version cuda;
};

std::span<const JetsonSoc> jetson_socs();
/// Null for an L4T release that the tables do not reach.
const JetPack* jetpack_of(const Version& l4t);

}  // namespace cuready
