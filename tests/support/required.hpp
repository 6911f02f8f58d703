#pragma once

#include <optional>
#include <stdexcept>
#include <type_traits>

#include "util/result.hpp"

namespace cuready::test {

/// The value, or an exception that fails the test with the reason.
template <class T>
T required(Result<T> result) {
  if (!result) {
    throw std::runtime_error(result.error().message);
  }
  if constexpr (!std::is_void_v<T>) {
    return std::move(*result);
  }
}

template <class T>
T required(std::optional<T> value) {
  if (!value) {
    throw std::runtime_error("an expected value is absent");
  }
  return std::move(*value);
}

}  // namespace cuready::test
