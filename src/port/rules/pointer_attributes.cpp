#include <fmt/format.h>

#include <map>

#include "port/code/code_index.hpp"
#include "port/code/edits.hpp"
#include "port/code/syntax.hpp"
#include "port/code/typed_member.hpp"
#include "port/rules/rules.hpp"
#include "port/rules/toolkit_names.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {

Changes pointer_attributes(const Context& context) {
  if (context.target.cuda < Version{11}) {
    return {};
  }
  const TypedMembers members(context.code, "cudaPointerAttributes");
  std::vector<Token> uses = members.accesses("memoryType");
  append(uses, members.accesses("isManaged"));
  std::erase_if(uses, [&](Token use) { return !members.is_declared_object(use.previous()); });

  std::map<std::string_view, Change> by_file;
  for (const Token use : uses) {
    const auto [entry, first] = by_file.try_emplace(
        use.file().path(),
        change_at(use, Grade::review,
                  "CUDA 11 replaced memoryType and isManaged by type, and the query now accepts "
                  "ordinary host memory; the old answers are kept, assuming that managed memory "
                  "counts as device memory and that no code here reads the error left pending"));
    std::vector<Edit>& edits = entry->second.edits;
    const std::string type = Span(operand_ending_at(use).first(), use).one_line() + "type";
    if (is_written(use)) {
      edits.push_back(replace(use, "type"));
    } else if (use.is("isManaged")) {
      edits.push_back(
          replace(operand_ending_at(use), fmt::format("({} == cudaMemoryTypeManaged)", type)));
    } else {
      edits.push_back(
          replace(operand_ending_at(use), fmt::format("cuready_memory_type({})", type)));
    }
    for (const Token query : use.file().find("cudaPointerGetAttributes")) {
      if (first && is_free_name(query) && !is_declared_here(query)) {
        edits.push_back(insert_before(query, "cuready_"));
      }
    }
  }
  Changes changes =
      supply_runtime_shim(context, {"cuready_memory_type", "cuready_cudaPointerGetAttributes"});
  for (auto& [path, change] : by_file) {
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace cuready::port::rules
