# shellcheck shell=sh
# Starts run.sh in a session of its own, and returns once that has left ours, which ends with the link.
uname -n >host || exit
setsid sh "$PWD/run.sh" </dev/null >/dev/null 2>&1 &
until [ -s pid ]; do
  kill -0 $! 2>/dev/null || [ -s pid ] || exit
  sleep 0.05
done
