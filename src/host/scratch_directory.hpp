#pragma once

#include <memory>
#include <string>
#include <utility>

#include "host/host.hpp"

namespace cuready {

/// A private directory that is removed with this object.
class ScratchDirectory final : public Interface {
 public:
  /// Its path starts with `prefix`.
  static Result<std::unique_ptr<ScratchDirectory>> create(Host& host, const std::string& prefix);
  /// In the machine's temporary folder.
  static Result<std::unique_ptr<ScratchDirectory>> create(Host& host);

  ScratchDirectory(Host& host, std::string path) : host_(&host), path_(std::move(path)) {}
  ~ScratchDirectory() override;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  Host* host_;
  std::string path_;
};

}  // namespace cuready
