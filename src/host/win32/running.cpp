#include "host/native/batch.hpp"
#include "host/native/system.hpp"
#include "host/win32/child.hpp"

namespace cuready::native {
namespace {

using win32::Child;

/// While one exists, a child that crashes or lacks a DLL ends at once, instead of showing a box
/// that nobody expects and waiting for a click.
class WithoutErrorBoxes final : public Interface {
 public:
  ~WithoutErrorBoxes() override { ::SetErrorMode(before_); }

 private:
  UINT before_ = ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
};

/// While one exists, Ctrl-C is left to the child, which shares the console and gets it too.
class IgnoredInterrupts final : public Interface {
 public:
  // A null handler would ignore it as well, but children inherit that.
  IgnoredInterrupts() { ::SetConsoleCtrlHandler(swallow, TRUE); }
  ~IgnoredInterrupts() override { ::SetConsoleCtrlHandler(swallow, FALSE); }

 private:
  static BOOL WINAPI swallow(DWORD event) {
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT ? TRUE : FALSE;
  }
};

}  // namespace

std::vector<Outcome> run_captured(std::span<const Command> commands, const HostFacts& facts) {
  // Ctrl-C ends cuready in the usual way, and the children's jobs with it.
  const WithoutErrorBoxes quiet;
  const auto start = [](const Command& command, Streams streams) {
    return std::make_unique<Child>(command, std::move(streams));
  };
  return run_batch<Child>(commands, facts.cores, start, Child::wait_for_any);
}

Outcome run_attached(const Command& command, const Streams& streams, const HostFacts& /*facts*/) {
  const IgnoredInterrupts ignored;
  Child child(command, streams);
  while (true) {
    if (auto outcome = child.advance()) {
      return std::move(*outcome);
    }
    Child::wait_for_any({&child});
  }
}

}  // namespace cuready::native
