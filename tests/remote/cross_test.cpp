// Choosing a cross toolchain, and copying a board's files. tests/rigs/cross_test.sh really builds.

#include <gmock/gmock.h>

#include "probe/cross_tools.hpp"
#include "probe/machine.hpp"
#include "remote/cross/sysroot.hpp"
#include "support/board.hpp"
#include "support/memory_console.hpp"
#include "support/required.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class CrossChoice : public testing::Test {
 protected:
  [[nodiscard]] auto choose() const {
    return choose_cross_toolchain(probe_cross_tools(desk),
                                  {.name = "nano", .inventory = probe_machine(board)}, {});
  }
  [[nodiscard]] Finding refusal() const {
    const auto choice = choose();
    return choice ? Finding{.id = "none"} : choice.error().at(0);
  }

  MemoryHost desk;
  MemoryHost board;
};

TEST_F(CrossChoice, ANewerToolkitIsRefusedWithTheBoardsLimit) {
  install_board(board, nano_2gb());
  install_toolkit(desk, {"/usr/local/cuda-12.0", "12.0.76", 12, "sm_53"});
  EXPECT_EQ(refusal().summary,
            "CUDA 12.0 here is newer than nano can run, which is CUDA 10.2 at most");
  EXPECT_EQ(refusal().fixes.at(0).command, "cuready toolchain install --cuda 10.2");
}

TEST_F(CrossChoice, AnOlderToolkitDoesNotFitTheBoardsHeaders) {
  install_board(board, orin_nano());
  install_toolkit(desk, {"/usr/local/cuda-12.0", "12.0.76", 12, "sm_87"});
  EXPECT_EQ(refusal().id, "cross-toolkit-missing");
}

TEST_F(CrossChoice, TheCompilerMustSuitTheBoardsCudaAndItsCxxLibrary) {
  install_board(board, nano_2gb());
  install_toolkit(desk, {"/usr/local/cuda-13.0", "13.0.88", 15, "sm_75"});
  install_toolkit(desk, {"/usr/local/cuda-10.2", "10.2.300", 8});
  install_gcc(desk, "/usr/bin/g++", 7);
  install_gcc(desk, "/usr/bin/aarch64-linux-gnu-g++-12", 12);
  install_gcc(desk, "/usr/bin/aarch64-linux-gnu-g++-5", 5);
  EXPECT_EQ(refusal().id, "cross-compiler-missing");
  EXPECT_THAT(words_of(refusal()), HasSubstr("apt install g++-7-aarch64-linux-gnu"));

  install_gcc(desk, "/usr/bin/aarch64-linux-gnu-g++-8", 8);
  EXPECT_EQ(describe(choose().value().local), "CUDA 10.2.300, g++ 8.4.0, sm_53");
  install_gcc(desk, "/usr/bin/aarch64-linux-gnu-g++-7", 7);
  EXPECT_EQ(choose().value().local.compiler.path, "/usr/bin/aarch64-linux-gnu-g++-7");
}

TEST_F(CrossChoice, APcIsNoBoard) {
  EXPECT_EQ(refusal().summary, "nano is x86_64, and a cross build is for an aarch64 board");
}

