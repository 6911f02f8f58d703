#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/plan.hpp"

namespace cuready::scaffold {

/// What stands for each @KEY@ in a template. Values are plain text.
using TemplateValues = std::map<std::string, std::string, std::less<>>;

/// The files of data/templates/FOLDER, as new files of a project.
///
/// In a path, "dot-" becomes "." and "NAME" the value of NAME. A value is escaped as its file's
/// format needs. A line with @FILE@ stands once for each of `rows`, which add to the values.
/// A line with @KEY?@ is left out if that value is empty.
std::vector<FileChange> expand_template(std::string_view folder, const TemplateValues& values,
                                        const std::vector<TemplateValues>& rows = {});

}  // namespace cuready::scaffold
