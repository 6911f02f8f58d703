#include "commands/check/proof.hpp"

#include <gtest/gtest.h>

#include "compat/jetson.hpp"
#include "probe/machine.hpp"
#include "support/board.hpp"

namespace cuready::test {
namespace {

TEST(Proof, AJetsonOfTwoGigabytesCompilesOneSourceAtATime) {
  MemoryHost host;
  install_board(host, nano_2gb());
  Inventory inventory = probe_machine(host);
  EXPECT_TRUE(suited_to(proof_payload(), inventory).one_at_a_time);
  inventory.driver.devices[0].memory_bytes = orin_nano().memory_bytes;
  EXPECT_FALSE(suited_to(proof_payload(), inventory).one_at_a_time);
  EXPECT_EQ(compile_jobs(inventory, 12), 7);
  inventory.system.jetson.reset();
  EXPECT_EQ(compile_jobs(inventory, 12), 12);
}

}  // namespace
}  // namespace cuready::test
