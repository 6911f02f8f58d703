#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"

namespace cuready::port::rules {

Changes both_cublas(const RuleContext& context) {
  Changes changes;
  if (context.target.cuda < Version{12}) {
    return changes;
  }
  const bool reported = has_kind(context.diagnostics, kinds::both_cublas_headers);
  const bool uses_old_interface = std::ranges::any_of(
      std::initializer_list<std::string_view>{"cublasInit", "cublasAlloc", "cublasGetError",
                                              "cublasShutdown", "cublasStatus"},
      [&](std::string_view name) { return context.code.mentions(name); });
  for (const CodeFile* file : context.code.files()) {
    const auto old = std::ranges::find(file->includes(), "cublas.h", &Include::name);
    const bool beside_new = std::ranges::count(file->includes(), "cublas_v2.h", &Include::name) > 0;
    if (old == file->includes().end() || !(beside_new || reported)) {
      continue;
    }
    changes.push_back(
        uses_old_interface
            ? change_at(
                  old->token, Grade::manual,
                  "since CUDA 12 a file cannot include both cublas.h and cublas_v2.h, and this "
                  "project uses both interfaces; keep them in separate files")
            : change_at(old->token, Grade::exact,
                        "since CUDA 12 a file cannot include both cublas.h and cublas_v2.h",
                        {replace(old->token, "<cublas_v2.h>")}));
  }
  return changes;
}

}  // namespace cuready::port::rules