/// Each machine's tar is a stand-in whose archive is a list of names.
class Sysroot : public testing::Test {
 protected:
  Sysroot() {
    for (const char* file :
         {"/usr/include/stdio.h", "/usr/lib/aarch64-linux-gnu/libm.so.6",
          "/usr/lib/gcc/aarch64-linux-gnu/7/libgcc.a", "/usr/lib/ld-linux-aarch64.so.1",
          "/cuda/include/cuda.h", "/cuda/lib/libcudart.so", "/opt/cudnn_v8.h"}) {
      board.add_file(file, file);
    }
    required(board.make_link("/lib", "usr/lib"));
    required(board.make_link("/etc/alternatives/cudnn", "/opt/cudnn_v8.h"));
    required(board.make_link("/usr/include/cudnn.h", "/etc/alternatives/cudnn"));
    required(
        board.make_link("/usr/lib/aarch64-linux-gnu/libm.so", "/lib/aarch64-linux-gnu/libm.so.6"));
    board.add_program("/usr/bin/tar", [this](const Command& tar) {
      const std::vector<std::string> names(tar.words.begin() + 3, tar.words.end());
      return Outcome{.status = tar_status, .out = join(names, "\n")};
    });
    desk.add_program("/usr/bin/tar", [this](const Command& tar) {
      const std::string archive = required(desk.contents(tar.directory + "/" + tar.words.back()));
      for (const std::string_view name : split_lines(archive)) {
        const std::string& file = copied.emplace_back(name.substr(1));
        desk.add_file(tar.directory + file, required(board.contents(file)));
      }
      return Outcome{};
    });
  }

  Result<void> update() {
    copied.clear();
    return cross::find_board_places(
               board, {.include_directory = "/cuda/include", .library_directory = "/cuda/lib"}, 7)
        .and_then([&](const cross::BoardPlaces& places) {
          return cross::update_sysroot(desk, board, console, places, "/copy");
        });
  }

  MemoryHost desk;
  MemoryHost board;
  MemoryConsole console;
  std::vector<std::string> copied;
  int tar_status = 0;
};

TEST_F(Sysroot, LinksLeadWithinTheCopy) {
  required(update());
  EXPECT_EQ(desk.contents("/copy/usr/include/cudnn.h"), "/opt/cudnn_v8.h");
  EXPECT_EQ(desk.contents("/copy/lib/aarch64-linux-gnu/libm.so"),
            "/usr/lib/aarch64-linux-gnu/libm.so.6");
  EXPECT_EQ(desk.contents("/copy/lib/ld-linux-aarch64.so.1"), "/usr/lib/ld-linux-aarch64.so.1");
  EXPECT_FALSE(desk.contents("/copy/usr/lib/gcc/aarch64-linux-gnu/7/libgcc.a"));
}

TEST_F(Sysroot, OnlyWhatAPackageChangedIsCopiedAgain) {
  required(update());
  const int rounds = board.rounds();
  required(update());
  EXPECT_THAT(copied, IsEmpty());
  EXPECT_EQ(board.rounds(), rounds + 1);

  board.add_file("/var/lib/dpkg/status");
  board.add_file("/usr/include/stdio.h", "newer");
  required(board.remove("/usr/include/cudnn.h"));
  required(update());
  EXPECT_THAT(copied, ElementsAre("/usr/include/stdio.h"));
  EXPECT_FALSE(desk.contents("/copy/opt/cudnn_v8.h"));
}

TEST_F(Sysroot, AFailedCopyIsNotTakenForAWholeOne) {
  tar_status = 2;
  EXPECT_FALSE(update());
  tar_status = 0;
  required(update());
  EXPECT_TRUE(desk.contents("/copy/cuda/include/cuda.h"));
}

TEST_F(Sysroot, ABoardWithoutDevelopmentFilesIsToldWhich) {
  required(board.remove_tree("/usr/lib/gcc"));
  EXPECT_EQ(update().error().message, "/usr/lib/gcc/aarch64-linux-gnu/7");
}

TEST(SysrootRecord, VersionOneStillOpens) {
  constexpr std::string_view stored = "cuready sysroot 1\nstate 01ab\n02cd /usr/include/a b.h\n";
  const cross::SysrootRecord record{.state = "01ab", .files = {{"/usr/include/a b.h", "02cd"}}};
  EXPECT_EQ(cross::parse_sysroot_record(stored), record);
  EXPECT_EQ(cross::format_sysroot_record(record), stored);
  EXPECT_FALSE(cross::parse_sysroot_record("cuready sysroot 1\nstate \n02cd /../outside\n"));
}

}  // namespace
}  // namespace cuready::test
