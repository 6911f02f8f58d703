# shellcheck shell=sh
# The end of a job's program.sh, whose start has set its directory, its variables and "$@".
# Into a file, the C library and Python would hold output back, and lose it if the job is stopped.
# AddressSanitizer would refuse to start after the library that stdbuf loads.
export PYTHONUNBUFFERED=1 ASAN_OPTIONS="verify_asan_link_order=0${ASAN_OPTIONS:+:$ASAN_OPTIONS}"
! command -v stdbuf >/dev/null || set -- stdbuf -oL "$@"
exec "$@"
