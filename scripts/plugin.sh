#!/bin/sh
# The plugin's hooks and mod read this file with `.`, and give its path in $onstyle. It goes on to the launcher.
# Claude Code installs a plugin's packages and runs no build, so the first use of each version, or of a clone's commit, builds.
# shellcheck disable=SC1090,SC2034,SC2154,SC3013
{ # The shell reads up to the closing brace first, so a copy that is cut short or has CRLF runs nothing.
onstyle_plugin=${onstyle%/scripts/*}
onstyle=$onstyle_plugin/dist/run
builder=$onstyle_plugin/scripts/first-use.sh

if [ -f "$builder" ] && { [ ! -f "$onstyle" ] || [ "$onstyle_plugin/.claude-plugin/plugin.json" -nt "$onstyle" ] ||
  [ "$onstyle_plugin/.git/logs/HEAD" -nt "$onstyle" ]; }; then
  [ "${ONSTYLE_DISABLE:-}" != 1 ] || exit 0
  [ "${OS:-}" = Windows_NT ] || onstyle_obstacle=$(/bin/sh "$builder" "$onstyle_plugin" "$1" </dev/null 2>/dev/null)
  # The launcher's source can say what is in the way.
  [ -f "$onstyle" ] || onstyle=$onstyle_plugin/src/system/install/run
fi
. "$onstyle"
}
