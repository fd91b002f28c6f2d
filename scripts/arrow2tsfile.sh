#!/bin/sh
# Stands in for Apache's arrow2tsfile.sh.
exec "$(dirname -- "$0")/csv2tsfile.sh" --format arrow "$@"
