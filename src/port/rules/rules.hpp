#pragma once

#include "port/rule.hpp"

/// The rules for C, C++ and CUDA files. Each has its own file, and a row in docs/port-rules.md.
namespace cuready::port::rules {

Changes renamed_api(const Context& context);

}  // namespace cuready::port::rules
