#include "support/sandbox.hpp"

#include "host/local.hpp"
#include "support/locations.hpp"
#include "support/required.hpp"
#include "util/path.hpp"

namespace cuready::test {

Host& local_host() {
  static const std::unique_ptr<Host> host = open_local_host();
  return *host;
}

std::string read_text(const std::string& path) {
  return required(local_host().ask(ReadFile{.path = path}));
}

Sandbox::Sandbox(std::string_view name)
    : scratch_(required(ScratchDirectory::create(local_host()))),
      root_(path::join(required(local_host().ask(StatFile{scratch_->path()})).real_path, name)) {
  required(local_host().make_directories(root_));
  environment = {{"HOME", path("home")},
                 {"CUREADY_HOME", path("home/cuready")},
                 {"LC_ALL", "C.UTF-8"},
                 {"CUREADY_NVIDIA_MIRROR", "file:///nonexistent"},
                 {"CUDACXX", std::nullopt}};
}

std::string Sandbox::path(std::string_view relative) const {
  return path::join(root_, relative);
}

void Sandbox::write(std::string_view relative, std::string_view bytes) const {
  required(local_host().write_file(path(relative), bytes));
}

void Sandbox::write_script(std::string_view relative, std::string_view body) const {
  required(local_host().write_file(path(relative), "#!/bin/sh\n" + std::string(body) + "\n", true));
}

std::string Sandbox::read(std::string_view relative) const {
  return read_text(path(relative));
}

bool Sandbox::exists(std::string_view relative) const {
  return local_host().ask(StatFile{path(relative)}).has_value();
}

Outcome Sandbox::run(std::vector<std::string> words) const {
  return local_host().ask(Command{.words = std::move(words),
                                  .directory = root_,
                                  .environment = environment,
                                  .deadline = std::chrono::minutes(15)});
}

Outcome Sandbox::cuready(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), built_path("cuready"));
  return run(std::move(arguments));
}

}  // namespace cuready::test
