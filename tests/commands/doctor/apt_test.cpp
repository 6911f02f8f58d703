#include <gmock/gmock.h>

#include "commands/doctor/doctor.hpp"
#include "support/machine.hpp"
#include "support/required.hpp"

namespace cuready::test {
namespace {

constexpr const char* cuda_repository =
    "https://mirror.nvidia.example/compute/cuda/repos/ubuntu2004/x86_64";
constexpr const char* cuda_list = "/etc/apt/sources.list.d/cuda.list";
/// The part of a signature that names its key.
constexpr const char* old_keyring = "\x0A\x09\x10\xF6\x0F\x4B\x3D\x7F\xA2\xAF\x80";
constexpr const char* new_keyring =
    "-----BEGIN PGP PUBLIC KEY BLOCK-----\r\nVersion: GnuPG "
    "v2\r\n\r\nmQINBAoJEKS0\r\naZY7+GPMAQ==\r\n=AAAA\r\n";

bool blames_the_key(const MemoryHost& host) {
  const auto problems = problems_in(findings_of(required(examine(host, {}))));
  return std::ranges::count(problems, "cuda-repo-key-rotated") == 1;
}

TEST(DoctorAptKeys, TheOldKeyAloneIsBlamedWhileTheRepositoryIsInUse) {
  MemoryHost host;
  host.add_file("/etc/apt/trusted.gpg", old_keyring);
  host.add_file(cuda_list, std::string("# deb ") + cuda_repository + " /\n");
  EXPECT_FALSE(blames_the_key(host));
  host.add_file(cuda_list, std::string("deb ") + cuda_repository + " /\n");
  EXPECT_TRUE(blames_the_key(host));
  host.add_file("/etc/apt/trusted.gpg.d/cuda.asc", new_keyring);
  EXPECT_FALSE(blames_the_key(host));
}

TEST(DoctorAptKeys, ASourceThatNamesItsKeyringGoesByThatAlone) {
  for (const std::string& source :
       {std::string("deb [arch=amd64 signed-by=/keys/cuda.gpg] ") + cuda_repository + " /\n",
        std::string("Types: deb\nURIs: ") + cuda_repository + "\nSigned-By: /keys/cuda.gpg\n"}) {
    MemoryHost host;
    host.add_file(source.starts_with("deb") ? cuda_list : "/etc/apt/sources.list.d/a.sources",
                  source);
    host.add_file("/etc/apt/trusted.gpg.d/cuda.asc", new_keyring);
    host.add_file("/keys/cuda.gpg", old_keyring);
    EXPECT_TRUE(blames_the_key(host));
    host.add_file("/etc/apt/trusted.gpg.d/cuda.asc", old_keyring);
    host.add_file("/keys/cuda.gpg", new_keyring);
    EXPECT_FALSE(blames_the_key(host));
  }
}

}  // namespace
}  // namespace cuready::test
