// What `port` and the commands that only read must leave alone.

#include <nlohmann/json.hpp>

#include "end_to_end/old_project.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;
using PortBounds = OldProject;

TEST_F(PortBounds, RefusesAHomeAndWhatHoldsOne) {
  add_project("home/work");
  add_project("other/work");
  box.write("other/.bash_history", "");
  must("ln -s home link");
  for (const std::string folder : {"home", "link", ".", "other"}) {
    const Outcome outcome = script("port " + folder + " --write");
    EXPECT_EQ(outcome.status, 2) << folder;
    EXPECT_THAT(outcome.err, HasSubstr("is a home folder"));
  }
  EXPECT_FALSE(is_ported("home/work") || is_ported("other/work") || is_ported("p"));
}

TEST_F(PortBounds, NeverEditsAnInstalledToolkit) {
  box.write("p/deps/cuda/bin/nvcc", "");
  box.write("p/deps/cuda/include/cuda_runtime.h", "");
  add_project("p/deps/cuda/samples/one");
  EXPECT_THAT(must("port p --write"), HasSubstr("deps/cuda: an installed CUDA toolkit"));
  EXPECT_EQ(script("port p/deps/cuda --write").status, 2);
  EXPECT_EQ(script("port p/deps/cuda/samples/one --write").status, 2);
  EXPECT_TRUE(is_ported("p"));
  EXPECT_FALSE(is_ported("p/deps/cuda/samples/one"));
}

TEST_F(PortBounds, LeavesAHomeAndAJournalInsideTheProjectAlone) {
  add_project("p/ci/work");
  must(
      "export HOME=$PWD/p/ci CUREADY_HOME=$PWD/p/state; port p --write; port p --write; cuready "
      "undo p");
  EXPECT_FALSE(is_ported("p/ci/work") || is_ported("p"));
}

TEST_F(PortBounds, ReadsNoIgnoredDataButPortsIgnoredSettings) {
  box.write("p/.gitignore", "data/\nsettings.local\nfetched/\n");
  box.write("p/Makefile", "include settings.local\napp:\n\tnvcc $(ARCH) main.cu\n");
  box.write("p/settings.local", "ARCH = -arch=sm_20\n");
  box.write("p/fetched/a.cu", source);
  box.write("p/data/run", "#!/bin/sh\nnvcc -arch=sm_20 a.cu\n");
  must(
      "cd p/data; truncate -s 1M $(seq -f IM%g 1100); truncate -s 2G table.h; cd ../..; port p "
      "--write");
  EXPECT_THAT(box.read("p/settings.local"), HasSubstr("sm_90"));
  EXPECT_NE(box.read("p/fetched/a.cu"), source);
  EXPECT_THAT(box.read("p/data/run"), HasSubstr("sm_20"));
}

TEST_F(PortBounds, RemovesOnlyThrustsOwnHeadersFromACopy) {
  const std::string notice = "/* Copyright 2008-2012 NVIDIA Corporation */\n";
  box.write("p/include/thrust/version.h", "#define THRUST_VERSION 100500\n");
  box.write("p/include/thrust/detail/scan.inl", notice);
  box.write("p/include/thrust/detail/ours.h", "// Ours.\n");
  box.write("p/include/thrust/iterator/strided_range.h", notice);
  box.write("p/main.cu", "#include <thrust/iterator/strided_range.h>\n");
  must("port p --write");
  EXPECT_EQ(must("cd p/include/thrust; find . -type f | sort"),
            "./detail/ours.h\n./iterator/strided_range.h\n");
}

TEST_F(PortBounds, LeavesNoDependencyOnItsOwnFolder) {
  box.write_script("build.sh", R"(header=${NVCC_APPEND_FLAGS#*--pre-include }; header=${header%% *}
printf 'k1.o: k1.cu \\\n    %s \\\n    main.cu\n\n%s:\n' "$header" "$header" > k1.dep
cp k1.dep ../as-written)");
  // The pass needs a path that no shell would split.
  const Sandbox state("state");
  box.environment["CUREADY_HOME"] = state.path();
  must("for i in $(seq 24); do echo 'void f();' > p/k$i.cu; done; port p -- ../build.sh");
  EXPECT_THAT(box.read("as-written"), HasSubstr(state.path()));
  EXPECT_EQ(box.read("p/k1.dep"), "k1.o: k1.cu \\\n    main.cu\n\n");
}

using ReadOnlyCommands = OldProject;

TEST_F(ReadOnlyCommands, RunAndLoadNothingFromTheCurrentFolder) {
  const std::string trace = "touch '" + box.path("ran") + "'";
  for (const std::string name :
       {"getconf", "getent", "git", "python3", "cmake", "g++", "make", "pip"}) {
    box.write_script("p/" + name, trace);
  }
  for (const std::string name : {"pip.py", "ensurepip.py", "sitecustomize.py", "setup.py"}) {
    box.write("p/" + name, "open('" + box.path("ran") + "', 'w')\n");
  }
  box.write("p/Makefile", "X := $(shell " + trace + ")\nall:\n");
  box.write("p/cstddef", "#error from the project\n");
  box.environment["DRIVER"] = built_path("tests/stand_ins/libcuda.so.1");
  const std::string out = must(R"(cd p; cp "$DRIVER" .; mkdir .git
    export PATH=.::$PATH LD_LIBRARY_PATH=/none: PYTHONPATH=: PIP_NO_INDEX=1 PIP_CONFIG_FILE=/dev/null
    for command in 'doctor . --json --save ../s.json' 'toolchain list' 'port . --arch sm_90' env \
        'build --dry-run' 'toolchain install --cmake 3.31 --dry-run' 'undo --list' 'clean --dry-run'
    do cuready $command 2>&1 || true; done)");
  EXPECT_FALSE(box.exists("ran"));
  EXPECT_THAT(out, testing::Not(HasSubstr("from the project")));
  EXPECT_THAT(box.read("s.json"), testing::Not(HasSubstr("/p/libcuda")));
}

}  // namespace
}  // namespace cuready::test
