#!/bin/sh
# Usage: run.sh SECONDS FOLDER INPUT PROGRAM [ARGUMENT...]
#
# Runs a program with its output in FOLDER/out and FOLDER/err, and leaves no process of it behind.
# At the deadline it gets SIGTERM, on which the observer records the kernel that is running, and
# then SIGKILL. The status is the program's, or timeout's 124 or 137.
seconds=$1 folder=$2 input=$3
shift 3

end_all() {
  pauses=0
  while kill -s "$signal" -- "-$group" 2>/dev/null && [ "$pauses" -lt 20 ]; do
    sleep 0.1
    pauses=$((pauses + 1)) signal=0
  done
  kill -s KILL -- "-$group" 2>/dev/null
  # A process that left the group is known by the observer's file and variable.
  for totals in "$folder"/*.totals; do
    process=${totals##*-}
    process=${process%.totals}
    if grep -qF "CUREADY_PROFILE_DIRECTORY=$folder" "/proc/$process/environ" 2>/dev/null; then
      kill -s KILL "$process"
    fi
  done
}

# timeout leads a process group of its own, which Ctrl-C does not reach.
timeout -k 2 "$seconds" "$@" <"$input" >"$folder/out" 2>"$folder/err" &
group=$! signal=TERM
trap 'end_all; exit 130' INT TERM HUP
wait "$group" 2>/dev/null
status=$?
[ "$status" != 124 ] || signal=0
end_all
exit "$status"
