#include "remote/jobs/start.hpp"

#include <fmt/format.h>

#include <chrono>
#include <tuple>

#include "host/folders.hpp"
#include "remote/jobs/collect.hpp"
#include "remote/slurm.hpp"
#include "util/embedded.hpp"
#include "util/fingerprint.hpp"
#include "util/path.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// Makes a directory whose number is above that of every job on the target.
Result<Job> make_job_folder(ShellHost& machine, const CopyFolder& copy) {
  const std::string copies = copies_directory(machine.facts());
  // Where no lock can be had, two jobs that start together may get the same number.
  const auto lock = machine.lock(copies + "/jobs.lock", Waiting::wait);
  int number = 1;
  for (const FileInfo& other :
       machine.ask(FindFiles{copies, "*/jobs/*"}).value_or(std::vector<FileInfo>())) {
    number = std::max(number, parse_integer(path::file_name(other.path)).value_or(0) + 1);
  }
  Job job{.number = number, .folder = {fmt::format("{}/{}", copy.jobs(), number)}};
  return machine.make_directories(job.folder.path).map([&] { return job; });
}

/// What data/remote/job/run.sh runs.
std::string program_script(const Command& command) {
  std::string script = fmt::format("cd {} || exit 127\n", shell_quote(command.directory));
  for (const auto& [name, value] : command.environment) {
    script += value ? fmt::format("export {}\n", shell_quote(name + "=" + *value))
                    : fmt::format("unset -v {}\n", shell_quote(name));
  }
  return fmt::format("{}set -- {}\n{}", script, shell_join(command.words),
                     embedded_file("data/remote/job/program.sh"));
}

/// A lone source is built in the cache and outside the copy, from where `clean` could take the
/// program while the job waits in a queue. The job therefore gets its own.
Result<Command> with_own_program(const HostReader& machine, const JobFolder& folder,
                                 Command command) {
  std::string& program = command.words.front();
  if (!path::is_within(program, folders_of(machine.facts()).cache) ||
      path::is_within(program, folder.copy().path)) {
    return command;
  }
  const Outcome copied =
      machine.ask(Command{.words = {"sh", "-c", R"(mkdir bin && cp "$0" bin/)", program},
                          .directory = folder.path,
                          .deadline = std::chrono::minutes(5)});
  if (!copied.succeeded()) {
    return failure(ErrorKind::failed,
                   fmt::format("cannot copy {} for the job: {}", program, first_line(copied.err)));
  }
  program = fmt::format("{}/bin/{}", folder.path, path::file_name(program));
  return command;
}

Result<void> write_job_files(ShellHost& machine, const Job& job, const RemoteWorkspace& workspace,
                             const Command& command) {
  const JobFolder& folder = job.folder;
  return machine.write_file(folder.path + "/run.sh", embedded_file("data/remote/job/run.sh"))
      .and_then(
          [&] { return machine.write_file(folder.path + "/program.sh", program_script(command)); })
      .and_then([&] {
        return machine.write_file(folder.earlier_matches(),
                                  format_manifest(workspace.earlier_matches()));
      })
      .and_then([&] { return machine.write_file(folder.record(), format_job_record(job)); })
      .and_then([&] {
        return machine.write_file(folder.copy().reservation(), std::to_string(job.number));
      });
}

Result<void> launch_in_session(ShellHost& machine, const JobFolder& folder) {
  StringStream nothing("");
  const Outcome outcome = machine.run_fed(
      {.words = {"sh", "-c", std::string(embedded_file("data/remote/job/launch.sh"))},
       .directory = folder.path},
      nothing);
  if (!outcome.succeeded()) {
    return failure(ErrorKind::failed, "cannot start the job: its shell " + outcome.describe());
  }
  return {};
}

Result<void> launch_as_batch_job(Host& local, ShellHost& machine, const Target& target,
                                 const JobFolder& folder) {
  return submit_batch_job(local, target, folder.path, "run.sh").map([&](const std::string& id) {
    // The job writes the same once it starts, and must not be taken back now that it is queued.
    std::ignore = machine.write_file(folder.path + "/slurm-job", id + "\n");
  });
}

}  // namespace

Result<Job> start_job(Host& local, const Target& target, RemoteWorkspace& workspace,
                      const Command& command) {
  ShellHost& machine = workspace.machine();
  auto job = make_job_folder(machine, workspace.mirror().folder());
  if (!job) {
    return job;
  }
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  std::vector<std::string> shown = command.words;
  shown.front() = path::file_name(shown.front());
  job->origin = workspace.mirror().local_root();
  job->command = shell_join(shown);
  job->token = Fingerprint().add(job->folder.path).add(std::to_string(now)).text();
  job->state.phase = target.kind == TargetKind::slurm ? JobPhase::queued : JobPhase::running;
  const auto started =
      remember_fetch(local, *job, workspace.fetch_request())
          .and_then([&] { return with_own_program(machine, job->folder, command); })
          .and_then(
              [&](const Command& own) { return write_job_files(machine, *job, workspace, own); })
          .and_then([&] {
            return target.kind == TargetKind::slurm
                       ? launch_as_batch_job(local, machine, target, job->folder)
                       : launch_in_session(machine, job->folder);
          });
  if (!started) {
    std::ignore = machine.remove(job->folder.copy().reservation());
    std::ignore = machine.remove_tree(job->folder.path);
    return failure(started.error());
  }
  return job;
}

}  // namespace cuready::remote
