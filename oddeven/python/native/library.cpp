// Hands each call to the kernels for its size of key.

#include <cstddef>
#include <cstdint>

#include "request.hpp"

namespace oddeven_python {
namespace {

template <class Call>
auto with_keys_of(std::size_t key_bytes, Call call) {
  switch (key_bytes) {
    case 1:
      return call(KeysOf<std::uint8_t>{});
    case 2:
      return call(KeysOf<std::uint16_t>{});
    case 4:
      return call(KeysOf<std::uint32_t>{});
    default:
      return call(KeysOf<std::uint64_t>{});
  }
}

}  // namespace
}  // namespace oddeven_python

std::size_t oddeven_workspace_bytes(std::size_t key_bytes, std::size_t count, std::size_t length) {
  return oddeven_python::with_keys_of(
      key_bytes, [=](auto keys) { return decltype(keys)::workspace_bytes(count, length); });
}

const char* oddeven_sort(const oddeven_python::Request* request) {
  const cudaError_t status = oddeven_python::with_keys_of(
      request->key_bytes, [=](auto keys) { return decltype(keys)::sort(*request); });
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}
