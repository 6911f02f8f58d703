#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "binaries/contents.hpp"
#include "util/result.hpp"

namespace cuready::test {

/// The bytes of a file in fixtures/.
std::string binary_fixture(std::string_view name);
Result<inspect::Contents> read_bytes(std::string bytes);
/// The one binary in a fixture.
inspect::Binary read_fixture(std::string_view name);

std::string little_endian(std::uint64_t value, std::size_t width);

struct ZipInput {
  std::string name;
  std::string bytes;
  bool deflated = true;
};

enum class ZipFlavour : std::uint8_t { classic, zip64 };

std::string make_zip(const std::vector<ZipInput>& members,
                     ZipFlavour flavour = ZipFlavour::classic);

}  // namespace cuready::test
