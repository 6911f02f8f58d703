#include "host/survey.hpp"

namespace cuready {

void Survey::for_each(FindFiles search, std::function<void(const FileInfo&)> handler) {
  ask(std::move(search), [handler = std::move(handler)](const FindFiles::Answer& files) {
    for (const FileInfo& file : files.value_or(std::vector<FileInfo>())) {
      handler(file);
    }
  });
}

void Survey::if_readable(std::string path, std::function<void(const std::string&)> handler) {
  ask(ReadFile{.path = std::move(path)},
      [handler = std::move(handler)](const ReadFile::Answer& text) {
        if (text) {
          handler(*text);
        }
      });
}

void Survey::after_round(std::function<void()> step) {
  steps_.push_back(std::move(step));
}

void Survey::finish() {
  while (!questions_.empty() || !steps_.empty()) {
    const auto questions = std::exchange(questions_, {});
    const auto handlers = std::exchange(handlers_, {});
    const auto steps = std::exchange(steps_, {});
    auto answers = questions.empty() ? std::vector<Answer>() : host_->ask_all(questions);
    for (std::size_t i = 0; i < handlers.size(); ++i) {
      handlers[i](std::move(answers[i]));
    }
    for (const auto& step : steps) {
      step();
    }
  }
}

}  // namespace cuready
