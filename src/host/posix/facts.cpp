#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "host/local.hpp"
#include "host/native/system.hpp"

namespace cuready::native {
namespace {

std::string real_path_of(const std::string& path) {
  const auto file = stat_file(path);
  return file ? file->real_path : "";
}

}  // namespace

HostFacts local_facts() {
  utsname system{};
  ::uname(&system);
  const passwd* const account = ::getpwuid(::geteuid());
  HostFacts facts{
      .cpu = static_cast<const char*>(system.machine),
      .kernel = static_cast<const char*>(system.release),
      .cores = std::max(1, static_cast<int>(std::thread::hardware_concurrency())),
      .user = account != nullptr ? account->pw_name : "",
      .host_name = static_cast<const char*>(system.nodename),
      .working_directory = real_path_of("."),
      .self = real_path_of("/proc/self/exe"),
  };
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    if (const auto equals = assignment.find('='); equals != std::string_view::npos) {
      facts.environment.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
    }
  }
  return facts;
}

ReadRegistry::Answer read_registry(const ReadRegistry& question) {
  return absent_key(question);
}

}  // namespace cuready::native

std::vector<std::string> cuready::local_arguments(std::span<char* const> argv) {
  return {argv.begin() + (argv.empty() ? 0 : 1), argv.end()};
}
