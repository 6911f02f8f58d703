#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cuready {

/// A kernel's symbol as it was declared: "void ns::k<3>(int*)". Other text is returned unchanged.
std::string kernel_signature(const std::string& symbol);

/// Without return type and parameters: "ns::k<3>". If that is too long for a table, the template
/// arguments and then the namespaces give way to "...".
std::string short_kernel_name(std::string_view signature);

/// The short name, made to differ from those of `others`: an argument that none of them has stands
/// for the rest, as in "elementwise_kernel<...MulFunctor...>".
std::string distinct_kernel_name(std::string_view signature, std::span<const std::string> others);

}  // namespace cuready
