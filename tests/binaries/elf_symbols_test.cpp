#include "binaries/elf_symbols.hpp"

#include <gmock/gmock.h>

#include "support/required.hpp"
#include "support/sandbox.hpp"

namespace cuready::inspect {
namespace {

TEST(DynamicSymbols, ThoseThatThisProgramNeedsAreListedWithoutTheWeakOnes) {
  const Host& host = test::local_host();
  const auto bytes = test::required(host.open_seekable(host.facts().self));
  std::vector<std::string> needed;
  EXPECT_TRUE(for_each_dynamic_symbol(*bytes, [&](std::string_view name, SymbolUse use) {
    if (use == SymbolUse::required) {
      needed.emplace_back(name);
    }
  }));
  EXPECT_THAT(needed, testing::Contains("__libc_start_main"));
  EXPECT_THAT(needed, testing::Not(testing::Contains("__gmon_start__")));
}

}  // namespace
}  // namespace cuready::inspect
