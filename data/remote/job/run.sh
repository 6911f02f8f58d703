#!/bin/sh
# Runs a detached job from its directory, as the leader of a session or as Slurm's batch script.
# Any arguments are a command that starts the program, such as srun with its options.
# It leaves the program's exit status in `status`, and the file `stopped` if a signal ended the job.
[ -z "${SLURM_JOB_ID-}" ] || [ -e host ] || echo "$SLURM_JOB_ID" >slurm-job
trap 'true >stopped' HUP INT TERM
echo $$ >pid
"$@" sh "$PWD/program.sh" </dev/null >stdout 2>stderr
status=$?
echo $status >status.new && mv status.new status

# Slurm itself ends what the program has left running.
trap '' TERM
[ ! -e host ] || kill -s TERM 0
exit $status
