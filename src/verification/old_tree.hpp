#pragma once

#include <string>

#include "project/source_tree.hpp"
#include "verification/analysis/old_version.hpp"
#include "verification/runner.hpp"

namespace cuready::verification {

/// Makes the old version's tree at `copy`, from the copy of the subject's. It holds nothing that a
/// build could take over from the subject, and its build files use the toolkit at `cuda_home` where
/// they name /usr/local/cuda.
Result<void> make_old_tree(const Runner& runner, const std::string& subject_copy,
                           const OldVersion& old, const std::string& cuda_home,
                           const std::string& copy);

/// The sources and build files of the old version, from those of the subject.
project::SourceTree old_sources(project::SourceTree sources, const OldVersion& old);

}  // namespace cuready::verification
