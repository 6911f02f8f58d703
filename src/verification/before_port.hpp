#pragma once

#include <optional>
#include <string>

#include "host/host.hpp"
#include "project/source_tree.hpp"
#include "verification/analysis/old_version.hpp"

// The undo journal holds only the files that `port` changed. People then edit others by hand, and
// such an edit must not become part of the reference, so the cache keeps those too.
namespace cuready::verification {

/// The sources and build files under the absolute `root`, unless it has been ported already.
std::optional<project::SourceTree> unported_sources(const HostReader& host,
                                                    const std::string& root);
/// Keeps those. It is for after the port, whose own writes must not want for the room that this
/// takes. A failure is no loss: `verify` then says which files it has no earlier version of.
void keep_sources_before_port(Host& host, const std::string& root,
                              const project::SourceTree& sources);

/// Nothing if no port of `root` is on record.
Result<std::optional<OldVersion>> version_before_port(const HostReader& host,
                                                      const std::string& root);

}  // namespace cuready::verification
