// CUDA_SELECT_NVCC_ARCH_FLAGS and its copies fall back on dropped architectures, and take no
// name from 10.0 on.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/build_rules/architectures/coverage.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "project/archs/variables.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

bool has_own_selector(const SourceTree& tree) {
  return std::ranges::any_of(tree.files(), [](const auto& entry) {
    const std::string text =
        entry.second.kind == SourceKind::cmake ? to_lower(entry.second.bytes) : "";
    return contains(text, "select_nvcc_arch_flags(out_") ||
           contains(text, "select_nvcc_arch_flags out_");
  });
}

/// CMake's own selector knows the toolkits before CUDA 12, and a copy those before CUDA 9.
bool selects_badly(const BuildStatement& call, const RuleContext& context) {
  bool is_literal = call.words.size() > 1;
  for (const Word& word : std::span(call.words).subspan(1)) {
    for (const std::string& value : context.build.expand(*call.file, word.text)) {
      const auto arch = Arch::parse(value.substr(0, value.find_first_of("+(")));
      if (arch && is_refused(*arch, call, context)) {
        return true;
      }
      is_literal = is_literal && arch && arch->major_part() < 10;
    }
  }
  const Version first_unknown = has_own_selector(context.tree) ? Version{9} : Version{12};
  return !is_literal && context.target.cuda >= first_unknown;
}

}  // namespace

Changes arch_selector(const RuleContext& context) {
  std::vector<Arch> archs = context.target.archs;
  std::ranges::sort(archs);
  Changes changes;
  for (const BuildStatement* call : context.build.active()) {
    if (!calls_arch_selector(*call) || !selects_badly(*call, context)) {
      continue;
    }
    const std::string flags =
        fmt::format("set({} -gencode {})", call->words.front().text, gencode_value(archs));
    changes.push_back(change_at(
        *call->file, call->text, Grade::review,
        fmt::format("this selector can choose architectures that CUDA {} refuses; replaced by the "
                    "flags for {}, so its own options no longer count",
                    context.target.cuda.release().text(), join_archs(archs)),
        {replace(*call->file, call->text, flags)}));
  }
  return changes;
}

}  // namespace cuready::port::build
