# shellcheck shell=sh
# In the directory of a job that has not ended, stops it. It fails if the job is still there after a
# minute.
if [ -s slurm-job ]; then
  job=$(cat slurm-job)
  scancel "$job" && true >stopped || exit
  is_alive() { squeue --noheader --jobs="$job" --states=PD,R,CF,CG,S 2>/dev/null | grep -q .; }
  insist() { true; }
elif [ "$(cat host)" = "$(uname -n)" ]; then
  group=$(cat pid)
  true >stopped && kill -s TERM -- "-$group" || exit
  is_alive() { [ "$(readlink "/proc/$group/cwd")" = "$(pwd -P)" ]; }
  insist() { kill -s KILL -- "-$group"; }
else
  echo "it was started on $(cat host)" >&2
  exit 1
fi

for pause in 0.1 0.2 0.5 1 1 2 5 10 20 20; do
  sleep $pause
  is_alive || exit 0
  [ $pause != 2 ] || insist
done
exit 1
