#include "model/diagnosis.hpp"

#include "util/lists.hpp"

namespace cuready {

std::vector<Finding> findings_of(const Diagnosis& diagnosis) {
  std::vector<Finding> findings;
  for (const Area& area : diagnosis.areas) {
    append(findings, area.findings);
  }
  return ranked(findings);
}

}  // namespace cuready
