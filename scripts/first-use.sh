#!/bin/sh
# first-use.sh ROOT ENTRY: builds ROOT/dist once, however many hooks ask together. Prints why, where it cannot.
# shellcheck disable=SC3013
cd "$1" || exit
lock=dist.lock log=dist.log manifest=.claude-plugin/plugin.json reflog=.git/logs/HEAD

say() { printf '%s\n' "$1" && exit; }
is_built() { [ -f dist/run ] && [ ! $manifest -nt dist/run ] && [ ! $reflog -nt dist/run ]; }

# A plugin that was added as a folder runs there, and Claude Code installs its packages in a copy.
packages=
for folder in "$PWD" "${CLAUDE_CODE_PLUGIN_CACHE_DIR:-${CLAUDE_CONFIG_DIR:-$HOME/.claude}/plugins}"/cache/*/onstyle/*; do
  if [ -d "$folder/node_modules/esbuild" ] && [ -d "$folder/node_modules/tsx" ] && cmp -s package-lock.json "$folder/package-lock.json"; then
    packages=$(cd "$folder/node_modules" && pwd -P) && break
  fi
done

node=$(onstyle='' /bin/sh src/system/install/run find-node 2>&1) || say "${node#onstyle: }"

if [ "$2" = build ]; then
  ln -s $$ $lock || exit
  [ -e node_modules ] || { ln -sfn "$packages" node_modules && borrowed=yes; }
  is_built || NODE_OPTIONS='' "$node" --import tsx scripts/build.ts >$log 2>&1 && rm -f $log
  # Their times may lie in the future.
  for file in $manifest $reflog; do [ -f $log ] || [ ! "$file" -nt dist/run ] || touch -r "$file" dist/run; done
  [ -z "${borrowed:-}" ] || rm node_modules
  exec rm $lock
fi

[ -n "$packages" ] || is_built || say "the plugin's packages are missing. In $1, run \`npm ci --include=dev\`."
[ -w . ] || say "the plugin cannot be built in its folder. As the owner of $1, run \`npm ci --include=dev\` there."

# A build that failed is tried again by each new session, and not by each of its hooks.
[ "$2" != session-start ] || [ -L $lock ] || rm -f $log

# A hook has 10 seconds. The build goes on where the hook that started it has to give up.
deadline=$(($(date +%s) + 8))
until is_built; do
  if holder=$(readlink $lock); then
    kill -0 "$holder" || [ "$(readlink $lock)" != "$holder" ] || rm -f $lock $log
  elif [ -f $log ]; then
    [ -L $lock ] || is_built || say "the plugin could not be built. $1/$log says why."
  elif [ -z "${started:-}" ] || ! kill -0 "$started"; then
    nohup /bin/sh scripts/first-use.sh . build >/dev/null 2>&1 &
    started=$!
  fi
  [ "$(date +%s)" -lt $deadline ] || say "the plugin is still being built, which takes a few more seconds."
  sleep 0.1
done
