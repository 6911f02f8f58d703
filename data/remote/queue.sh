# Runs its arguments, which are srun's command line, on a login host. It is sent as one line without
# these comments, hence the semicolons.
#
# A queued srun reads nothing, so it would not notice that ssh has gone, and its job would stay in
# the queue. Its input therefore passes through a relay, which ends it when the input ends. The
# pause lets a job that is already running tidy up and leave by itself.
# shellcheck shell=sh
relay=$(mktemp -d) && mkfifo "$relay/input" || exit;
exec 3<&0;
{ cat <&3 >"$relay/input"; sleep 2; kill -TERM $$; } >/dev/null 2>&1 &
exec <"$relay/input" 3<&-;
rm -r "$relay";
exec "$@"
