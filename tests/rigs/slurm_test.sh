#!/usr/bin/env bash
# Drives a real one-node Slurm, from this machine and through a login host behind a real sshd.
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$fixtures/project_rig.sh"
# shellcheck source=tests/rigs/fixtures/servers.sh
source "$fixtures/servers.sh"

command -v nvcc >/dev/null || skip "no nvcc"
go_private
start_slurm
mkdir login
start_sshd login 2201 "SetEnv SLURM_CONF=$SLURM_CONF HOME=$scratch/login"
name_host dead 2203
# Neither of these two answers until the other has been called.
for pair in "left right 2204" "right left 2205"; do
  read -r own other port <<<"$pair"
  start_sshd "$own" "$port" "SetEnv HOME=$scratch/login" \
    "ForceCommand cd $scratch && touch $own && until [ -e $other ] || [ ! -e $own ]; do sleep 0.1; done; sh"
done

# add NAME ADDRESS [OPTION...]
add() {
  local ssh=(--ssh-config ssh/config)
  [[ $2 != slurm:///* ]] || ssh=()
  "$CUREADY" target add "$1" "$2" "${ssh[@]}" -- "${@:3}" &>/dev/null
}
# The newest id, since Slurm forgets older jobs.
jobs_so_far() { squeue --noheader --all --states all --format %A | sort -n | tail -n 1; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
job_is() { { "$CUREADY" job status --on gpu --json || true; } | grep "\"state\": \"$1\""; }

# start ARGUMENT...: cuready in the background, where Ctrl-C still reaches it.
start() {
  rm -f said.txt
  env --default-signal=INT "$CUREADY" "$@" >said.txt 2>&1 &
  started=$!
}

mkdir job
printf '[build]\ncommand = ["true"]\n' >job/cuready.toml

for login in '' login; do
  echo "# slurm://$login/"
  add gpu "slurm://$login/gpu" --gres=gpu:1 --comment "it's \$HOME"
  before=$(jobs_so_far)
  # shellcheck disable=SC2016
  says "node1 has GPU 0, and read: a b" "$CUREADY" run job --on gpu -- \
    sh -c 'echo "$SLURMD_NODENAME has GPU $CUDA_VISIBLE_DEVICES, and read: $(cat)"' <<<"a b"
  (($(jobs_so_far) == before + 1)) || fail "one command took more than one job"
  says "Comment=it's \$HOME" scontrol show job
  "$CUREADY" run job --on gpu -- sh -c 'exit 7' 2>/dev/null && status=0 || status=$?
  ((status == 7)) || fail "the status 7 became $status"

  add wrong "slurm://$login/nowhere"
  says "has no partition nowhere" "$CUREADY" doctor --on wrong
  add greedy "slurm://$login/gpu" --gres=gpu:9
  says "refused the job for greedy: Requested node configuration" "$CUREADY" doctor --on greedy

  add waits "slurm://$login/closed"
  start doctor --on waits
  eventually grep "waiting in the queue of waits (PartitionDown)" said.txt
  kill -INT "$started"
  eventually queue_is_empty
  echo "ok: Ctrl-C took the job out of the queue"

  start run job --on gpu -- sh -c 'echo begun; sleep 1000'
  eventually grep -x begun said.txt
  kill -INT "$started"
  eventually queue_is_empty
  echo "ok: Ctrl-C ended the running job"

  start run job --on gpu -- sh -c 'echo begun; sleep 1000'
  eventually grep -x begun said.txt
  scancel --name cuready
  ! wait "$started" || fail "a cancelled job passed"
  says "[slurm-job-ended]" cat said.txt
  eventually queue_is_empty

  # shellcheck disable=SC2016
  says "Submitted job" "$CUREADY" run job --on gpu --detach --fetch out -- \
    sh -c 'until [ -e "$0" ]; do sleep 0.1; done; echo "GPU $CUDA_VISIBLE_DEVICES" | tee out; exit 7' \
    "$scratch/go-$login"
  before=$(jobs_so_far)
  eventually job_is running
  touch "go-$login"
  "$CUREADY" job wait --on gpu >said.txt 2>/dev/null && status=0 || status=$?
  ((status == 7)) || fail "the detached job's status 7 became $status"
  says "GPU 0" cat said.txt
  says "GPU 0" cat job/out
  (($(jobs_so_far) == before)) || fail "asking about a job took another job"
  rm job/out

  says "Submitted job" "$CUREADY" run job --on gpu --detach -- sleep 1000
  eventually job_is running
  scancel --name cuready
  eventually job_is stopped
  ! "$CUREADY" job wait --on gpu 2>/dev/null || fail "a cancelled detached job passed"
  eventually queue_is_empty

  add steps "slurm://$login/gpu" --immediate=60 --cpu-bind none
  says "Submitted job" "$CUREADY" run job --on steps --detach -- sleep 1000
  eventually job_is running
  number=$("$CUREADY" job status --on steps | cut -d ' ' -f 2)
  says "was stopped" "$CUREADY" job cancel "$number" --on steps
  eventually queue_is_empty
done

says "can only be 1" "$CUREADY" target add many slurm:///gpu -- -n 4
add hasty slurm:///gpu --nodelist=node2 --immediate=2
says "[slurm-node-busy]" "$CUREADY" doctor --on hasty
says "[slurm-not-installed]" env PATH=/nowhere "$CUREADY" doctor --on slurm:///gpu

"$CUREADY" doctor --on gpu --all-nodes --json >nodes.json && fail "a node that is down passed"
"$CUREADY" doctor --on left,dead,right,gpu --ssh-config ssh/config --json >fleet.json || true
python3 - <<'PYTHON'
import json

def reached(file: str) -> list[tuple[str, bool]]:
    with open(file) as report:
        return [(one["name"], one["reached"]) for one in json.load(report)["machines"]]

assert reached("nodes.json") == [("node1", True), ("node2", False)], reached("nodes.json")
assert reached("fleet.json") == [("left", True), ("dead", False), ("right", True), ("gpu", True)]
PYTHON
says ": unplugged" grep "starts no job on node2, which is down" nodes.json
eventually queue_is_empty
