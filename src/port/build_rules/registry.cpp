#include "port/rule.hpp"

namespace cuready::port {

std::span<const Rule> build_rules() {
  return {};
}

}  // namespace cuready::port
