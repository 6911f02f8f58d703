#pragma once

#include <list>
#include <vector>

#include "host/survey.hpp"
#include "model/toolkit.hpp"

namespace cuready {

/// Finds every toolkit. It must outlive the survey's finish().
class ToolkitProbe final : public Interface {
 public:
  explicit ToolkitProbe(Survey& survey);

  /// One entry a toolkit, however many ways led to it.
  [[nodiscard]] std::vector<Toolkit> toolkits() const;

 private:
  void add(const FileInfo& nvcc, ToolkitOrigin origin);
  void search(const std::string& directory, const std::string& pattern, ToolkitOrigin origin);
  void search_variables();
  void search_windows();
  void search_conda();

  Survey* survey_;
  std::list<Toolkit> found_;
  bool seen_on_path_ = false;
};

}  // namespace cuready
