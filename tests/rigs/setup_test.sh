#!/usr/bin/env bash
# Sets up a project that was written for PyTorch 1.4, with a packaged extension and one that load()
# builds. It borrows the PyTorch of $PYTHON, so that nothing is downloaded.
set -euo pipefail

skip=77
python=${PYTHON:-python3}
site=$("$python" -c 'import ninja, pip, torch, wheel; assert torch.version.cuda; print(torch.__path__[0])' \
  2>/dev/null) || { echo "no PyTorch for CUDA, with pip, wheel and Ninja"; exit $skip; }
command -v nvcc >/dev/null || { echo "no nvcc"; exit $skip; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CUREADY_HOME=$work/state TORCH_EXTENSIONS_DIR=$work/extensions PIP_NO_INDEX=1
cp -r "$(dirname "$0")/fixtures/setup" "$work/project"
cp -r "$work/project" "$work/original"
"$python" -m venv --without-pip "$work/venv"
ln -s "${site%/*}"/* "$work"/venv/lib/python3*/site-packages
ln -s "$("$python" -c 'import ninja; print(ninja.BIN_DIR)')/ninja" "$work/venv/bin"
cd "$work/project"

options=() result=PASS
if ! "$python" -c 'import torch; assert torch.cuda.is_available()' 2>/dev/null; then
  options=(--arch sm_90) result=BUILT
fi
set_up() { "$CUREADY" setup --venv "$work/venv" "${options[@]}" 2>&1 | tee "$work/log"; }

set_up
grep -qx "Result = $result" "$work/log"
[[ $(grep -c 'Extension .*\.so' "$work/log") == 2 ]]
PATH=$work/venv/bin:$PATH "$CUREADY" exec "${options[@]}" -- python use.py

set_up
grep -qx "Result = $result" "$work/log"
[[ $(grep -cE '^(Building|Installing)' "$work/log") == 0 ]]

"$CUREADY" undo . --yes
for file in ops/setup.py ops/scale.cpp ops/scale/__init__.py jit/plugins.py; do
  cmp "$file" "$work/original/$file"
done

# An extension that needs a function which this PyTorch lacks.
packages=$(echo "$work"/venv/lib/python3*/site-packages)
echo 'namespace c10 { void gone(); } void use() { c10::gone(); }' |
  g++ -shared -fPIC -x c++ - -o "$packages/stale.so" -L"$site/lib" -Wl,--no-as-needed -lc10
mkdir "$packages/stale-1.dist-info"
echo 'stale.so,,' >"$packages/stale-1.dist-info/RECORD"
PATH=$work/venv/bin:$PATH "$CUREADY" doctor >"$work/log" || true
grep 'GPU code in .*scale' "$work/log"
[[ $(grep -c 'built for another PyTorch' "$work/log") == 1 ]]
grep 'stale.so was built for another PyTorch' "$work/log"
("$CUREADY" inspect "$packages/stale.so" || true) | grep _ZN3c104goneEv
