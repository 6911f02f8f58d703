#include <gtest/gtest.h>

#include <array>
#include <random>

#include "binaries/judgement.hpp"
#include "binaries/read.hpp"
#include "binaries/samples.hpp"
#include "support/sandbox.hpp"
#include "util/text.hpp"

// Damaged files must give an answer or an error, in bounded work. Set CUREADY_MUTATIONS for a
// longer run, best under the sanitizers.
namespace cuready::test {
namespace {

/// Counts the bytes that are asked of it.
class MeteredBytes final : public SeekableBytes {
 public:
  explicit MeteredBytes(std::string bytes) : bytes_(std::move(bytes)) {}
  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  [[nodiscard]] Result<std::string> read_range(std::uint64_t offset,
                                               std::size_t count) const override {
    bytes_read_ += count;
    return bytes_.substr(offset, count);
  }

  std::string bytes_;
  mutable std::uint64_t bytes_read_ = 0;
};

/// Headers and tables are at the ends of a file, so that is where most changes go.
std::string mutated(std::string bytes, std::mt19937_64& random) {
  constexpr std::array<std::uint64_t, 8> edge_values = {
      0, 1, 0x7F, 0xFFFF, 0x7FFFFFFF, 0xFFFFFFF0, 0x8000000000000000, ~std::uint64_t{0}};
  for (std::uint64_t changes = 1 + (random() % 6); changes > 0; --changes) {
    const std::size_t reach = std::min<std::size_t>(bytes.size(), 64U << (random() % 10));
    const std::size_t distance = random() % reach;
    const std::size_t place = random() % 2 == 0 ? distance : bytes.size() - 1 - distance;
    const std::size_t width = std::size_t{1} << (random() % 4);
    const std::uint64_t value =
        random() % 2 == 0 ? edge_values.at(random() % edge_values.size()) : random() % bytes.size();
    bytes.replace(place - (place % width), width, little_endian(value, width));
  }
  return bytes;
}

class Mutation : public testing::TestWithParam<const char*> {};

TEST_P(Mutation, GivesAnAnswerOrAnErrorInBoundedWork) {
  const int rounds =
      parse_integer(variable(local_host().facts().environment, "CUREADY_MUTATIONS")).value_or(400);
  const std::string original = binary_fixture(GetParam());
  const inspect::MachineFacts target{.gpus = {{.name = "sm_90", .arch = {90}}},
                                     .driver = {.cuda = Version{12, 2}}};
  std::mt19937_64 random(original.size());
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    const MeteredBytes bytes(mutated(original, random));
    const auto contents = inspect::read_contents(bytes);
    ASSERT_LT(bytes.bytes_read(), 1000 * bytes.size()) << "round " << round;
    if (!contents) {
      ++refused;
      ASSERT_EQ(contents.error().kind, ErrorKind::unrecognised) << "round " << round;
    } else if (round % 8 == 0) {
      const auto inspection = inspect::judge("file", *contents, target, {});
      ASSERT_EQ(inspection.verdict == Verdict::fails, has_error(inspection.findings));
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, rounds);
}

TEST_P(Mutation, RefusesTheFileCutShort) {
  const std::string original = binary_fixture(GetParam());
  // Cuts that lose nothing of ours: PTX past its header, and the symbols of an object or a cubin.
  if (contains(GetParam(), ".ptx") || contains(GetParam(), "windows")) {
    EXPECT_FALSE(read_bytes(original.substr(0, original.size() / 3)));
    return;
  }
  for (std::size_t size = 9; size + 512 < original.size(); size += 97) {
    EXPECT_FALSE(read_bytes(original.substr(0, size))) << size;
  }
}

INSTANTIATE_TEST_SUITE_P(Fixtures, Mutation,
                         testing::Values("cuda12.fatbin", "cuda12_lz4.fatbin", "cuda13.fatbin",
                                         "cuda12_90a.cubin", "cuda13_100f.cubin", "cuda12.ptx",
                                         "cuda13.o", "cuda13_zstd.so", "static.a", "windows.dll",
                                         "windows.obj", "windows_big.obj", "package.whl"));

}  // namespace
}  // namespace cuready::test
