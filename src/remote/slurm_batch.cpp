#include <fmt/format.h>

#include "remote/slurm.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

std::vector<std::string> sbatch_words(const Target& target, const std::string& directory,
                                      const std::string& script) {
  // Of the options that srun has and sbatch lacks, these mean nothing to a job that nobody watches.
  static const Regex interactive(
      R"(--(?:immediate|quiet|unbuffered|exact|overlap|kill-on-bad-exit|preserve-env)"
      R"(|quit-on-interrupt|disable-status)(?:=.*)?|-[IK]\d*|-[QuEX])");
  static const Regex of_a_step(
      R"(--(?:(?:cpu|accel)[-_]bind|mpi|(?:task-)?(?:prolog|epilog)|msg-timeout)(=.*)?)");
  // A job that Slurm started again would read what its first start has changed.
  std::vector<std::string> words = {"sbatch",     "--job-name=cuready", "--nodes=1",
                                    "--ntasks=1", "--no-requeue",       "--output=slurm.log"};
  if (!target.partition.empty()) {
    words.push_back("--partition=" + target.partition);
  }
  std::vector<std::string> step = {"srun"};
  bool is_steps_value = false;
  for (const std::string& option : target.srun_options) {
    const auto for_step = of_a_step.match(option);
    if (for_step || is_steps_value) {
      step.push_back(option);
    } else if (!interactive.match(option)) {
      words.push_back(option);
    }
    is_steps_value = for_step && (*for_step)[1].empty();
  }
  append(words, {"--chdir=" + directory, path::join(directory, script)});
  if (step.size() > 1) {
    append(words, std::move(step));
  }
  return words;
}

}  // namespace

Result<std::string> submit_batch_job(Host& local, const Target& target,
                                     const std::string& directory, const std::string& script) {
  static const Regex submitted(R"(Submitted batch job (\d+))");
  const Outcome answer = ask_cluster(local, target, sbatch_words(target, directory, script));
  if (const auto job = submitted.search(answer.out)) {
    return std::string((*job)[1]);
  }
  const auto lines = split_lines(trim(answer.err));
  return failure(ErrorKind::failed, fmt::format("cannot submit the job to {}: {}", target.name,
                                                lines.empty() ? "sbatch " + answer.describe()
                                                              : std::string(lines.back())));
}

}  // namespace cuready::remote
