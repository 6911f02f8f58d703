#pragma once

#include <memory>
#include <string>

#include "host/questions.hpp"
#include "util/byte_source.hpp"

// The local disk, read only. host/questions.hpp and host/host.hpp give the contracts.
namespace cuready::posix {

ReadFile::Answer read_file(const ReadFile& question);
StatFile::Answer stat_file(const std::string& path);
FindFiles::Answer find_files(const FindFiles& question);
ListTree::Answer list_tree(const ListTree& question);

Result<std::unique_ptr<ByteStream>> open_stream(const std::string& path);
Result<std::unique_ptr<SeekableBytes>> open_seekable(const std::string& path);

}  // namespace cuready::posix
