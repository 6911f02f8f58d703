#pragma once

#include <string>
#include <vector>

#include "host/remote/transport.hpp"
#include "model/finding.hpp"
#include "model/target.hpp"

namespace cuready::remote {

/// What a fault means, from ssh's own words.
Finding finding_of(const LinkFault& fault, const Target& target);

/// `cache` is cuready's cache folder there, or "" if that is not known.
Finding full_disk_finding(const Target& target, const std::string& cache,
                          std::vector<std::string> evidence);

}  // namespace cuready::remote
