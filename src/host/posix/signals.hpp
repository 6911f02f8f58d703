#pragma once

#include "util/interface.hpp"

namespace cuready::posix {

/// While one exists, a signal that would end cuready (SIGINT, SIGTERM, SIGHUP, SIGQUIT) is noted
/// instead, so that children can be dealt with first. They do not nest.
class DeferredSignals final : public Interface {
 public:
  DeferredSignals();
  ~DeferredSignals() override;

  /// The signal that arrived since the last call, or 0.
  [[nodiscard]] static int take();
  /// Ends cuready as `signal` would have.
  [[noreturn]] static void die_by(int signal);
};

}  // namespace cuready::posix
