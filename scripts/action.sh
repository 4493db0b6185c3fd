#!/bin/sh
# What the GitHub Action runs, in the repository that it checks. action.yml sets RANGE, BEFORE, TITLE and BODY.
set -eu
action=$(dirname "$0")/..
[ -f "$action/dist/onstyle.cjs" ] || (cd "$action" && sh scripts/dependencies.sh . && node --import tsx scripts/build.ts)

# The push that makes a branch has only zeros before it.
case ${BEFORE:-} in *[!0]*) RANGE=${RANGE:-$BEFORE..HEAD} ;; esac

status=0
node "$action/dist/onstyle.cjs" check ${RANGE:+-- "$RANGE"} || status=$?
if [ -n "${TITLE:-}" ]; then
  printf '%s\n%s\n' "$TITLE" "${BODY:-}" | node "$action/dist/onstyle.cjs" check --in pull-request - || status=$?
fi
exit "$status"
