#!/bin/sh
# Installs what the tests need, builds, and runs them (or the --bench, or the manual's --pictures) apart from
# your own set-up: a throwaway HOME, an empty environment and, wherever unshare is permitted, no network but loopback.
# With --executable first, they use this system's executable in the place of the Node package.
set -eu
cd "$(dirname "$0")/.."
sh scripts/dependencies.sh . tests tests/host

# An install from git ignores the lock file, so npm's cache also needs the libraries' newest versions.
unlocked=tests/node_modules/.unlocked
if ! cmp -s package.json $unlocked/installed.json; then
  mkdir -p $unlocked && cp package.json $unlocked
  npm install --prefix $unlocked --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel error >&2
  rm -r $unlocked/node_modules && mv $unlocked/package.json $unlocked/installed.json
fi

# `npm run bench -- --executable` gives the two the other way round.
[ "${1:-} ${2:-}" != "--bench --executable" ] || { shift 2 && set -- --executable --bench "$@"; }
executable=
if [ "${1:-}" = --executable ]; then
  shift
  system=$(node -p 'process.platform + "-" + process.arch')
  node --import tsx scripts/release.ts "$system"
  executable=$PWD/release/onstyle-$system
else
  node --import tsx scripts/build.ts
fi

if [ "${1:-}" = --bench ]; then
  shift
  npm install --prefix bench/peers --no-package-lock --ignore-scripts --no-audit --no-fund --silent
  set -- node --import tsx bench/main.ts "$@"
elif [ "${1:-}" = --pictures ]; then
  set -- node --import tsx tests/manual/pictures.ts
else
  set -- node tests/node_modules/vitest/vitest.mjs run "$@"
fi

scratch=$(mktemp -d /tmp/onstyle-test.XXXXXX)
trap 'chmod -R u+rwX "$scratch"; rm -rf "$scratch"' EXIT

# The launcher looks for Node beyond PATH too, so for the executable it moves to where only the tests know it.
if [ -n "$executable" ] && unshare -m true 2>/dev/null; then
  # shellcheck disable=SC2016
  set -- unshare -m sh -ec 'mkdir "$0" && own=$(node -p process.execPath)
    for node in /usr/bin/node /usr/local/bin/node; do
      [ -f $node ] || continue
      [ ! $node -ef "$own" ] || cp $node "$0/node"
      mount --bind /dev/null $node
    done
    PATH=$0:$PATH exec "$@"' "$scratch/bin" "$@"
fi

# shellcheck disable=SC2016
loopback='PATH=$PATH:/usr/sbin:/sbin ip link set lo up'
for flags in -n "-cn --keep-caps"; do
  # shellcheck disable=SC2086
  if unshare $flags sh -c "$loopback" 2>/dev/null; then
    set -- unshare $flags sh -c "$loopback"' && exec "$@"' sh "$@"
    break
  fi
done

# The install tests run offline, from the npm cache that the lines above filled.
env -i HOME="$scratch" TMPDIR="$scratch" PATH="$PATH" TERM="${TERM:-dumb}" CI="${CI:-}" NO_COLOR="${NO_COLOR:-}" \
  TEST_NPM_CACHE="$(npm config get cache)" TEST_NPM_REGISTRY="$(npm config get registry)" \
  TEST_EXECUTABLE="$executable" TEST_CLAUDE="${TEST_CLAUDE:-}" TEST_SCALE="${TEST_SCALE:-1}" TEST_SEED="${TEST_SEED:-}" "$@"
