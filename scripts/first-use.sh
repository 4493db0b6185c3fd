#!/bin/sh
# first-use.sh ROOT ENTRY: builds ROOT/dist once, however many hooks ask together. Prints why, where it cannot.
# shellcheck disable=SC3013
{ # The shell reads up to the closing brace first, so a copy that is cut short or has CRLF runs nothing.
cd "$1" || exit
lock=dist.lock log=dist.log manifest=.claude-plugin/plugin.json reflog=.git/logs/HEAD

say() { printf '%s\n' "$1" && exit; }
is_built() { [ -f dist/run ] && [ ! $manifest -nt dist/run ] && [ ! $reflog -nt dist/run ]; }

# After a restart, any process can have the id of a builder that was killed.
is_builder() {
  { tr '\0' ' ' <"/proc/$1/cmdline" || ps -ww -o args= -p "$1"; } | grep -q 'first-use\.sh \. build'
}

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
  if is_built || { NODE_OPTIONS='' "$node" --import tsx scripts/build.ts >$log 2>&1 && [ -f dist/run ]; }; then
    rm -f $log
    # Their times may lie in the future.
    for file in $manifest $reflog; do [ ! "$file" -nt dist/run ] || touch -r "$file" dist/run; done
  fi
  [ -z "${borrowed:-}" ] || rm node_modules
  exec rm $lock
fi

[ -n "$packages" ] || is_built || say "the plugin's packages are missing. In $1, run \`npm ci\`."
[ -w . ] || say "the plugin cannot be built in its folder. As the owner of $1, run \`npm ci\` there."

# A build that failed is tried again by each new session, and not by each of its hooks.
[ "$2" != session-start ] || [ -L $lock ] || rm -f $log

# Only the start of a session waits for the build, and for less than its 10 seconds. The build goes on without it.
case $2 in session-start | mod-wanted) patience=8 ;; *) patience=0 ;; esac
deadline=$(($(date +%s) + patience))
until is_built; do
  if holder=$(readlink $lock) && ! is_builder "$holder" && [ "$(readlink $lock)" = "$holder" ]; then rm -f $lock $log; fi
  if [ ! -L $lock ] && [ -f $log ]; then
    [ -L $lock ] || is_built || say "the plugin could not be built. $1/$log says why."
  elif [ ! -L $lock ] && ! kill -0 "${started:-}"; then
    nohup /bin/sh scripts/first-use.sh . build >/dev/null 2>&1 &
    started=$!
  fi
  [ "$(date +%s)" -lt $deadline ] || say "the plugin is still being built, which takes a few more seconds."
  sleep 0.1
done
}
