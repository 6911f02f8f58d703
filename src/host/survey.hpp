#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "host/host.hpp"

namespace cuready {

/// Lets independent probes share round trips. Each asks its questions and says what to do with
/// the answer, which may be to ask more. One round holds all questions of the same depth.
///
/// Handlers run inside finish(), in the order asked: what they capture must live until then.
class Survey {
 public:
  explicit Survey(const HostReader& host) : host_(&host) {}

  [[nodiscard]] const HostFacts& facts() const { return host_->facts(); }

  template <class Q>
  void ask(Q question, std::function<void(typename Q::Answer)> handler) {
    questions_.emplace_back(std::move(question));
    handlers_.emplace_back([handler = std::move(handler)](Answer answer) {
      handler(std::get<typename Q::Answer>(std::move(answer)));
    });
  }

  /// The handler gets each match of a search, and nothing if there is none.
  void for_each(FindFiles search, std::function<void(const FileInfo&)> handler);
  /// The handler gets the file's text, and nothing if it cannot be read.
  void if_readable(std::string path, std::function<void(const std::string&)> handler);
  /// Runs once every question asked so far has been handled.
  void after_round(std::function<void()> step);

  /// Asks round after round until no question is left.
  void finish();

 private:
  const HostReader* host_;
  std::vector<Question> questions_;
  std::vector<std::function<void(Answer)>> handlers_;
  std::vector<std::function<void()>> steps_;
};

}  // namespace cuready
