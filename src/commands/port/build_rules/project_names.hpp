#pragma once

#include "commands/port/engine/source_tree.hpp"
#include "project/archs/options.hpp"
#include "project/build_files/tools.hpp"

// The parts of the project's model that most build rules speak of.
namespace cuready::port::build {

using project::ArchOption;
using project::BuildFile;
using project::BuildIndex;
using project::BuildStatement;
using project::Embedded;
using project::Piece;
using project::PieceKind;
using project::Pieces;
using project::Reference;
using project::references_in;
using project::StatementRole;
using project::Tool;
using project::Word;
using project::WordRun;

}  // namespace cuready::port::build
