#include "commands/job/command.hpp"

#include <fmt/format.h>

#include "commands/common/workspace_option.hpp"
#include "remote/jobs/collect.hpp"
#include "remote/jobs/report.hpp"

namespace cuready::cli {
namespace {

class JobListCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    on_.declare(options);
    options.example("cuready job list --on hpc");
  }

  Result<Report> run(Context& context) override {
    return on_.run_on_files(context, [](const remote::ShellHost& machine) -> Result<Report> {
      return remote::job_list_report(remote::list_jobs(machine));
    });
  }

 private:
  OnOption on_;
};

/// A command that acts on one job.
class JobCommand : public Subcommand {
 public:
  JobCommand(std::string example, bool needs_number)
      : example_(std::move(example)), needs_number_(needs_number) {}

  void declare(Options& options) final {
    options.argument(needs_number_ ? "JOB" : "[JOB]", number_,
                     needs_number_ ? "The job's number" : "The job's number (default: the latest)");
    on_.declare(options);
    options.example(example_);
  }

  Result<Report> run(Context& context) final {
    if (needs_number_ && number_.empty()) {
      return failure(ErrorKind::usage, "the job's number is empty");
    }
    return on_.run_on_files(context, [&](remote::ShellHost& machine) {
      return remote::find_job(machine, number_).and_then([&](remote::Job job) {
        return act(context, machine, job);
      });
    });
  }

 protected:
  static remote::JobOutput output_of(Context& context, const Host& machine,
                                     const remote::Job& job) {
    return {machine, context.console, job.folder, context.json ? Channel::err : Channel::out};
  }

 private:
  virtual Result<Report> act(Context& context, remote::ShellHost& machine, remote::Job& job) = 0;

  std::string example_;
  bool needs_number_;
  std::string number_;
  OnOption on_;
};

class JobStatusCommand final : public JobCommand {
 public:
  JobStatusCommand() : JobCommand("cuready job status 3 --on hpc", false) {}

 private:
  Result<Report> act(Context& /*context*/, remote::ShellHost& /*machine*/,
                     remote::Job& job) override {
    return remote::job_status_report(job);
  }
};

class JobOutputCommand final : public JobCommand {
 public:
  JobOutputCommand() : JobCommand("cuready job output 3 --on hpc", false) {}

 private:
  Result<Report> act(Context& context, remote::ShellHost& machine, remote::Job& job) override {
    return output_of(context, machine, job).show_new().map([&] {
      return Report{.closing = remote::job_sentence(job),
                    .fields = {{"job", remote::job_json(job)}},
                    .remarks_to_stderr = true};
    });
  }
};

class JobWaitCommand final : public JobCommand {
 public:
  JobWaitCommand() : JobCommand("cuready job wait 3 --on hpc", false) {}

 private:
  Result<Report> act(Context& context, remote::ShellHost& machine, remote::Job& job) override {
    if (!remote::is_over(job.state.phase)) {
      context.console.progress(fmt::format("Waiting for job {}. Ctrl-C leaves it be.", job.number));
    }
    remote::JobOutput output = output_of(context, machine, job);
    return remote::follow_job(machine, job, output).map([&](const remote::JobState& state) {
      job.state = state;
      Report report = remote::job_end_report(job);
      if (remote::is_over(state.phase)) {
        add_fetched(report, context, remote::collect_job(context.host, machine, job));
      }
      return report;
    });
  }
};

class JobCancelCommand final : public JobCommand {
 public:
  JobCancelCommand() : JobCommand("cuready job cancel 3 --on hpc", true) {}

 private:
  Result<Report> act(Context& /*context*/, remote::ShellHost& machine, remote::Job& job) override {
    return remote::cancel_job(machine, job).map([&](const remote::JobState& state) {
      job.state = state;
      return Report{.body = remote::job_sentence(job), .fields = {{"job", remote::job_json(job)}}};
    });
  }
};

}  // namespace

std::unique_ptr<Subcommand> make_job_list() {
  return std::make_unique<JobListCommand>();
}

std::unique_ptr<Subcommand> make_job_status() {
  return std::make_unique<JobStatusCommand>();
}

std::unique_ptr<Subcommand> make_job_output() {
  return std::make_unique<JobOutputCommand>();
}

std::unique_ptr<Subcommand> make_job_wait() {
  return std::make_unique<JobWaitCommand>();
}

std::unique_ptr<Subcommand> make_job_cancel() {
  return std::make_unique<JobCancelCommand>();
}

}  // namespace cuready::cli
