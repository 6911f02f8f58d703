// The kernels for keys of one size, which ODDEVEN_BITS names.

#include <cstddef>
#include <cstdint>

#include "oddeven/oddeven.cuh"
#include "request.hpp"

namespace oddeven_python {

template <class Bits>
std::size_t KeysOf<Bits>::workspace_bytes(std::size_t count, std::size_t length) {
  return oddeven::sort_rows_workspace_bytes<Bits, std::int64_t>(count / length, length);
}

template <class Bits>
cudaError_t KeysOf<Bits>::sort(const Request& request) {
  using oddeven::detail::NumericOrder;
  const NumericOrder order{request.is_signed != 0, static_cast<int>(request.fraction_bits),
                           request.descending != 0};
  oddeven::detail::Dispatch<oddeven::Pairs<Bits, std::int64_t>, NumericOrder, true> call(
      {static_cast<const Bits*>(request.keys), {}},
      {static_cast<Bits*>(request.sorted), request.indices},
      {request.workspace, request.workspace_bytes}, request.stream, order);
  return request.offsets == nullptr
             ? call.sort_rows(request.count / request.length, request.length)
             : call.sort_segments(request.count, request.offsets, request.segments);
}

template struct KeysOf<ODDEVEN_BITS>;

}  // namespace oddeven_python
