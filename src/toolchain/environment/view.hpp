#pragma once

#include <string>
#include <string_view>

#include "host/host.hpp"
#include "model/toolchain.hpp"
#include "toolchain/environment/layout.hpp"

// A view is a small directory that looks like an NVIDIA installation of exactly one toolchain:
// include and lib64 lead to the toolkit, and bin holds an nvcc and a g++ that supply the chosen
// compiler, architectures and library path. It is named after what it holds, and never changes.
namespace cuready {

struct ToolchainView {
  std::string root;
  /// Bare names in its bin. `cc` is "" if there is no C compiler.
  std::string cc;
  std::string cxx;
  /// How to name the C++ compiler to nvcc.
  std::string host_compiler;
};

/// Writes it unless it exists.
Result<ToolchainView> ensure_view(Host& host, const Toolchain& toolchain,
                                  const ToolchainLayout& layout);

/// Removes each view whose toolkit or compiler is gone.
void remove_orphaned_views(Host& host);

bool is_in_view(const HostFacts& facts, std::string_view path);
/// The program that a view's nvcc or C++ compiler runs. Any other is returned as it is.
std::string program_behind(const HostReader& host, const std::string& program);

}  // namespace cuready
