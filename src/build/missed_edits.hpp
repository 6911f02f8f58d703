#pragma once

#include "build/build_tree.hpp"

namespace cuready::build {

/// Those of the compiled `outputs` that are older than a source, a header or a Makefile which may
/// go into them. A handwritten Makefile seldom names all of those, so Make does not notice.
///
/// Files in `generated` were written by the build and count as no edit. CMake tracks every input,
/// so what lies in its folders is never out of date.
PathSet outputs_older_than_inputs(const HostReader& host, const TreeListing& listing,
                                  const PathSet& outputs, const PathSet& generated);

}  // namespace cuready::build
