#pragma once

#include <map>
#include <utility>
#include <vector>

#include "commands/port/warp/function_flow.hpp"

namespace cuready::port {

/// The flow analyses of one state of a tree. They are the port's dearest work, so the rules of a
/// pass share them.
class FlowCache {
 public:
  explicit FlowCache(const CodeIndex& code) : code_(code) {}

  [[nodiscard]] const CodeIndex& code() const { return code_; }

  const FunctionFlow& of(const Definition& definition, const std::vector<Divergence>& parameters) {
    return flows_.try_emplace({&definition, parameters}, definition, code_, parameters)
        .first->second;
  }

 private:
  const CodeIndex& code_;
  std::map<std::pair<const Definition*, std::vector<Divergence>>, FunctionFlow> flows_;
};

}  // namespace cuready::port
