#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/host.hpp"
#include "host/remote/link.hpp"

namespace cuready::remote {

/// HostReader::ask_all() in one request. `scratch` is a private directory on that machine.
std::vector<Answer> ask_over(Link& link, const HostFacts& facts, const std::string& scratch,
                             std::span<const Question> batch);

/// `path` as the scripts need it: absolute, or empty if it was.
std::string anchored(const HostFacts& facts, const std::string& path);

/// What every call gives once the link has failed.
Error link_error();
Outcome link_outcome();

}  // namespace cuready::remote
