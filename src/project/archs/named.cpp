#include "project/archs/named.hpp"

#include <algorithm>

#include "project/archs/lists.hpp"
#include "project/archs/options.hpp"
#include "project/archs/runs.hpp"
#include "project/archs/variables.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

/// This also reads the options that a variable completes, such as `code=compute_$(SM)`.
bool reaches_later_gpus(const BuildStatement& statement, std::string_view word) {
  const bool is_arch_option = word.starts_with("-arch") || word.starts_with("--gpu-architecture");
  const std::size_t code = word.rfind("code=");
  const bool is_code_option =
      code != std::string_view::npos && !word.substr(code).starts_with("code=arch=");
  return (is_arch_option && !contains(statement.text, " -code") &&
          !contains(statement.text, "-gpu-code")) ||
         (is_code_option && contains(word.substr(code), "compute_")) || contains(word, "+PTX") ||
         word == "native" || word.ends_with("=native");
}

void add_options(const BuildStatement& statement, BuildArchs& archs) {
  for (const ArchOption& option : arch_options_in(statement)) {
    for (const Arch arch : option.named()) {
      archs.named.push_back({arch, statement.file, option.words.last->text});
    }
    const bool is_overruled = option.form == ArchOption::Form::arch;
    archs.runs_on_later_gpus |= !is_overruled && !option.embedded().ptx.empty();
  }
  for (const Word& word : statement.words) {
    archs.runs_on_later_gpus |=
        !word.text.starts_with("-m") && reaches_later_gpus(statement, word.text);
  }
}

void add_list(const ArchList& list, BuildArchs& archs) {
  const bool is_cmakes =
      list.variable.ends_with("CUDA_ARCHITECTURES") || list.variable == "CUDAARCHS";
  for (const ListedArch& entry : list.entries) {
    archs.named.push_back({entry.arch, list.statement->file, entry.text});
    archs.runs_on_later_gpus |= is_cmakes && !entry.text.ends_with("-real");
  }
}

void add_runs(const ArchRuns& runs, BuildArchs& archs) {
  for (const ArchRun& run : runs) {
    for (const RunEntry& entry : entries_of(run)) {
      archs.named.push_back({entry.arch, run.statement->file, entry.text});
    }
  }
}

}  // namespace

BuildArchs archs_of_build(const BuildIndex& index) {
  const auto flows = settings_used_as_archs(index);
  BuildArchs archs;
  for (const BuildStatement* statement : index.active()) {
    add_options(*statement, archs);
    if (const auto list = arch_list_in(*statement);
        list && (flows.contains(statement) || is_marked_as_archs(*list))) {
      add_list(*list, archs);
    }
    add_runs(runs_used_by(index, *statement), archs);
    if (const auto pair = digit_pair_used_by(index, *statement)) {
      archs.named.push_back({pair->arch, pair->first->file, pair->first->words[0].text});
    }
  }
  for (const auto& flow : flows) {
    add_runs(runs_in_setting(*flow.first), archs);
  }
  return archs;
}

}  // namespace cuready::project
