#include "remote/local_paths.hpp"

#include <algorithm>

#include "util/stream_text.hpp"
#include "util/text.hpp"

namespace cuready::remote {

LocalPaths::LocalPaths(Console& console, std::vector<std::string> roots, std::string local_root,
                       bool covers_out)
    : console_(&console),
      roots_(std::move(roots)),
      local_root_(std::move(local_root)),
      covers_out_(covers_out) {
  std::erase(roots_, "");
  // One may end with another: /export/home/me with /home/me.
  std::ranges::sort(roots_, std::greater(), &std::string::size);
}

LocalPaths::~LocalPaths() {
  console_->write(Channel::out, localised(held_[0]));
  console_->write(Channel::err, localised(held_[1]));
}

void LocalPaths::write(Channel channel, std::string_view bytes) {
  if (channel == Channel::out && !covers_out_) {
    console_->write(channel, bytes);
    return;
  }
  std::string& held = held_.at(channel == Channel::out ? 0 : 1);
  held += bytes;
  // The end of a whole root may look like the start of another.
  std::string_view tail = held;
  for (const std::string& root : roots_) {
    const std::size_t last = tail.rfind(root);
    tail.remove_prefix(last == std::string_view::npos ? 0 : last + root.size());
  }
  std::size_t open = 0;
  for (const std::string& root : roots_) {
    open = std::max(open, length_of_open_match(tail, root));
  }
  console_->write(channel, localised(std::string_view(held).substr(0, held.size() - open)));
  held.erase(0, held.size() - open);
}

std::string LocalPaths::localised(std::string_view text) const {
  std::string result(text);
  for (const std::string& root : roots_) {
    result = replace_all(result, root, local_root_);
  }
  return result;
}

void LocalPaths::localise(Finding& finding) const {
  finding.summary = localised(finding.summary);
  for (std::string& line : finding.evidence) {
    line = localised(line);
  }
}

}  // namespace cuready::remote
