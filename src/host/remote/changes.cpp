#include "host/remote/changes.hpp"

#include <fmt/format.h>

#include "host/remote/batch.hpp"
#include "host/remote/full_disk.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// A lock is a descriptor of the worker's, and a shell has few.
class DistantLock final : public FileLock {
 public:
  DistantLock(Link& link, std::set<int>& free)
      : link_(&link), free_(&free), descriptor_(free.extract(free.begin()).value()) {}
  ~DistantLock() override {
    link_->call({.script = fmt::format("exec {}>&-", descriptor_), .handles_locks = true});
    free_->insert(descriptor_);
  }

  /// False if another holds it.
  Result<bool> take(const std::string& path, int seconds) {
    auto reply = link_->call(
        {.script = fmt::format("cr_lock {} {} {}", descriptor_, shell_quote(path), seconds),
         .handles_locks = true});
    if (!reply || reply->parts.size() != 2) {
      return failure(link_error());
    }
    const Part& opened = reply->parts[0];
    const Part& locked = reply->parts[1];
    if (opened.label == "0" && locked.label == "1" && locked.bytes.empty()) {
      return false;
    }
    return change_result(opened.label == "0" ? locked : opened, "lock", path).map([](const auto&) {
      return true;
    });
  }

 private:
  Link* link_;
  std::set<int>* free_;
  int descriptor_;
};

}  // namespace

Result<std::string> change_result(Part part, std::string_view action, std::string_view path) {
  if (part.label == "0") {
    return std::move(part.bytes);
  }
  // A utility's complaint ends in the system's own words for the error.
  const std::string_view complaint = trim(part.bytes);
  const std::size_t colon = complaint.rfind(": ");
  const std::string_view reason = complaint.substr(colon == std::string_view::npos ? 0 : colon + 2);
  return failure(
      kind_of_refusal(complaint),
      fmt::format("cannot {} {}: {}", action, path, reason.empty() ? "it was cut short" : reason));
}

Result<std::unique_ptr<FileLock>> lock_over(Link& link, std::set<int>& free,
                                            const std::string& path, Waiting waiting) {
  if (free.empty()) {
    return failure(ErrorKind::failed, "cannot lock " + path + ": too many locks are held");
  }
  auto lock = std::make_unique<DistantLock>(link, free);
  // It waits in short steps, so that none outlasts the link by much.
  const bool waits = waiting == Waiting::wait;
  Result<bool> taken = false;
  do {
    taken = lock->take(path, waits ? 1 : 0);
  } while (waits && taken && !*taken);
  return taken.map([&](bool is_held) -> std::unique_ptr<FileLock> {
    return is_held ? std::move(lock) : nullptr;
  });
}

}  // namespace cuready::remote
