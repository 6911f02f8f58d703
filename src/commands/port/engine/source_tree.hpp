#pragma once

#include "project/source_tree.hpp"

// The port works on the project's own model of its files.
namespace cuready::port {

using project::classify_file;
using project::is_code;
using project::SourceFile;
using project::SourceKind;
using project::SourceTree;

}  // namespace cuready::port
