#include "util/zip.hpp"

#include <gmock/gmock.h>

#include "binaries/samples.hpp"
#include "support/required.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;

/// Twelve megabytes in which every place can be told from every other.
const std::string& numbered_bytes() {
  static const std::string bytes = [] {
    std::string text;
    for (int number = 0; text.size() < (12U << 20U); ++number) {
      text += std::to_string(number) + std::string(200, ' ');
    }
    return text;
  }();
  return bytes;
}

TEST(Zip, ReadsStoredAndDeflatedMembersOfBothFlavours) {
  for (const ZipFlavour flavour : {ZipFlavour::classic, ZipFlavour::zip64}) {
    const StringBytes zip(
        make_zip({{"dir/", ""}, {"dir/a", "stored", false}, {"b", "deflated"}}, flavour));
    const auto members = required(list_zip(zip));
    ASSERT_EQ(members.size(), 2U);
    EXPECT_EQ(members[0].name, "dir/a");
    EXPECT_EQ(required(required(open_zip_member(zip, members[0]))->read_at(0, 6)), "stored");
    EXPECT_EQ(required(required(open_zip_member(zip, members[1]))->read_at(2, 6)), "flated");
  }
}

TEST(Zip, ReadsAnywhereInAMemberLargerThanItsCache) {
  const std::string& bytes = numbered_bytes();
  const StringBytes zip(make_zip({{"big", bytes}}));
  const auto member = required(open_zip_member(zip, required(list_zip(zip)).front()));
  const std::size_t last = bytes.size() - 1000;
  for (const std::size_t offset :
       {last, std::size_t{0}, std::size_t{(1U << 20U) - 500}, last / 2}) {
    EXPECT_EQ(required(member->read_at(offset, 1000)), bytes.substr(offset, 1000)) << offset;
  }
}

TEST(Zip, StopsAReaderThatWouldUnpackForEver) {
  const StringBytes zip(make_zip({{"big", numbered_bytes()}}));
  const auto member = required(open_zip_member(zip, required(list_zip(zip)).front()));
  Result<std::string> read;
  for (std::size_t step = 0; read && step < 1000; ++step) {
    read = member->read_at((step << 19U) % member->size(), 1);
  }
  ASSERT_FALSE(read);
  EXPECT_THAT(read.error().message, HasSubstr("back and forth"));
}

TEST(Zip, NoticesAWrongChecksumOrSize) {
  const StringBytes zip(make_zip({{"a", "some text"}}));
  ZipMember member = required(list_zip(zip)).front();
  ++member.crc;
  EXPECT_THAT(required(open_zip_member(zip, member))->read_at(0, 9).error().message,
              HasSubstr("checksum"));
  member.size = std::uint64_t{1} << 40U;
  EXPECT_THAT(required(open_zip_member(zip, member))->read_at(1U << 30U, 9).error().message,
              HasSubstr("damaged"));
}

TEST(Zip, RefusesMembersThatShareTheirBytes) {
  const std::string one = make_zip({{"a", std::string(1000, 'x'), false}});
  const std::size_t start = one.find("PK\x01\x02");
  const std::size_t end = one.find("PK\x05\x06");
  std::string twice = one;
  twice.replace(end + 12, 4, little_endian(2 * (end - start), 4));
  twice.insert(start, one.substr(start, end - start));
  EXPECT_THAT(list_zip(StringBytes(twice)).error().message, HasSubstr("overlap"));
}

TEST(Zip, NamesWhatItCannotUnpack) {
  const StringBytes zip(make_zip({{"a", "text"}}));
  ZipMember member = required(list_zip(zip)).front();
  member.method = 14;
  EXPECT_THAT(open_zip_member(zip, member).error().message, HasSubstr("method 14"));
  member.encrypted = true;
  EXPECT_THAT(open_zip_member(zip, member).error().message, HasSubstr("encrypted"));
}

TEST(Zip, ABombIsRefusedBeforeItIsUnpacked) {
  std::string zip = make_zip({{"a.so", binary_fixture("cuda13_zstd.so") + numbered_bytes()}});
  constexpr std::size_t size_field = 24;
  zip.replace(zip.rfind("PK\x01\x02") + size_field, 4, little_endian(3U << 30U, 4));
  EXPECT_THAT(read_bytes(zip).error().message,
              HasSubstr("a.so: it takes the binaries past 1.0 GiB"));
}

TEST(Zip, AnArchiveInsideAnotherIsNotOpened) {
  const std::string inner = make_zip({{"a.so", binary_fixture("cuda13_zstd.so")}});
  EXPECT_EQ(required(read_bytes(inner)).binaries.size(), 1U);
  EXPECT_THAT(required(read_bytes(make_zip({{"inner.whl", inner}}))).binaries, testing::IsEmpty());
}

}  // namespace
}  // namespace cuready::test
