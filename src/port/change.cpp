#include "port/change.hpp"

namespace cuready::port {

std::string_view grade_name(Grade grade) {
  switch (grade) {
    case Grade::exact:
      return "exact";
    case Grade::review:
      return "review";
    case Grade::manual:
      return "manual";
    case Grade::hazard:
      break;
  }
  return "hazard";
}

}  // namespace cuready::port
