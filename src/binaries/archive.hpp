#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "util/byte_source.hpp"

namespace cuready::inspect {

inline constexpr std::string_view archive_magic = "!<arch>\n";
inline constexpr std::string_view thin_archive_magic = "!<thin>\n";

using MemberVisitor = std::function<Result<void>(const std::string& name, const SeekableBytes&)>;

/// Visits the members of an `ar` archive (GNU's, BSD's, or a Windows .lib) in order, but not its
/// indexes. The first error ends the visit.
Result<void> visit_archive(const SeekableBytes& archive, const MemberVisitor& visit);

}  // namespace cuready::inspect
