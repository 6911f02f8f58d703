#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"
#include "compat/architectures.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {

Changes nvrtc_architecture(const RuleContext& context) {
  static const Regex option(R"re(("-(?:-gpu-architecture|arch)[= ]\s*(?:compute|sm)_)(\d+)")re");
  const std::vector<Arch> supported = archs_of_release(context.target.cuda);
  Changes changes;
  for (const CodeFile* file : context.code.files()) {
    for (const Token token : file->mentions("nvrtcCompileProgram") ? file->code() : TokenSpan()) {
      const auto match =
          token.kind() == TokenKind::string ? option.match(token.text()) : std::nullopt;
      if (match && !supported.empty() &&
          parse_integer((*match)[2]) < std::ranges::min(supported).number) {
        changes.push_back(change_at(
            token, Grade::review,
            "NVRTC no longer compiles for this architecture; assumes that the source which it "
            "compiles needs no port, since text in strings is left as it is",
            {replace(token, fmt::format("{}{}\"", (*match)[1],
                                        std::ranges::min(context.target.archs).number))}));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
