#!/bin/sh
# npm runs this before it packs the package, and when it installs it from git.
set -eu

# npm's global install from git links a temporary clone, deletes it and exits 0. Stop before that.
if [ "${npm_config_global:-}" = true ] && [ -n "${_PACOTE_NO_PREPARE_:-}" ] && [ "${npm_config_install_links:-}" != true ]; then
  echo "onstyle: a global install from git needs --install-links, or npm leaves a broken command." >&2
  echo "Run: npm install --global --install-links URL" >&2
  exit 1
fi

# A pack that was cut short did not put this back.
[ ! -f package.json.full ] || grep -q '"dependencies"' package.json || mv package.json.full package.json
[ -d node_modules/esbuild ] || sh scripts/dependencies.sh .
node --import tsx scripts/build.ts

# The bundles hold their libraries, so the tarball lists none. The postpack script puts the full manifest back.
case ${npm_command:-}:${npm_config_ignore_scripts:-false} in pack:false | publish:false)
  cp package.json package.json.full
  node -e 'const { dependencies, ...packed } = require("./package.json");
    fs.writeFileSync("package.json", JSON.stringify(packed, null, 2))'
  ;;
esac
