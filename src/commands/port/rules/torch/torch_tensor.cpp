#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port::rules {
namespace {

void replace_type_call(Token type, Changes& changes) {
  const Token after = type.next().skip();
  const Token opener = type.enclosing();
  if (after.is(".") && after.next().is_any({"is_cuda", "scalarType"})) {
    const std::string method = after.next().is("is_cuda") ? "is_cuda" : "scalar_type";
    changes.push_back(change_at(type, Grade::exact,
                                fmt::format("a tensor answers {}() itself", method),
                                {replace(TokenSpan(type, after.next().next()), method)}));
  } else if (after.is(",") && opener.previous().text().starts_with("AT_DISPATCH_")) {
    changes.push_back(change_at(type, Grade::exact, "dispatch now takes scalar_type()",
                                {replace(type, "scalar_type")}));
  }
}

/// `torch/torch.h` no longer brings pybind11.
void include_extension_header(const CodeFile& file, Changes& changes) {
  if (!file.mentions("PYBIND11_MODULE") ||
      std::ranges::count(file.includes(), "torch/extension.h", &Include::name) > 0) {
    return;
  }
  for (const Include& include : file.includes()) {
    if (include.name == "torch/torch.h") {
      changes.push_back(change_at(include.token, Grade::exact,
                                  "an extension now includes <torch/extension.h>",
                                  {replace(include.token, "<torch/extension.h>")}));
    }
  }
}

/// glog has macros of the same names, so they are PyTorch's only if the compiler misses them.
void rename_comparison_checks(const RuleContext& context, Changes& changes) {
  for (const std::string name :
       {"CHECK_EQ", "CHECK_NE", "CHECK_LT", "CHECK_LE", "CHECK_GT", "CHECK_GE"}) {
    if (std::ranges::count(context.diagnostics, name, &Diagnostic::name) == 0) {
      continue;
    }
    for (const Token use : toolkit_uses(context.code, name)) {
      changes.push_back(change_at(use, Grade::exact, fmt::format("{0} is now TORCH_{0}", name),
                                  {replace(use, "TORCH_" + name)}));
    }
  }
}

}  // namespace

Changes torch_tensor(const RuleContext& context) {
  Changes changes;
  if (!is_pytorch_extension(context)) {
    return changes;
  }
  for (const Token use : toolkit_uses(context.code, "AT_CHECK")) {
    changes.push_back(
        change_at(use, Grade::exact, "AT_CHECK is now TORCH_CHECK", {replace(use, "TORCH_CHECK")}));
  }
  rename_comparison_checks(context, changes);
  const auto is_plain_call = [](Token name) {
    return is_member(name) && call_opener(name).next().is(")");
  };
  for (const Token data : context.code.find("data")) {
    if (data.next().is("<") && is_plain_call(data) && context.code.definitions("data").empty()) {
      changes.push_back(change_at(data, Grade::exact, "data<T>() is now data_ptr<T>()",
                                  {replace(data, "data_ptr")}));
    }
  }
  for (const Token type : context.code.find("type")) {
    if (type.next().is("(") && is_plain_call(type)) {
      replace_type_call(type, changes);
    }
  }
  for (const CodeFile* file : context.code.files()) {
    include_extension_header(*file, changes);
  }
  return changes;
}

}  // namespace cuready::port::rules
