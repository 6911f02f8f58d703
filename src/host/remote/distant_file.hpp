#pragma once

#include <memory>
#include <string>

#include "host/remote/link.hpp"
#include "util/byte_source.hpp"

// A regular file at the far end of a link, which must outlive it. `path` is absolute.
namespace cuready::remote {

Result<std::unique_ptr<SeekableBytes>> open_distant_file(Link& link, const std::string& path);
Result<std::unique_ptr<ByteStream>> open_distant_stream(Link& link, const std::string& path);

}  // namespace cuready::remote
