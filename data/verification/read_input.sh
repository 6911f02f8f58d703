#!/bin/sh
# Copies standard input to standard output, up to 256 MiB. A pipe that stays silent for half a
# second counts as empty, since CI systems leave one open that never ends.
timeout 0.5 dd bs=1 count=1 2>/dev/null && head -c 268435455
