// Many programs seed their input with time(), and then no two runs can be compared. Where this
// library is preloaded and CUREADY_PROFILE_TIME is set, the first call returns that value, and
// later ones count on from it.
#include <dlfcn.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <ctime>

namespace {

/// The driver may ask before the program does, by an interval that varies.
bool is_in_cuda_library(void* address) {
  Dl_info library{};
  return dladdr(address, &library) != 0 && library.dli_fname != nullptr &&
         (std::strstr(library.dli_fname, "/libcu") != nullptr ||
          std::strstr(library.dli_fname, "/libnv") != nullptr);
}

std::time_t seconds_since_first_call() {
  static const auto first = std::chrono::steady_clock::now();
  const auto elapsed = std::chrono::steady_clock::now() - first;
  return std::chrono::duration_cast<std::chrono::seconds>(elapsed).count();
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's name is reserved.
extern "C" __attribute__((visibility("default"))) std::time_t time(std::time_t* result) noexcept {
  static const char* const pinned = std::getenv("CUREADY_PROFILE_TIME");
  const std::time_t now =
      pinned == nullptr || is_in_cuda_library(__builtin_return_address(0))
          ? std::chrono::system_clock::to_time_t(std::chrono::system_clock::now())
          : std::strtoll(pinned, nullptr, 10) + seconds_since_first_call();
  if (result != nullptr) {
    *result = now;
  }
  return now;
}
