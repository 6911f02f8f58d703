// From cuDNN 8 on, a convolution of floats rounds its operands to TF32 unless it is told not to.

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/shim/supply.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/syntax/target_macros.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {

Changes cudnn_precision(const RuleContext& context) {
  static const Shim shim("cuready_cudnn_precision.h");
  constexpr std::string_view maker = "cuready_create_convolution";
  const CodeIndex& code = context.code;
  Changes changes;
  // A project that names the new math type has made its own choice.
  if (likely_cudnn(context.target) < Version{8} || code.mentions("CUDNN_FMA_MATH")) {
    return changes;
  }
  const std::string message =
      "cuDNN would now round floats to TF32, which leaves errors near 1e-3; it is told to keep "
      "their precision, assuming that this matters more than speed";
  for (const Token call : toolkit_uses(code, "cudnnCreateConvolutionDescriptor")) {
    if (call.next().is("(")) {
      changes.push_back(
          change_at(call, Grade::review, message, {replace(call, std::string(maker))}));
    }
  }
  for (const Token use : toolkit_uses(code, "CUDNN_DEFAULT_MATH")) {
    if (!use.previous().is("case")) {
      changes.push_back(
          change_at(use, Grade::review, message, {replace(use, "CUREADY_FLOAT_MATH")}));
    }
  }
  append(changes, supply_shim(context, shim, uses_of(code, {maker, "CUREADY_FLOAT_MATH"}),
                              Grade::exact, "includes " + shim.file_name()));
  return changes;
}

}  // namespace cuready::port::rules
