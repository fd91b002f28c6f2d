#!/bin/sh
# Stands in for Apache's parquet2tsfile.sh.
exec "$(dirname -- "$0")/csv2tsfile.sh" --format parquet "$@"
