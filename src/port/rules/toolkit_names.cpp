#include "port/rules/toolkit_names.hpp"

#include <algorithm>

#include "port/code/syntax.hpp"
#include "port/code/target_macros.hpp"

namespace cuready::port::rules {
namespace {

bool defines_type_or_enumerator(Token name) {
  const Token brace = name.enclosing();
  if (brace.is("{") && name.previous().is_any({"{", ","})) {
    return brace.previous().is("enum") || brace.previous().previous().is("enum");
  }
  if (name.previous().is_any({"struct", "class", "enum"})) {
    return name.next().is_any({"{", ":"});
  }
  return name.next().is(";") && (name.previous().is("}") || statement_start(name).is("typedef"));
}

bool opens_namespace(const CodeFile& file, std::string_view space) {
  return std::ranges::any_of(file.find(space), [](Token name) {
    return name.previous().is("namespace") && name.previous().previous().is("using");
  });
}

}  // namespace

bool project_defines(const CodeIndex& code, std::string_view name) {
  const auto is_global = [](const Definition* definition) { return !is_method(definition->name); };
  return std::ranges::any_of(code.definitions(name), is_global) ||
         std::ranges::any_of(code.find(name), defines_type_or_enumerator);
}

std::vector<Token> toolkit_uses(const CodeIndex& code, std::string_view name) {
  std::vector<Token> uses = code.find(name);
  const bool supplied = !uses.empty() && project_defines(code, name);
  std::erase_if(uses, [&](Token use) {
    const bool declared = use.next().is("(") && is_declared_here(use);
    return !is_free_name(use) || is_in_guard(use) || declared || use.previous().is("define") ||
           (supplied && !use.file().is_blamed(use));
  });
  return uses;
}

std::vector<Token> qualified_uses(const CodeIndex& code, std::string_view space,
                                  std::string_view name) {
  std::vector<Token> uses;
  const bool own_name = project_defines(code, name);
  for (const CodeFile* file : code.files()) {
    const bool open = !own_name && file->mentions(name) && opens_namespace(*file, space);
    for (const Token use : file->find(name)) {
      if (qualifier_of(use).is(space) || (open && is_free_name(use) && !is_declared_here(use))) {
        uses.push_back(use);
      }
    }
  }
  return uses;
}

bool row_applies(TomlView row, const Target& target) {
  if (const auto cudnn = Version::parse(toml_string(row["cudnn"]))) {
    return likely_cudnn(target) >= cudnn;
  }
  return target.cuda >= Version::parse(toml_string(row["cuda"]));
}

std::string row_release(TomlView row) {
  return row["cudnn"] ? "cuDNN " + toml_string(row["cudnn"]) : "CUDA " + toml_string(row["cuda"]);
}

}  // namespace cuready::port::rules
