import { renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, relative } from "node:path";
import { damageNotice, LOCATE, launcherPath } from "../../core/host/registration.ts";
import { Failure } from "../../core/text/failure.ts";
import { isInside } from "../../core/text/path.ts";
import { shellWord } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { runsFromSource } from "../context.ts";
import { damageFailure } from "../disk/damage.ts";
import { linkTarget, listFolder, physicalPath, statOf } from "../disk/read.ts";
import { hideFromGit, makeFolder, replaceFile, writePrivate } from "../disk/write.ts";
import { copyExecutable, isExecutable, removeExecutable } from "./executable.ts";
import { pluginMarkPath, runningBuild } from "./plugin-command.ts";
import { copyBundles, versionOf } from "./version.ts";

/** A replaced version stays this long, for the processes that still load their parts from it. */
const GRACE_MS = 7 * 86_400_000;

export const commandPath = (context: Context): string => `${context.home}/.local/bin/onstyle`;

function replaceLink(path: string, target: string): void {
  if (linkTarget(path) === target) return;
  const temporary = `${path}.${process.pid}.tmp`;
  symlinkSync(target, temporary);
  renameSync(temporary, path);
}

/** A whole launcher replaces this shell or clears its trap, so the trap runs only where files are damaged. */
const commandScript = (context: Context): string => `#!/bin/sh
onstyle=${shellWord(launcherPath(context))}
[ -f "$onstyle" ] || ${LOCATE}
trap 'echo "onstyle: ${damageNotice(false)}" >&2; exit 1' EXIT
set -- onstyle "$@"
. "$onstyle"
`;

/** Copies the bundles to a folder of their own and then points `current` at it, so that a running hook sees one whole version. */
export function installApp(context: Context): void {
  if (runsFromSource()) throw new Failure("onstyle is not built, so it cannot be installed. Run: ./install.sh");
  const damage = damageFailure(context);
  if (damage) throw damage;
  const { files, app, isWhole } = versionOf(context);
  // A copy that is cut short is not yet `current`, and is found out at the next install.
  if (!isWhole) {
    rmSync(app, { recursive: true, force: true });
    copyBundles(context.bundleDir, files, app);
  }
  hideFromGit(context.ownDir);
  if (isExecutable(context)) copyExecutable(app);
  else {
    writePrivate(`${app}/node-path`, `${process.execPath}\n`);
    removeExecutable(app);
  }
  replaceFile(`${app}/onstyle`, commandScript(context), 0o700);

  const current = dirname(launcherPath(context));
  const now = new Date();
  if (statOf(current) && linkTarget(current) !== relative(context.ownDir, app)) utimesSync(current, now, now);
  replaceLink(current, relative(context.ownDir, app));
  for (const { name } of listFolder(dirname(app))) {
    const other = `${dirname(app)}/${name}`;
    const isOld = other !== app && now.getTime() - (statOf(other)?.mtimeMs ?? 0) > GRACE_MS;
    if (isOld) rmSync(other, { recursive: true, force: true });
  }
}

export function installCopyOfPlugin(context: Context): void {
  installApp(context);
  writePrivate(pluginMarkPath(context), runningBuild(context));
}

/** Links a path to a `part` of the installed copy. False where something else has the name. */
export function linkToCurrent(context: Context, path: string, part: "" | "/onstyle"): boolean {
  if (statOf(path) && !linkTarget(path)?.endsWith(`/onstyle/current${part}`)) return false;
  makeFolder(dirname(path));
  // The mod's link travels with Claude Code's folder, which may be mounted or synced under another home.
  const fromMod = relative(physicalPath(dirname(path)), `${physicalPath(context.configDir)}/onstyle/current`);
  replaceLink(path, part ? `${context.ownDir}/current${part}` : fromMod);
  return true;
}

export function purge(context: Context): void {
  if (isInside(context.ownDir, linkTarget(commandPath(context)) ?? "")) rmSync(commandPath(context));
  rmSync(context.ownDir, { recursive: true, force: true });
}
