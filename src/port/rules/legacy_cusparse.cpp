#include <algorithm>

#include "port/code/edits.hpp"
#include "port/rules/pasted_names.hpp"
#include "port/rules/rules.hpp"
#include "port/rules/toolkit_names.hpp"
#include "port/shim/supply.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {

namespace {

/// Where a matrix is said to hold one triangle only. A `case` or a comparison says no such thing.
Token symmetric_matrix(const CodeIndex& code) {
  for (const Token use :
       uses_of(code, {"CUSPARSE_MATRIX_TYPE_SYMMETRIC", "CUSPARSE_MATRIX_TYPE_HERMITIAN"})) {
    if (!use.previous().is_any({"case", "==", "!="})) {
      return use;
    }
  }
  return {};
}

}  // namespace

Changes legacy_cusparse(const Context& context) {
  static const Shim shim("cuready_cusparse.h");
  if (context.target.cuda < Version{11}) {
    return {};
  }
  const ShimUses uses = shim_uses(context, shim);
  const bool multiplies = std::ranges::any_of(uses.names, [](std::string_view name) {
    return contains(name, "csrm") || contains(name, "hybmv");
  });
  if (const Token symmetric = multiplies ? symmetric_matrix(context.code) : Token()) {
    return {change_at(symmetric, Grade::manual,
                      "the successors of csrmv and csrmm know general matrices only, and this "
                      "project has symmetric ones; store both triangles, and port again")};
  }
  std::string message =
      "removed cuSPARSE calls are made through their successors; each now allocates a work buffer "
      "and waits for the device, which a timed loop will show";
  if (context.code.mentions("cusparseHybMat_t")) {
    message += "; HYB has no successor and is stored as CSR, so a benchmark of HYB measures CSR";
  }
  return supply_shim(context, shim, uses.tokens, Grade::review, message, uses.names);
}

}  // namespace cuready::port::rules
