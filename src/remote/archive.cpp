#include "remote/archive.hpp"

#include "util/byte_range.hpp"
#include "util/path.hpp"

namespace cuready::remote {
namespace {

/// A Fingerprint depends on how its bytes are divided.
constexpr std::uint64_t file_piece_size = 1U << 20U;

bool starts_as_compiled(std::string_view bytes) {
  return bytes.starts_with("\177ELF") || bytes.starts_with("!<arch>\n");
}

}  // namespace

Result<std::string> contents_of(const HostReader& local, const ProjectTree& tree,
                                const std::string& name) {
  const TreeEntry& entry = tree.entries.at(name);
  if (entry.kind != TarKind::file) {
    return Fingerprint().add(entry.link_target).text();
  }
  const auto file = local.open_seekable(path::join(tree.root, name));
  if (!file) {
    return failure(file.error());
  }
  Fingerprint contents;
  for (std::uint64_t offset = 0; offset < (*file)->size(); offset += file_piece_size) {
    const auto piece = read_up_to(**file, offset, file_piece_size);
    if (!piece) {
      return piece;
    }
    contents.add(*piece);
  }
  return contents.text();
}

std::string contents_of(std::string_view bytes) {
  Fingerprint contents;
  for (std::size_t offset = 0; offset < bytes.size(); offset += file_piece_size) {
    contents.add(bytes.substr(offset, file_piece_size));
  }
  return contents.text();
}

Result<std::size_t> TreeArchive::read(std::span<char> buffer) {
  if (position_ == piece_.size()) {
    auto piece = next_piece();
    if (!piece) {
      error_ = piece.error();
      return failure(piece.error());
    }
    piece_ = std::move(*piece);
    position_ = 0;
  }
  const std::size_t count = piece_.copy(buffer.data(), buffer.size(), position_);
  position_ += count;
  return count;
}

Result<std::string> TreeArchive::next_piece() {
  if (names_.empty()) {
    return std::exchange(has_ended_, true) ? "" : tar_end();
  }
  return file_ ? continue_file() : begin_member();
}

Result<std::string> TreeArchive::begin_member() {
  const std::string& name = names_.front();
  const TreeEntry& source = tree_->entries.at(name);
  entry_ = {.kind = source.kind, .executable = source.executable, .modified_here = source.modified};
  contents_ = Fingerprint();
  offset_ = 0;
  TarMember member{.path = name,
                   .kind = source.kind,
                   .executable = source.executable,
                   .link_target = source.link_target};
  if (source.kind == TarKind::file) {
    auto file = local_->open_seekable(path::join(tree_->root, name));
    if (!file) {
      return failure(file.error());
    }
    file_ = std::move(*file);
    member.size = entry_.size = file_->size();
    // Windows has no mark for a script.
    member.executable = source.executable || (local_->facts().is_windows &&
                                              read_up_to(*file_, 0, 2).value_or("") == "#!");
  } else {
    contents_.add(source.link_target);
  }
  if (member.size == 0) {
    end_member();
  }
  return tar_header(member);
}

Result<std::string> TreeArchive::continue_file() {
  auto piece = read_up_to(*file_, offset_, file_piece_size);
  if (!piece) {
    return piece;
  }
  entry_.compiled = offset_ == 0 ? starts_as_compiled(*piece) : entry_.compiled;
  contents_.add(*piece);
  offset_ += piece->size();
  if (offset_ == file_->size()) {
    *piece += tar_padding(offset_);
    end_member();
  }
  return piece;
}

void TreeArchive::end_member() {
  entry_.contents = contents_.text();
  written_.insert_or_assign(names_.front(), std::move(entry_));
  names_ = names_.subspan(1);
  file_.reset();
}

}  // namespace cuready::remote
