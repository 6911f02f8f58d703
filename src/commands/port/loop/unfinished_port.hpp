#pragma once

#include <optional>
#include <string>

#include "apply/apply.hpp"
#include "commands/port/engine/engine.hpp"
#include "host/host.hpp"

// While its build loop runs, a port keeps the notes of the edits that it has made beside its entry
// of the undo journal. The next port of that tree joins the entry, so after an interruption one
// report still lists every edit and one `undo` takes them all back.
namespace cuready::porting {

struct UnfinishedPort {
  JournalId journal;
  port::PortOutcome outcome;
};

/// The last change to the tree, if it was an unfinished port with this summary and none of its
/// files has been edited since.
std::optional<UnfinishedPort> find_unfinished_port(const HostReader& host, const std::string& root,
                                                   const std::string& summary);

Result<void> mark_unfinished(Host& host, const JournalId& journal,
                             const port::PortOutcome& outcome);
Result<void> mark_finished(Host& host, const JournalId& journal);

}  // namespace cuready::porting
