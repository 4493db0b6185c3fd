#!/bin/sh
# dependencies.sh FOLDER: installs FOLDER's locked packages, unless they are there already.
set -eu
cd "$1"
stamp=node_modules/.onstyle-lock.json
cmp -s package-lock.json "$stamp" && exit 0
# Someone has run npm here themselves.
[ ! -f "$stamp" ] && [ -d node_modules ] && npm ls --include=dev --no-global --prefix . >/dev/null 2>&1 && cp package-lock.json "$stamp" && exit 0
# A global or production install that runs this must not pass those settings on.
npm ci --include=dev --ignore-scripts --no-global --no-dry-run --prefix . --prefer-offline --no-audit --no-fund --loglevel error >&2
cp package-lock.json "$stamp"
