#include "toolchain/environment/entries.hpp"

#include <fmt/format.h>

#include "host/scratch_directory.hpp"
#include "model/toolchain.hpp"
#include "util/embedded.hpp"
#include "util/fingerprint.hpp"
#include "util/path.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready {

ViewEntry wrapper_script(std::string_view name, std::string_view source,
                         const std::map<std::string, std::string>& settings) {
  std::string assignments;
  for (const auto& [setting, value] : settings) {
    assignments += fmt::format("cuready_{}={}\n", setting, shell_quote(value));
  }
  return {.kind = ViewEntry::Kind::script,
          .name = fmt::format("bin/{}", name),
          .contents = replace_all(embedded_file(source), "# settings\n", assignments)};
}

ViewEntry nvcc_wrapper(const std::string& nvcc, const std::string& host_compiler,
                       std::span<const Arch> archs) {
  return wrapper_script("nvcc", "data/environment/nvcc.sh",
                        {{"program", nvcc},
                         {"compiler", host_compiler},
                         {"archs", join(gencode_flags(archs), " ")},
                         {"single_arch", "-arch=" + archs.front().sm()}});
}

ViewEntry retargeting_nvcc_wrapper(const std::string& nvcc, const std::string& host_compiler,
                                   const Toolchain& toolchain) {
  std::vector<std::string> gpus;
  for (const Arch& arch : toolchain.archs) {
    gpus.push_back(arch.plain().digits());
  }
  return wrapper_script("nvcc", "data/environment/nvcc_retarget.sh",
                        {{"program", nvcc},
                         {"compiler", host_compiler},
                         {"gpus", join(gpus, " ")},
                         {"oldest", toolchain.toolkit.archs.front().digits()}});
}

std::string fingerprint_of(std::span<const ViewEntry> entries) {
  Fingerprint fingerprint;
  for (const ViewEntry& entry : entries) {
    fingerprint.add(entry.name).add(entry.contents);
  }
  return fingerprint.text();
}

Result<void> write_view(Host& host, const std::string& root, std::span<const ViewEntry> entries) {
  const auto draft = ScratchDirectory::create(host, path::parent(root) + "/.draft-");
  if (!draft) {
    return failure(draft.error());
  }
  // The draft itself is private to this user, and a view must not be.
  const std::string view = (*draft)->path() + "/view";
  for (const ViewEntry& entry : entries) {
    const std::string file = path::join(view, entry.name);
    auto written =
        entry.kind == ViewEntry::Kind::link
            ? host.make_directories(path::parent(file)).and_then([&] {
                return host.make_link(file, entry.contents);
              })
            : host.write_file(file, entry.contents, entry.kind == ViewEntry::Kind::script);
    if (!written) {
      return written;
    }
  }
  return host.rename(view, root);
}

}  // namespace cuready
