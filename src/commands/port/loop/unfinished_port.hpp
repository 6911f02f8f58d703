#pragma once

#include "apply/apply.hpp"
#include "commands/port/engine/engine.hpp"
#include "host/host.hpp"

// While its build loop runs, a port keeps the notes of the edits that it has made beside its entry
// of the undo journal. The next port of that tree joins the entry, so after an interruption one
// report still lists every edit and one `undo` takes them all back.
namespace cuready::porting {

/// What the port that `transaction` will join has done. It is empty if there is no such port.
port::PortOutcome outcome_so_far(const HostReader& host, const Transaction& transaction);

Result<void> keep_notes(Host& host, const Transaction& transaction,
                        const port::PortOutcome& outcome);

}  // namespace cuready::porting
