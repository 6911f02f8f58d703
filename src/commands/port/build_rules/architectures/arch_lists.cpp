// Architectures that are kept apart from nvcc's options: ARCH = 35, SMS = 30 35 50,
// CMAKE_CUDA_ARCHITECTURES, TORCH_CUDA_ARCH_LIST="3.5;5.0+PTX".

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "commands/port/build_rules/architectures/arch_tests.hpp"
#include "commands/port/build_rules/architectures/composed_ptx.hpp"
#include "commands/port/build_rules/architectures/coverage.hpp"
#include "commands/port/build_rules/architectures/older_gpus.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "project/archs/lists.hpp"
#include "project/archs/variables.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

using project::ArchList;
using project::ListedArch;

/// Whether the value picks a branch or another variable, which a new value would not.
bool is_selector_value(const ArchList& list, const BuildIndex& index) {
  const BuildFile& file = *list.statement->file;
  return std::ranges::any_of(file.statements(),
                             [&](const BuildStatement& other) {
                               return other.role == StatementRole::condition &&
                                      contains(other.text, list.variable) &&
                                      contains(other.text, list.entries.front().text);
                             }) ||
         std::ranges::any_of(index.scope_of(file), [&](const BuildFile* member) {
           return std::ranges::any_of(member->statements(), [&](const BuildStatement& other) {
             return (calls_arch_selector(other) && contains(other.text, list.variable)) ||
                    (!list.entries.front().prefix.empty() &&
                     other.variable.ends_with(list.entries.front().text));
           });
         });
}

std::string spelled_like(const ListedArch& model, Arch arch) {
  return std::string(model.prefix) + (contains(model.text, ".") ? arch.dotted() : arch.digits());
}

/// A list that nvcc takes may still hold nothing for the target's GPUs.
std::optional<Change> serve_with_ptx(const ArchList& list,
                                     std::span<const BuildStatement* const> uses,
                                     const RuleContext& context) {
  Embedded embedded;
  std::ranges::transform(list.entries, std::back_inserter(embedded.machine_code),
                         &ListedArch::arch);
  const BuildFile& file = *list.statement->file;
  std::vector<Edit> edits = add_composed_ptx(context.build, uses);
  const std::string_view oldest = std::ranges::min(list.entries, {}, &ListedArch::arch).text;
  if (list.variable == "TORCH_CUDA_ARCH_LIST" && !contains(list.statement->text, "+PTX")) {
    edits.push_back(insert_after(file, oldest, "+PTX"));
  }
  if (edits.empty() || serves(embedded, context.target)) {
    return std::nullopt;
  }
  return change_at(
      file, oldest, Grade::exact,
      fmt::format("nothing built for {} would run on {}; added PTX", list.variable,
                  context.target.any_gpu ? "newer GPUs" : join_archs(context.target.archs)),
      std::move(edits));
}

/// The first refused entry becomes the target's, and the others go.
std::vector<Edit> rewrite_entries(const ArchList& list, std::span<const ListedArch> refused,
                                  std::vector<Arch> wanted) {
  const BuildFile& file = *list.statement->file;
  const bool takes_ptx_mark =
      list.variable == "TORCH_CUDA_ARCH_LIST" || contains(list.statement->text, "+PTX");
  std::vector<Edit> edits;
  std::vector<WordRun> surplus;
  for (const ListedArch& entry : refused) {
    if (wanted.empty() && entry.text == entry.word->text) {
      surplus.push_back({entry.word, entry.word});
      continue;
    }
    const Arch arch = wanted.empty() ? list.entries.back().arch : wanted.front();
    edits.push_back(
        replace(file, entry.text, spelled_like(entry, arch) + (takes_ptx_mark ? "+PTX" : "")));
    wanted.erase(wanted.begin(), wanted.begin() + (wanted.empty() ? 0 : 1));
  }
  append(edits, remove_words(file, surplus));
  return edits;
}

std::optional<Change> port_list(const ArchList& list, std::span<const BuildStatement* const> uses,
                                const RuleContext& context) {
  std::vector<ListedArch> refused;
  std::vector<Arch> refused_archs;
  std::vector<Arch> kept;
  std::vector<Arch> wanted = context.target.archs;
  std::ranges::sort(wanted);
  for (const ListedArch& entry : list.entries) {
    if (is_refused(entry.arch, *list.statement, context)) {
      refused.push_back(entry);
      refused_archs.push_back(entry.arch);
    } else {
      kept.push_back(entry.arch);
      std::erase(wanted, entry.arch);
    }
  }
  if (refused.empty()) {
    return serve_with_ptx(list, uses, context);
  }
  if (uses.empty() && is_selector_value(list, context.build)) {
    return std::nullopt;
  }
  const std::string value = spelled_like(refused.front(), lowest_arch(context.target));
  if (const auto oldest = oldest_gpu_lost(refused_archs, kept, context.target);
      oldest && refused.size() > wanted.size()) {
    wanted.insert(wanted.begin(), *oldest);
  }
  std::vector<Edit> edits = rewrite_entries(list, refused, wanted);
  // Of several GPUs that the build chose for, the newest is the most like the target.
  append(edits, keep_choices(context.build, *list.statement->file, list.variable,
                             std::ranges::max(refused, {}, &ListedArch::arch).text, value));
  append(edits, add_composed_ptx(context.build, uses));
  const bool is_python = list.statement->file->language() == SourceKind::setup_py;
  if (is_python && context.target.any_gpu) {
    append(edits, ptx_for_machine_code(*list.statement->file));
  }
  const bool lacks_ptx =
      is_python && !context.target.any_gpu && stays_without_ptx(*list.statement->file);
  return change_at(
      *list.statement->file, refused.front().text, Grade::review,
      fmt::format("{}; {} now names {}, assuming that whatever else reads it can take "
                  "that{}",
                  refusal_text(refused_archs, context.target), list.variable,
                  join_archs(context.target.archs),
                  lacks_ptx ? "; the flags made from it hold no PTX for later GPUs" : ""),
      std::move(edits));
}

/// When nvcc still refuses an architecture, any variable of such numbers in its file is suspect.
bool is_suspect(const ArchList& list, const RuleContext& context) {
  return contains(list.statement->file->bytes(), "compute_") &&
         list.statement->role != StatementRole::loop &&
         std::ranges::any_of(context.diagnostics, [&](const Diagnostic& diagnostic) {
           return diagnostic.kind == kinds::refused_architecture &&
                  diagnostic.name.ends_with('_' + list.entries.front().arch.digits());
         });
}

}  // namespace

Changes arch_lists(const RuleContext& context) {
  auto flows = settings_used_as_archs(context.build);
  Changes changes;
  for (const BuildStatement* statement : context.build.active()) {
    const auto list = arch_list_in(*statement);
    if (!list || calls_arch_selector(*statement)) {
      continue;
    }
    if (flows.contains(statement) || is_marked_as_archs(*list) || is_suspect(*list, context)) {
      if (auto change = port_list(*list, flows[statement], context)) {
        changes.push_back(std::move(*change));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::build
