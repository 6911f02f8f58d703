#include "toolchain/payload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "compat/causes.hpp"
#include "compat/jetson.hpp"
#include "host/folders.hpp"
#include "toolchain/environment.hpp"
#include "toolchain/payload_commands.hpp"
#include "util/embedded.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

std::vector<EmbeddedFile> files_of(const Payload& payload) {
  std::vector<std::string> folders = {"payload/common", "oddeven/include"};
  for (const std::string& source : payload.sources) {
    add_once(folders, path::parent("payload/" + source));
  }
  std::vector<EmbeddedFile> files;
  for (const std::string& folder : folders) {
    append(files, embedded_files_under(folder));
  }
  return files;
}

std::string cache_key(const HostReader& host, const Payload& payload,
                      const PayloadCompiler& compiler) {
  Fingerprint key;
  key.add(compiler.description);
  for (const StatFile::Answer& program : host.ask_each(compiler.programs)) {
    key.add(program ? fmt::format("{} {} {}", program->real_path, program->size,
                                  program->modified.count())
                    : "");
  }
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    key.add(variable(host.facts().environment, name));
  }
  for (const PayloadStep& step : payload_steps(payload, compiler)) {
    key.add(join(step.command.words, "\n"));
  }
  for (const EmbeddedFile& file : files_of(payload)) {
    key.add(file.path).add(file.bytes);
  }
  return key.text();
}

bool has_content(const StatFile::Answer& file) {
  return file && file->size > 0;
}

/// The lines that name an error, or failing those the first ones.
std::vector<std::string> telling_lines(std::string_view log) {
  constexpr std::size_t most = 5;
  const bool names_error = contains(log, "error") || contains(log, "fatal");
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(log)) {
    if (lines.size() < most &&
        (!names_error || contains(line, "error") || contains(line, "fatal"))) {
      lines.emplace_back(trim(line).substr(0, 300));
    }
  }
  return lines;
}

/// Runs `steps` side by side. Each must succeed and write its file.
bool run_steps(const HostReader& host, std::span<const PayloadStep> steps,
               const std::string& directory, BuiltPayload& built) {
  std::vector<Command> commands;
  std::vector<StatFile> outputs;
  for (const PayloadStep& step : steps) {
    commands.push_back(step.command);
    commands.back().directory = directory;
    outputs.push_back({path::join(directory, step.output)});
  }
  const auto outcomes = host.ask_each(commands);
  const auto written = host.ask_each(outputs);
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (outcomes[i].succeeded() && has_content(written[i])) {
      continue;
    }
    built.log = outcomes[i].out + outcomes[i].err;
    const std::string what =
        outcomes[i].succeeded()
            ? "exited with status 0 and wrote no output file"
            : outcomes[i].describe() + " on a program that is known to be right";
    built.findings.insert(
        built.findings.begin(),
        make_finding("proof-build-failed", {{"program", commands[i].words.front()}, {"what", what}},
                     telling_lines(built.log)));
    return false;
  }
  return true;
}

Result<void> unpack_sources(Host& host, const Payload& payload, const std::string& directory) {
  for (const EmbeddedFile& file : files_of(payload)) {
    if (auto written = host.write_file(path::join(directory, file.path), file.bytes); !written) {
      return written;
    }
  }
  return host.make_directories(directory + "/out");
}

/// Leaves the result in the scratch directory's out/.
bool compile_in(Host& host, const Payload& payload, const PayloadCompiler& compiler,
                const std::string& directory, BuiltPayload& built) {
  const auto environment = unpack_sources(host, payload, directory).and_then([&] {
    return compiler_environment(host, compiler.host_compiler);
  });
  if (!environment) {
    built.findings.push_back(finding_from(environment.error()));
    return false;
  }
  std::vector<PayloadStep> steps = payload_steps(payload, compiler);
  for (PayloadStep& step : steps) {
    step.command.environment.insert(environment->begin(), environment->end());
  }
  const auto compiles = std::span(steps).first(steps.size() - 1);
  const auto run_alone = [&](const PayloadStep& one) {
    return run_steps(host, std::span(&one, 1), directory, built);
  };
  return (payload.one_at_a_time ? std::ranges::all_of(compiles, run_alone)
                                : run_steps(host, compiles, directory, built)) &&
         run_alone(steps.back());
}

BuiltPayload build_with(Host& host, Console& console, const Payload& payload,
                        const PayloadCompiler& compiler) {
  const std::string entry = fmt::format("{}/payloads/{}-{}", folders_of(host.facts()).cache,
                                        payload.name, cache_key(host, payload, compiler));
  const std::string file = payload_file(payload, compiler);
  const std::string cached = path::join(entry, file);
  if (has_content(host.ask(StatFile{cached}))) {
    return {.path = cached, .cached = true};
  }
  BuiltPayload built;
  auto scratch = ScratchDirectory::create(host, entry + ".");
  const bool can_cache = scratch.has_value();
  if (!can_cache) {
    built.findings = {make_finding("cache-not-writable", {}, {scratch.error().message})};
    scratch = ScratchDirectory::create(host);
  }
  if (!scratch) {
    built.findings.insert(built.findings.begin(), finding_from(scratch.error()));
    return built;
  }
  console.progress(fmt::format("Compiling {} with {}...", payload.name, compiler.description));
  const auto start = std::chrono::steady_clock::now();
  const std::string directory = (*scratch)->path();
  if (!compile_in(host, payload, compiler, directory, built)) {
    return built;
  }
  built.duration = std::chrono::duration_cast<std::chrono::milliseconds>(
      std::chrono::steady_clock::now() - start);
  const std::string fresh = path::join(directory, "out/" + file);
  if (can_cache && host.make_directories(entry) && host.rename(fresh, cached)) {
    built.path = cached;
  } else {
    built.path = fresh;
    built.temporary = std::move(*scratch);
  }
  return built;
}

}  // namespace

Payload suited_to(Payload payload, const Inventory& inventory) {
  payload.deadline *= inventory.system.jetson ? 5 : 1;
  payload.one_at_a_time = compile_jobs(inventory, static_cast<int>(payload.sources.size())) == 1;
  return payload;
}

BuiltPayload build_payload(Host& host, Console& console, const Payload& payload,
                           const Toolchain& toolchain) {
  return build_with(host, console, payload, payload_compiler(toolchain));
}

BuiltPayload build_payload(Host& host, Console& console, const Payload& payload,
                           const Compiler& compiler) {
  return build_with(host, console, payload, payload_compiler(compiler));
}

void forget_payload(Host& host, const BuiltPayload& built) {
  std::ignore = host.remove(built.path);
}

}  // namespace cuready
