#!/bin/sh
# dependencies.sh FOLDER...: installs each folder's locked packages, unless they are there already.
set -eu
# A global or production install that runs this must not pass those settings on.
npm_here() { npm "$@" --include=dev --no-global --no-dry-run --prefix "$folder"; }

for folder; do
  lock=$folder/package-lock.json installed=$folder/node_modules/.onstyle-lock.json
  cmp -s "$lock" "$installed" && continue
  # Without our record, someone may have run npm there themselves.
  if [ -f "$installed" ] || [ ! -d "$folder/node_modules" ] || ! npm_here ls >/dev/null 2>&1; then
    npm_here ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel error >&2
  fi
  cp "$lock" "$installed"
done
