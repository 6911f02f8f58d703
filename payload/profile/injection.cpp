// The library that `cuready profile` has the CUDA driver load into a program, by naming it in
// CUDA_INJECTION64_PATH. It reads these variables:
//
//   CUREADY_PROFILE_CUPTI      The CUPTI library.
//   CUREADY_PROFILE_DIRECTORY  Where each process keeps ID.totals up to date.
//   CUREADY_PROFILE_SPANS      How many single events each process appends to ID.spans.
//
// Times are nanoseconds. src/observe/analysis/profile_reader.hpp reads the files.
#include <chrono>
#include <cstdlib>
#include <thread>

#include "common/record.hpp"
#include "profile/platform.hpp"
#include "profile/session.hpp"

namespace profiler {
namespace {

constexpr int format_version = 1;
constexpr std::chrono::milliseconds watch_period(20);
constexpr int watches_between_saves = 10;

/// Unlike CUPTI's clock, this one is sure to be the same in every process.
std::uint64_t wall_clock() {
  const auto elapsed = std::chrono::system_clock::now().time_since_epoch();
  return static_cast<std::uint64_t>(
      std::chrono::duration_cast<std::chrono::nanoseconds>(elapsed).count());
}

/// Keeps this process's files up to date, so that little is lost however the process ends.
struct Recorder {
  const unsigned long process = process_id();
  const std::string program = program_path();
  const std::string parent = parent_program_path();
  const std::uint64_t started = wall_clock();
  const std::string stem = setting("CUREADY_PROFILE_DIRECTORY") + "/" + std::to_string(started) +
                           "-" + std::to_string(process);
  /// Why nothing is being measured, or "".
  std::string problem;
  LastWords last_words;
  /// Held for the whole of a flush and save.
  std::mutex saving;
  bool has_exited = false;

  /// `state` is "running", "signalled" or "exited".
  void save(const char* state) const {
    std::unique_lock<std::mutex> lock(session().mutex);
    const std::string totals = session().tally.totals();
    const std::string spans = session().tally.take_spans();
    lock.unlock();
    payload::Record header("process");
    header.add("version", format_version).add("id", process).add("program", program);
    header.add("parent", parent)
        .add("state", state)
        .add("started", started)
        .add("saved", wall_clock());
    header.add("cupti_started", session().started).add("problem", problem);
    if (!spans.empty()) {
      append_to_file(stem + ".spans", spans);
    }
    replace_file(stem + ".totals", header.line() + totals);
  }
};

Recorder& recorder() {
  static auto* const instance = new Recorder;
  return *instance;
}

void keep_saving() {
  Recorder& files = recorder();
  for (int watches = 1;; watches = (watches + 1) % watches_between_saves) {
    std::this_thread::sleep_for(watch_period);
    const bool is_dying = files.last_words.wanted.exchange(false);
    const std::lock_guard<std::mutex> lock(files.saving);
    if (files.has_exited) {
      files.last_words.written = true;
      return;
    }
    if (is_dying) {
      // The dying thread may hold a lock that the flush needs, so the failures are saved first.
      files.save("running");
      session().cupti.flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
      files.save("signalled");
      files.last_words.written = true;
    } else if (watches == 0 && !files.last_words.are_final) {
      session().cupti.flush(0);
      files.save("running");
    }
  }
}

void save_at_exit(bool threads_run) {
  Recorder& files = recorder();
  if (is_fork()) {
    return;
  }
  if (!threads_run) {
    if (session().mutex.try_lock()) {
      session().mutex.unlock();
      files.save("running");
    }
    return;
  }
  const std::lock_guard<std::mutex> lock(files.saving);
  files.has_exited = true;
  session().cupti.flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  files.save("exited");
}

std::string attach() {
  std::string problem = session().cupti.load(setting("CUREADY_PROFILE_CUPTI"));
  if (!problem.empty()) {
    return problem;
  }
  const std::uint64_t now = session().now();
  session().started = now - std::min(now, wall_clock() - recorder().started);
  problem = watch_calls();
  return problem.empty() ? watch_activity() : problem;
}

void start() {
  Recorder& files = recorder();
  watch_forks();
  files.problem = attach();
  files.save("running");
  if (files.problem.empty()) {
    before_exit(save_at_exit);
    delay_fatal_signals(files.last_words);
    start_background_thread(keep_saving);
  }
}

}  // namespace

Session& session() {
  static auto* const instance =
      new Session(std::strtoull(setting("CUREADY_PROFILE_SPANS").c_str(), nullptr, 10));
  return *instance;
}

}  // namespace profiler

#ifdef _WIN32
#define PROFILER_ENTRY __declspec(dllexport)
#else
#define PROFILER_ENTRY __attribute__((visibility("default")))
#endif

/// Called by the driver as it starts. Whatever happens here, the program is to run on.
extern "C" PROFILER_ENTRY int InitializeInjection() {
  static std::atomic<bool> has_started{false};
  if (!has_started.exchange(true) && !profiler::setting("CUREADY_PROFILE_DIRECTORY").empty()) {
    profiler::start();
  }
  return 1;
}
