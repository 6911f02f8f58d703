# shellcheck shell=sh
# In a job's directory, prints three lines: its phase, its exit status, and Slurm's reason.
# It looks for the process before the status, so that a job that ends meanwhile is not taken for lost.
phase=lost reason=''
if [ -s status ]; then
  true
elif [ -s slurm-job ]; then
  if said=$(LC_ALL=C squeue --noheader --jobs="$(cat slurm-job)" --format='%T %r' 2>&1); then
    case $said in
      '' | COMPLETED* | FAILED*) ;;
      CANCELLED* | TIMEOUT* | OUT_OF_MEMORY* | PREEMPTED* | NODE_FAIL* | BOOT_FAIL* | DEADLINE*)
        phase=stopped reason=${said%% *}
        ;;
      PENDING* | CONFIGURING* | REQUEUE*) phase=queued reason=${said#* } ;;
      *) phase=running ;;
    esac
  else
    case $said in *'Invalid job id'*) ;; *) phase=unknown reason=$said ;; esac
  fi
elif [ -s host ] && [ "$(cat host)" != "$(uname -n)" ]; then
  phase=unknown reason="it was started on $(cat host)"
elif [ -s pid ] && [ "$(readlink "/proc/$(cat pid)/cwd")" = "$(pwd -P)" ]; then
  phase=running
fi 2>/dev/null

status=$(cat status 2>/dev/null)
[ -z "$status" ] || phase=ended
case $phase in
  ended | lost | stopped)
    words=$(grep -E '\*\*\* JOB |oom.kill' slurm.log 2>/dev/null) && phase=stopped reason=$words
    [ ! -e stopped ] || phase=stopped
    ;;
esac
[ "$reason" != None ] || reason=''
printf '%s\n' "$phase" "$status" "$reason"
