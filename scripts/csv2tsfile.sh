#!/bin/sh
# Stands in for Apache's csv2tsfile.sh. It runs this checkout's build of rowmill,
# or else the one on PATH, or else builds one.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
rowmill=$root/dist/bin/rowmill
if [ ! -x "$rowmill" ]; then
  if command -v rowmill >/dev/null; then
    rowmill=rowmill
  elif ! go build -C "$root" -trimpath -o dist/bin/ ./core/cmd/rowmill; then
    echo "csv2tsfile: rowmill is not on PATH and could not be built; it needs Go" >&2
    exit 1
  fi
fi
exec "$rowmill" csv2tsfile "$@"
