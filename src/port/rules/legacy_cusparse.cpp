#include <algorithm>

#include "port/code/edits.hpp"
#include "port/rules/rules.hpp"
#include "port/rules/toolkit_names.hpp"
#include "port/shim/supply.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {

Changes legacy_cusparse(const Context& context) {
  static const Shim shim("cuready_cusparse.h");
  if (context.target.cuda < Version{11}) {
    return {};
  }
  std::vector<Token> uses = uses_of(context.code, shim.names(context.target.cuda));
  const bool stores_half = context.code.mentions("CUSPARSE_MATRIX_TYPE_SYMMETRIC") ||
                           context.code.mentions("CUSPARSE_MATRIX_TYPE_HERMITIAN");
  const auto product = std::ranges::find_if(uses, [](Token use) {
    return contains(use.text(), "csrm") || contains(use.text(), "hybmv");
  });
  if (stores_half && product != uses.end()) {
    return {change_at(*product, Grade::manual,
                      "the successors of csrmv and csrmm know general matrices only, and this "
                      "project has symmetric ones; store both triangles, and port again")};
  }
  std::string message =
      "removed cuSPARSE calls are made through their successors; each now allocates a work buffer "
      "and waits for the device, which a timed loop will show";
  if (context.code.mentions("cusparseHybMat_t")) {
    message += "; HYB has no successor and is stored as CSR, so a benchmark of HYB measures CSR";
  }
  return supply_shim(context, shim, uses, Grade::review, message);
}

}  // namespace cuready::port::rules
