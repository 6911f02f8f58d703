// Seeded runs of the built program, in which edits, ports, builds, syncs, fetches, kills and undos
// follow each other at random.

#include <random>
#include <set>

#include "end_to_end/ssh_sandbox.hpp"

namespace cuready::test {
namespace {

class LoseNothing : public OverSsh, public testing::WithParamInterface<unsigned> {
 protected:
  void SetUp() override {
    OverSsh::SetUp();
    if (IsSkipped()) {
      return;
    }
    box.write_script("cuda/bin/nvcc",
                     read_text(source_path("tests/end_to_end/fixtures/building/nvcc")));
    box.write("cuda/include/cuda_runtime.h", "");
    box.write("cuda/lib64/libcudart.so", "");
    box.environment["CUDACXX"] = box.path("cuda/bin/nvcc");
    box.environment["PATH"] = "/usr/bin:/bin";
    // Make creates config.h once, and would reset it if it were forced to make everything.
    box.write("p/Makefile", "ARCH = -arch=sm_20\nall: config.h\nconfig.h:\n\techo > config.h\n");
    box.write("p/config.h", "");
    // This file outgrows the limit on sizes only when it is ported, which is after the others.
    std::string just_fits = "void z() { cudaThreadExit(); }\n";
    just_fits.resize(2048, ' ');
    box.write("p/z.cu", just_fits);
    box.write("p/results/all.csv", "");
    for (const char* name : {"p/a.cu", "p/b.cu"}) {
      box.write(name, "void f() {\n  std::vector<int> v;\n" + old_call() + "}\n");
    }
  }

  /// Something that only the user, or the user's program, ever writes.
  std::string unique_mark() {
    return *marks.insert("mark_" + std::to_string(marks.size()) + "_").first;
  }
  std::string old_call() { return "  cudaThreadSynchronize(); /* " + unique_mark() + " */\n"; }
  std::size_t pick(std::size_t count) { return random() % count; }

  std::string edit_command() {
    const std::string source = pick(2) == 0 ? "a.cu" : "b.cu";
    const std::string mark = unique_mark();
    const std::vector<std::string> edits = {
        "echo 'void g() { cudaThreadExit(); } /* " + mark + " */' >> " + source,
        "sed -i '0,/Synchronize();/s//& \\/* " + mark + " *\\//' " + source + "; grep -q " + mark +
            " " + source + " || echo '/* " + mark + " */' >> " + source,
        "echo '// " + mark + "' >> config.h", "echo " + mark + " >> results/all.csv",
        "echo " + mark + " >> snapshot.json"};
    return edits.at(pick(edits.size()));
  }

  /// A build during which the user edits, and whose error calls for another round.
  std::string edited_build() {
    const std::string ending = pick(3) == 0 ? "kill -9 $PPID" : "exit 1";
    box.write("build.sh",
              "rm ../build.sh; " + edit_command() +
                  "\necho 'a.cu(2): error: namespace \"std\" has no member \"vector\"'\n" + ending);
    return "sh -c 'if [ -e ../build.sh ]; then . ../build.sh; fi'";
  }

  std::string next_command() {
    // A limit on the size of files kills it at the same write each time.
    const std::string start = pick(3) == 0 ? "ulimit -c 0 -f 2; \"$0\" " : "\"$0\" ";
    const std::string arch = pick(2) == 0 ? " --arch sm_80" : " --arch sm_90";
    switch (pick(11)) {
      case 0:
        return start + "port ." + arch + " --write";
      case 1:
        return "\"$0\" port ." + arch + " -- " + edited_build() +
               "; [ ! -e ../build.sh ] || sh ../build.sh";
      case 2:
        return "\"$0\" build" + arch;
      case 3:
        return "\"$0\" run --on rig -- sh -c 'echo " + unique_mark() + " >> results/all.csv'";
      case 4:
        return "\"$0\" run --on rig --fetch results -- sh -c 'echo " + unique_mark() +
               " >> results/all.csv'";
      case 5:
        return start + "doctor --save snapshot.json";
      case 6:
        return start + (pick(2) == 0 ? "undo ." : "undo . --keep-edits");
      case 7:
        return "\"$0\" clean; \"$0\" clean --on rig";
      default:
        return edit_command();
    }
  }

  [[nodiscard]] Outcome in_project(const std::string& command) const {
    return box.run({"bash", "-c", "cd p; " + command, built_path("cuready")});
  }

  std::mt19937 random{GetParam()};
  std::set<std::string> marks;
};

TEST_P(LoseNothing, EveryByteOfTheUsersIsInTheTreeOrCanBeGotBack) {
  std::string history;
  for (int step = 0; step < 30; ++step) {
    const std::string command = next_command();
    history += command + " # " + std::to_string(in_project(command).shell_status()) + "\n";
  }
  const auto changes =
      nlohmann::json::parse(in_project("\"$0\" undo --list --json").out)["entries"];
  for (const auto& change : changes) {
    const Outcome undone =
        in_project("\"$0\" undo --keep-edits --change " + change["change"].dump());
    EXPECT_EQ(undone.status, 0) << undone.err << history;
  }
  // A result that was never fetched is still on the target.
  const std::string found =
      box.run({"grep", "-rhoa", "mark_[0-9]*_", "p", there().path("home")}).out;
  for (const std::string& mark : marks) {
    EXPECT_TRUE(contains(found, mark)) << mark << " is lost after\n" << history;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, LoseNothing, testing::Values(1U, 2U, 3U));

}  // namespace
}  // namespace cuready::test
