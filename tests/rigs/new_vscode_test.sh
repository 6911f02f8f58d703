#!/usr/bin/env bash
# Runs the VS Code tasks as they are written, and has clangd read the templates.
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$fixtures/project_rig.sh"

command -v nvcc >/dev/null || skip "no nvcc"
# Older ones cannot read CUDA 13's headers.
clangd=$(command -v clangd-22) || skip "no clangd-22"

check_sources() {
  local file
  for file in "$@"; do
    says ", 0 errors" "$clangd" --check="$file" --check-locations=false
  done
}

"$CUREADY" new "my sort" --template sort --ide vscode >/dev/null
"$CUREADY" new hello --ide vscode >/dev/null
echo '__global__ void wait() { __syncthreads(); }' >>hello/src/main.cu
check_sources hello/src/*

cd "my sort"
python3 - <<'PYTHON'
import json, os, subprocess

with open(".vscode/tasks.json") as tasks, open(".vscode/launch.json") as launch:
    for task in json.load(tasks)["tasks"][:2]:
        subprocess.run([task["command"], *task["args"]], check=True)
    program = json.load(launch)["configurations"][0]["program"]
assert os.access(program.replace("${workspaceFolder}", "."), os.X_OK), program
PYTHON
check_sources src/sort_gpu.cu src/cuda_check.cuh src/main.cpp
