// The sort as a handler of XLA's foreign function interface, through which JAX calls it.

#include <cstddef>
#include <cstdint>
#include <string>

#include "request.hpp"
#include "xla/ffi/api/ffi.h"

namespace oddeven_python {
namespace {

namespace ffi = xla::ffi;
using Output = ffi::Result<ffi::AnyBuffer>;

/// Sorts along the last axis. `offsets` is empty for whole rows. It and `indices` hold 64-bit
/// integers, whichever type JAX gives them.
ffi::Error sort(cudaStream_t stream, ffi::ScratchAllocator scratch, ffi::AnyBuffer keys,
                ffi::AnyBuffer offsets, Output sorted, Output indices, bool is_signed,
                std::int64_t fraction_bits, bool descending) {
  Request request{};
  request.count = keys.element_count();
  if (request.count == 0) {
    return ffi::Error::Success();
  }
  request.key_bytes = keys.size_bytes() / request.count;
  request.is_signed = is_signed ? 1 : 0;
  request.fraction_bits = static_cast<std::size_t>(fraction_bits);
  request.descending = descending ? 1 : 0;
  request.length = static_cast<std::size_t>(keys.dimensions().back());
  request.keys = keys.untyped_data();
  request.sorted = sorted->untyped_data();
  request.indices = static_cast<std::int64_t*>(indices->untyped_data());
  request.stream = stream;
  if (offsets.size_bytes() != 0) {
    request.offsets = static_cast<const std::int64_t*>(offsets.untyped_data());
    request.segments = offsets.size_bytes() / sizeof(std::int64_t) - 1;
  }
  request.workspace_bytes =
      oddeven_workspace_bytes(request.key_bytes, request.count, request.length);
  if (request.workspace_bytes != 0) {
    request.workspace = scratch.Allocate(request.workspace_bytes).value_or(nullptr);
    if (request.workspace == nullptr) {
      return {ffi::ErrorCode::kResourceExhausted, "oddeven: no room for a workspace of " +
                                                      std::to_string(request.workspace_bytes) +
                                                      " bytes"};
    }
  }
  const char* const error = oddeven_sort(&request);
  return error == nullptr ? ffi::Error::Success()
                          : ffi::Error::Internal(std::string("oddeven: ") + error);
}

}  // namespace

ODDEVEN_EXPORT XLA_FFI_Error* oddeven_xla_sort(XLA_FFI_CallFrame* call_frame);

XLA_FFI_DEFINE_HANDLER_SYMBOL(oddeven_xla_sort, sort,
                              ffi::Ffi::Bind()
                                  .Ctx<ffi::PlatformStream<cudaStream_t>>()
                                  .Ctx<ffi::ScratchAllocator>()
                                  .Arg<ffi::AnyBuffer>()
                                  .Arg<ffi::AnyBuffer>()
                                  .Ret<ffi::AnyBuffer>()
                                  .Ret<ffi::AnyBuffer>()
                                  .Attr<bool>("is_signed")
                                  .Attr<std::int64_t>("fraction_bits")
                                  .Attr<bool>("descending"));

}  // namespace oddeven_python
