import { renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { damageNotice, LOCATE, launcherPath } from "../../core/host/registration.ts";
import { Failure } from "../../core/text/failure.ts";
import { isInside } from "../../core/text/path.ts";
import { shellWord } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { runsFromSource } from "../context.ts";
import { renewCompileCache } from "../disk/compile-cache.ts";
import { damageFailure } from "../disk/damage.ts";
import { linkTarget, listFolder, physicalPath, readText, realPath, statOf } from "../disk/read.ts";
import { bestEffort } from "../disk/state.ts";
import { hideFromGit, makeFolder, replaceFile, writePrivate } from "../disk/write.ts";
import { relative, removeTree } from "../platform.ts";
import { copyExecutable, isExecutable, removeExecutable } from "./executable.ts";
import { pluginMarkPath, runningBuild } from "./plugin-command.ts";
import { copyBundles, versionOf } from "./version.ts";
import { pointAt, removePrograms, versionPointer } from "./windows.ts";

/** A replaced version stays this long, for the processes that still load their parts from it. */
const GRACE_MS = 7 * 86_400_000;

export const commandPath = ({ home, windowsDir }: Context): string =>
  `${home}/.local/bin/onstyle${windowsDir ? ".exe" : ""}`;

/** The folder of the version that is installed. */
export const installedCopy = ({ ownDir, windowsDir }: Context): string =>
  windowsDir ? `${ownDir}/app/${readText(versionPointer(windowsDir))}` : `${ownDir}/current`;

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

function linkCurrentTo(context: Context, app: string): void {
  if (isExecutable(context)) copyExecutable(app);
  else {
    writePrivate(`${app}/node-path`, `${process.execPath}\n`);
    removeExecutable(app);
  }
  replaceFile(`${app}/onstyle`, commandScript(context), 0o700);
  replaceLink(installedCopy(context), relative(context.ownDir, app));
}

/** Copies the bundles to a folder of their own and then points `current` at it, so that a running hook sees one whole version. */
export function installApp(context: Context): void {
  if (runsFromSource()) throw new Failure("onstyle is not built, so it cannot be installed. Run: ./install.sh");
  const damage = damageFailure(context);
  if (damage) throw damage;
  const { files, app, isWhole } = versionOf(context);
  // A copy that is cut short is not yet `current`, and is found out at the next install.
  if (!isWhole) {
    removeTree(app);
    copyBundles(context.bundleDir, files, app);
  }
  hideFromGit(context.ownDir);
  bestEffort(context, () => renewCompileCache(context));
  const now = new Date();
  const replaced = installedCopy(context);
  if (statOf(replaced) && realPath(replaced) !== realPath(app)) utimesSync(replaced, now, now);
  if (context.windowsDir) pointAt(app, context.windowsDir);
  else linkCurrentTo(context, app);
  for (const { name } of listFolder(dirname(app))) {
    const other = `${dirname(app)}/${name}`;
    const isOld = other !== app && now.getTime() - (statOf(other)?.mtimeMs ?? 0) > GRACE_MS;
    if (isOld) removeTree(other);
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
  removePrograms(context, commandPath(context));
  removeTree(context.ownDir);
}
