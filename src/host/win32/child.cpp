#include "host/win32/child.hpp"

#include <csignal>
#include <string>

#include "host/win32/launch.hpp"

namespace cuready::win32 {
namespace {

/// Standard input, output and error, as handles that a child may inherit.
using StandardHandles = std::array<Handle, 3>;

Handle inheritable(HANDLE original) {
  HANDLE copy = nullptr;
  const HANDLE self = ::GetCurrentProcess();
  if (original != INVALID_HANDLE_VALUE) {
    ::DuplicateHandle(self, original, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
  }
  return Handle(copy);
}

Handle null_device() {
  return inheritable(open_shared("NUL", GENERIC_READ | GENERIC_WRITE).get());
}

/// One of cuready's own, which a program started from a window may lack.
Handle own_stream(DWORD which) {
  Handle stream = inheritable(::GetStdHandle(which));
  return stream ? std::move(stream) : null_device();
}

enum class Flow : std::uint8_t { to_child, from_child };

/// Gives the child's end. Anonymous pipes cannot be waited for, so this one holds much.
Handle open_pipe(Handle& ours, Flow flow) {
  constexpr DWORD capacity = 1U << 20U;
  HANDLE read_end = nullptr;
  HANDLE write_end = nullptr;
  ::CreatePipe(&read_end, &write_end, nullptr, capacity);
  ours = Handle(flow == Flow::from_child ? read_end : write_end);
  return inheritable(Handle(flow == Flow::from_child ? write_end : read_end).get());
}

/// Starts it suspended. It inherits these handles alone: a server that it leaves running, such as
/// MSVC's mspdbsrv, must not hold open the pipes through which our own caller waits for us.
bool create_process(Launch& launch, const StandardHandles& standard, DWORD flags,
                    PROCESS_INFORMATION& created) {
  std::array<HANDLE, 3> inherited = {standard[0].get(), standard[1].get(), standard[2].get()};
  SIZE_T size = 0;
  ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> storage(size);
  STARTUPINFOEXW startup{
      .StartupInfo = {.cb = sizeof startup,
                      .dwFlags = STARTF_USESTDHANDLES,
                      .hStdInput = inherited[0],
                      .hStdOutput = inherited[1],
                      .hStdError = inherited[2]},
      .lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data())};
  if (::InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size) == FALSE) {
    return false;
  }
  const bool started =
      ::UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  static_cast<void*>(inherited.data()), sizeof inherited, nullptr,
                                  nullptr) != FALSE &&
      ::CreateProcessW(
          launch.program.c_str(), launch.command_line.data(), nullptr, nullptr, TRUE,
          flags | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
          launch.environment.data(), launch.directory.empty() ? nullptr : launch.directory.c_str(),
          &startup.StartupInfo, &created) != FALSE;
  ::DeleteProcThreadAttributeList(startup.lpAttributeList);
  return started;
}

void set_job_limits(const Handle& job, DWORD flags) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = flags | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
  ::SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

Outcome outcome_of_status(DWORD status) {
  constexpr DWORD dll_not_found = 0xC0000135;
  constexpr DWORD entry_point_not_found = 0xC0000139;
  if (status == STATUS_CONTROL_C_EXIT) {
    return {.ending = Ending::signalled, .status = SIGINT};
  }
  if (status == dll_not_found || status == entry_point_not_found) {
    return {.ending = Ending::not_started,
            .status = 127,
            .err = status == dll_not_found ? "a DLL that it needs was not found"
                                           : "a DLL that it needs is of the wrong version"};
  }
  // The system's own errors. A program that returns -1 is not among them.
  const bool is_exception = (status >> 16U) == 0xC000;
  return {.ending = is_exception ? Ending::signalled : Ending::exited,
          .status = static_cast<int>(status)};
}

}  // namespace

Child::Child(const Command& command, Streams streams, Role role) : streams_(std::move(streams)) {
  if (const auto started = start(command, role); !started) {
    outcome_ = {.ending = Ending::not_started,
                .status = started.error().kind == ErrorKind::absent ? 127 : 126,
                .err = started.error().message};
  }
}

Result<void> Child::start(const Command& command, Role role) {
  auto launch = plan_launch(command);
  if (!launch) {
    return failure(launch.error());
  }
  StandardHandles standard = {
      streams_.input ? own_stream(STD_INPUT_HANDLE) : null_device(),
      streams_.out ? open_pipe(pipes_[0], Flow::from_child) : own_stream(STD_OUTPUT_HANDLE)};
  if (streams_.merged) {
    standard[2] = inheritable(standard[1].get());
  } else {
    standard[2] =
        streams_.err ? open_pipe(pipes_[1], Flow::from_child) : own_stream(STD_ERROR_HANDLE);
  }
  const bool is_partner = role == Role::partner;
  if (is_partner) {
    standard[0] = open_pipe(input_, Flow::to_child);
  }
  PROCESS_INFORMATION created{};
  if (!create_process(*launch, standard, is_partner ? CREATE_NEW_PROCESS_GROUP : 0, created)) {
    const DWORD error = ::GetLastError();
    return failure(means_absent(error) ? ErrorKind::absent : ErrorKind::failed, error_text(error));
  }
  process_ = Handle(created.hProcess);
  job_ = Handle(::CreateJobObjectW(nullptr, nullptr));
  set_job_limits(job_, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                           (is_partner ? JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK : 0));
  ::AssignProcessToJobObject(job_.get(), process_.get());
  ::ResumeThread(Handle(created.hThread).get());
  return {};
}

void Child::drain() {
  had_output_ = false;
  for (std::size_t i = 0; i < pipes_.size(); ++i) {
    // One read takes all that a pipe holds, and a flood cannot keep us from a deadline.
    const Handle& pipe = pipes_.at(i);
    DWORD ready = 0;
    if (!pipe || ::PeekNamedPipe(pipe.get(), nullptr, 0, nullptr, &ready, nullptr) == FALSE ||
        ready == 0) {
      continue;
    }
    std::string bytes(ready, '\0');
    bytes.resize(read_some(pipe.get(), bytes, "a pipe").value_or(0));
    (i == 0 ? streams_.out : streams_.err)(bytes);
    had_output_ = true;
  }
}

std::optional<Outcome> Child::advance() {
  if (DWORD status = 0; !outcome_ && ::WaitForSingleObject(process_.get(), 0) == WAIT_OBJECT_0) {
    ::GetExitCodeProcess(process_.get(), &status);
    outcome_ = outcome_of_status(status);
    // What it meant to leave running, as a compiler's server, outlives it.
    set_job_limits(job_, 0);
  }
  drain();
  return outcome_;
}

void Child::abandon() {
  constexpr DWORD patience_ms = 100;
  ::TerminateJobObject(job_.get(), 1);
  ::TerminateProcess(process_.get(), 1);
  ::WaitForSingleObject(process_.get(), patience_ms);
  drain();
}

void Child::wait_for_any(const std::vector<Child*>& children) {
  constexpr DWORD pause_ms = 10;
  std::vector<HANDLE> processes;
  for (const Child* child : children) {
    if (child->outcome_ || child->had_output_) {
      return;
    }
    processes.push_back(child->process_.get());
  }
  ::WaitForMultipleObjects(static_cast<DWORD>(processes.size()), processes.data(), FALSE, pause_ms);
}

}  // namespace cuready::win32
