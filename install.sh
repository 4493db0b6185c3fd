#!/bin/sh
# Builds onstyle, registers it with Claude Code and links the command. Options go to `onstyle install`.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

if ! command -v npm >/dev/null ||
  ! node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(process.getBuiltinModule && (a > 20 || b >= 19) ? 0 : 1)' 2>/dev/null; then
  echo "install.sh: onstyle needs Node 20.19, or 22.3 or later, and npm. Install them and run this again, or use the executable of a release, which needs neither." >&2
  exit 1
fi

if [ ! -w "$root" ]; then
  echo "install.sh: onstyle is built in $root, which you cannot write to. Copy it to a folder of your own." >&2
  exit 1
fi

echo "Building onstyle..." >&2
sh "$root/scripts/dependencies.sh" "$root"
(cd "$root" && node --import tsx scripts/build.ts)
exec node "$root/dist/onstyle.cjs" install --link "$@"
