#!/usr/bin/env bash
# The commands that the READMEs show work, and no page names a file or an option that is not there.
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$(dirname "$0")/fixtures/project_rig.sh"
command -v nvcc >/dev/null || skip "nvcc is needed"
PATH=$(dirname "$CUREADY"):$PATH

"$checkout/tests/rigs/check_pages.py" "$checkout"/*.md "$checkout"/docs/*.md

shown_commands() {
  # shellcheck disable=SC2016 # These backquotes are Markdown's.
  sed -n -e '/^```sh$/,/^```$/{/^```/d; s/  *#.*//; p}' -e 's/^\$ //p' "$1"
}

cp -r "$checkout/tests/rigs/fixtures/readme/." .
# The Chinese page shows the same commands, so one run serves both.
untried=$(comm -13 <(shown_commands "$checkout/README.md" | sort -u) \
  <(shown_commands "$checkout/README.zh-CN.md" | sort -u))
[[ -z $untried ]] || fail "README.zh-CN.md alone shows:" "$untried"

mapfile -t commands < <(shown_commands "$checkout/README.md")
((${#commands[@]} > 0)) || fail "the README shows no command"
for command in "${commands[@]}"; do
  # This test is part of that command.
  [[ $command != "./dev test" ]] || continue
  bash -c "${command/#.\/dev/\"$checkout\"/dev}" >log 2>&1 || fail "$command" "$(tail -n 40 log)"
  echo "ok: $command"
done
