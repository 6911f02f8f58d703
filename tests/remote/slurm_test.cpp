// What needs no cluster. tests/rigs/slurm_test.sh drives a real one.

#include "remote/slurm.hpp"

#include <gmock/gmock.h>

#include "support/machine.hpp"
#include "support/memory_console.hpp"
#include "support/required.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;
using Kind = remote::LinkFault::Kind;

Target cluster_target() {
  return {.name = "hpc", .kind = TargetKind::slurm, .partition = "gpu"};
}

std::string slurm_summary(Kind kind, const std::string& log) {
  const auto finding =
      remote::slurm_finding_of({.kind = kind, .status = 1, .log = log}, cluster_target());
  return finding ? finding->summary : "not Slurm's";
}

TEST(SlurmFaults, EachWayThatAJobEndsIsNamed) {
  const std::string step = "slurmstepd: error: *** STEP 7.0 ON n1 CANCELLED AT 2026-01-01T10:00:00";
  EXPECT_EQ(slurm_summary(Kind::lost, step + " DUE TO TIME LIMIT ***\n"),
            "The job on hpc reached its time limit");
  EXPECT_THAT(slurm_summary(Kind::lost, step + " DUE TO PREEMPTION ***\r\n"),
              HasSubstr("preempted"));
  EXPECT_THAT(slurm_summary(Kind::lost, "srun: error: n1: task 0: Out Of Memory\n"),
              HasSubstr("out of memory"));
  EXPECT_THAT(slurm_summary(Kind::lost, "srun: error: Node failure on n1\n"),
              HasSubstr("has failed"));
  EXPECT_THAT(slurm_summary(Kind::refused, "srun: Job has been cancelled\n"),
              HasSubstr("was cancelled"));
}

TEST(SlurmFaults, ARefusalGivesSlurmsMostSpecificReason) {
  EXPECT_EQ(slurm_summary(Kind::refused,
                          "Jobs that run out of memory are cancelled. Welcome!\n"
                          "srun: error: Memory specification can not be satisfied\n"
                          "srun: error: Unable to allocate resources: Requested node configuration "
                          "is not available\n"),
            "Slurm refused the job for hpc: Memory specification can not be satisfied");
  EXPECT_THAT(slurm_summary(Kind::refused,
                            "srun: error: Unable to allocate resources: Unable to "
                            "contact slurm controller (connect failure)\n"),
              HasSubstr("controller of hpc does not answer"));
}

TEST(SlurmFaults, ASilentEndIsTheJobsUnlessSshFailed) {
  Target target = cluster_target();
  target.login = SshAddress{.host = "login"};
  remote::LinkFault fault{.kind = Kind::lost,
                          .log =
                              "srun: Required node not available (down, drained or reserved)\n"
                              "srun: job 7 queued and waiting for resources\n"
                              "srun: job 7 has been allocated resources\n"};
  EXPECT_EQ(required(remote::slurm_finding_of(fault, target)).summary,
            "The job on hpc ended before cuready had finished");
  fault.status = 255;
  EXPECT_FALSE(remote::slurm_finding_of(fault, target));
}

TEST(SrunOptions, MustLeaveOneShellWithItsStreams) {
  using Options = std::vector<std::string>;
  for (const Options& fine : {Options{"--gres=gpu:1", "-c", "8", "--nodelist=a", "--exclusive"},
                              Options{"-N1", "-n", "1", "--ntasks=1", "--ntasks-per-core=2"}}) {
    EXPECT_TRUE(remote::check_srun_options(fine)) << fine.front();
  }
  for (const Options& wrong :
       {Options{"-n4"}, Options{"--nodes", "2"}, Options{"-N"}, Options{"--pty"},
        Options{"--output=x"}, Options{"-l"}, Options{"-J", "a\nb"}}) {
    EXPECT_FALSE(remote::check_srun_options(wrong)) << wrong.front();
  }
}

TEST(SlurmQueue, TheWaitIsShownWithItsReasonHoweverTheWordsArrive) {
  MemoryHost host;
  MemoryConsole console;
  host.add_program("/usr/bin/squeue", [](const Command&) {
    return Outcome{.out = "cuready|Priority|2026-01-01T12:00:00\n"};
  });
  const auto transport = required(remote::slurm_transport(host, console, cluster_target(),
                                                          Prompts::never, remote::Sharing::own));
  transport.on_notice("srun: job 41");
  transport.on_notice("2 queued and waiting for resources\n");
  transport.on_notice("srun: job 412 has been allocated resources\n");
  EXPECT_EQ(console.err,
            "Job 412 is waiting in the queue of hpc (Priority; expected to start at "
            "2026-01-01T12:00:00). Ctrl-C cancels it.\nJob 412 has started\n");
}

TEST(SlurmNodes, AreThoseOfThePartitionWithWhatKeepsJobsOffThem) {
  MemoryHost host;
  host.add_program("/usr/bin/sinfo", [](const Command&) {
    return Outcome{.out =
                       "Welcome\ncuready|cpu*|c1|idle|none\ncuready|gpu|g1|mixed|none\n"
                       "cuready|gpu|g2|drained|bad ECC\ncuready|gpu|g3|idle*|none\n"};
  });
  std::string seen;
  for (const auto& node :
       remote::partition_nodes(host, cluster_target()).value_or(std::vector<remote::SlurmNode>())) {
    seen += node.name + "=" + node.trouble + ";";
  }
  EXPECT_EQ(seen, "g1=;g2=drained: bad ECC;g3=idle, not responding;");
}

}  // namespace
}  // namespace cuready::test
