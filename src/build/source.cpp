#include <fmt/format.h>

#include "build/record.hpp"
#include "build/session.hpp"
#include "build/source_needs.hpp"
#include "host/conventions.hpp"
#include "host/folders.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::build {
namespace {

/// nvcc passes paths through a shell inside double quotes, and splits some at commas.
bool is_safe_for_nvcc(std::string_view path) {
  return path.find_first_of("\"$`\\,\n") == std::string_view::npos;
}

/// The path to give nvcc: the source as the user would type it, or if nvcc would misread that, a
/// file that includes it.
Result<std::string> nvcc_input(const Session& session) {
  const std::string& source = session.project.file;
  const std::string real =
      session.host.ask(StatFile{.path = source}).value_or(FileInfo()).real_path;
  if (is_safe_for_nvcc(source) && is_safe_for_nvcc(real)) {
    const std::string typed = path::relative_to(source, session.host.facts().working_directory);
    return typed.starts_with('-') ? "./" + typed : typed;
  }
  std::string stand_in = session.state_directory + "/source.cu";
  const std::string line = contains(source, "\"") ? fmt::format("#include <{}>\n", source)
                                                  : fmt::format("#include \"{}\"\n", source);
  return session.host.write_file(stand_in, line).map([&] { return stand_in; });
}

/// "" if one is missing, as also when nvcc has cut its name short at a quote.
std::string state_of_inputs(const HostReader& host, const std::vector<std::string>& inputs) {
  std::vector<StatFile> questions;
  for (const std::string& input : inputs) {
    questions.push_back({.path = input});
  }
  Fingerprint state;
  for (const auto& info : host.ask_each(questions)) {
    if (!info) {
      return "";
    }
    state.add(fmt::format("{} {}", info->size, info->modified.count()));
  }
  return state.text();
}

/// The source with the headers that are the user's: those outside the toolchain and the system.
std::string users_text(const Session& session, const std::vector<std::string>& inputs) {
  std::vector<std::string> foreign = {"/usr", session.toolchain.toolkit.root,
                                      session.variable("CUDA_HOME"),
                                      path::parent(path::parent(session.toolchain.compiler.path))};
  if (session.host.facts().is_windows) {
    append(foreign, path_list({{"INCLUDE", session.variable("INCLUDE")}}, "INCLUDE", ';'));
  }
  std::vector<ReadFile> questions = {{.path = session.project.file}};
  for (const std::string& input : inputs) {
    const auto holds_input = [&](const std::string& root) { return path::is_within(input, root); };
    if (input != session.project.file && std::ranges::none_of(foreign, holds_input)) {
      questions.push_back({.path = input});
    }
  }
  std::string text;
  for (const auto& file : session.host.ask_each(questions)) {
    text += file.value_or("") + "\n";
  }
  return text;
}

Command nvcc_command(const Session& session, std::vector<std::string> arguments) {
  Command command{.words = {"nvcc", "-O2"}, .directory = session.host.facts().working_directory};
  // Otherwise nvcc runs vcvars64.bat itself, for Visual Studio's default toolset.
  if (session.toolchain.compiler.msvc) {
    command.words.emplace_back("--use-local-env");
    // From this release on, Thrust and CUB refuse MSVC's traditional preprocessor.
    if (session.toolchain.toolkit.version >= Version{13, 2}) {
      command.words.emplace_back("-Xcompiler=/Zc:preprocessor");
    }
  }
  if (const auto standard = session.preparation.request.standard) {
    command.words.push_back(fmt::format("-std=c++{:02}", *standard));
  }
  append(command.words, std::move(arguments));
  return command;
}

/// Every file that the source includes. Nothing if it cannot be preprocessed.
std::optional<std::vector<std::string>> list_inputs(Session& session, const std::string& input) {
  const std::string rule_file = session.state_directory + "/inputs.d";
  Command command = nvcc_command(session, {"-M", input, "-o", rule_file});
  command.environment = session.environment;
  command.deadline = std::chrono::minutes(5);
  // Quietly at first, since the compile repeats any warning.
  if (!session.host.ask(command).succeeded() && !session.step(command)) {
    return std::nullopt;
  }
  std::vector<std::string> inputs = {session.project.file};
  for (const std::string& file :
       parse_dependencies(session.host.ask(ReadFile{.path = rule_file}).value_or(""))) {
    inputs.push_back(absolute_path(session.host.facts(), file));
  }
  return inputs;
}

std::string program_name(const Session& session) {
  const std::string_view file = path::file_name(session.project.file);
  const std::string stem(file.substr(0, file.size() - path::extension(file).size()));
  return is_safe_for_nvcc(stem) ? stem : "program";
}

std::string output_name(const Session& session, bool links) {
  const HostFacts& facts = session.host.facts();
  return links ? program_file(facts, program_name(session))
               : program_name(session) + (facts.is_windows ? ".obj" : ".o");
}

/// Windows has no wrapper around nvcc, and nvcc reads NVCC_PREPEND_FLAGS only from 11.5 on.
bool needs_arch_flags(const Session& session) {
  return session.host.facts().is_windows && session.toolchain.toolkit.version < Version{11, 5};
}

bool is_up_to_date(const Session& session, const BuildRecord& record, const std::string& key) {
  return record.key == key && !record.programs.empty() && !record.inputs_state.empty() &&
         session.host.ask(StatFile{.path = record.programs.front()}) &&
         record.inputs_state == state_of_inputs(session.host, record.inputs);
}

/// Compiles the source, and links it if it is a program. `record` receives the program.
Built compile_source(Session& session, const std::string& input, BuildRecord& record) {
  const std::string text = users_text(session, record.inputs);
  const bool links = session.needs_program || defines_main(text);
  const std::string directory = session.state_directory + "/bin";
  const std::string output = path::join(directory, output_name(session, links));
  // Removing it first also lets an earlier copy go on running.
  const auto cleared = session.host.remove_tree(directory).and_then(
      [&] { return session.host.make_directories(directory); });
  if (!cleared) {
    return failure(cleared.error());
  }
  std::vector<std::string> arguments = {input, "-o", output};
  append(arguments, flags_for_source(record.inputs, text, session.host.facts().is_windows));
  if (needs_arch_flags(session)) {
    append(arguments, gencode_flags(session.toolchain.archs));
  }
  if (links) {
    record.programs = {output};
  } else {
    arguments.emplace_back("-c");
  }
  if (!session.step(nvcc_command(session, std::move(arguments)))) {
    return std::nullopt;
  }
  return save_record(session.host, session.state_directory, record).map([&] {
    return std::optional(record.programs);
  });
}

Built compile_if_changed(Session& session) {
  Host& host = session.host;
  const auto source = host.ask(ReadFile{.path = session.project.file});
  if (!source) {
    return failure(source.error());
  }
  const std::string key = Fingerprint()
                              .add(session.toolchain_key())
                              .add(session.variable("CPATH"))
                              .add(std::to_string(session.preparation.request.standard.value_or(0)))
                              .add(*source)
                              .text();
  if (const auto last = load_record(host, session.state_directory);
      last && is_up_to_date(session, *last, key)) {
    return last->programs;
  }
  // An interrupted compile must not leave a program that passes for the old one.
  const auto input =
      save_record(host, session.state_directory, {}).and_then([&] { return nvcc_input(session); });
  if (!input) {
    return failure(input.error());
  }
  auto inputs = list_inputs(session, *input);
  if (!inputs) {
    return std::nullopt;
  }
  // Taken before the compile, so that an edit during it is noticed next time.
  BuildRecord record{.key = key, .inputs = *inputs, .inputs_state = state_of_inputs(host, *inputs)};
  return compile_source(session, *input, record);
}

}  // namespace

Built build_source(Session& session) {
  Built built = compile_if_changed(session);
  if (!built || !*built) {
    return built;
  }
  // NVCC_APPEND_FLAGS may have named other architectures.
  session.products = read_products(session.host, **built);
  append(session.findings, check_gpu_code(session.products, session.gpus()));
  return has_error(session.findings) ? std::nullopt : built;
}

}  // namespace cuready::build
