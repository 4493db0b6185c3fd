import { copyFileSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { modHooksOnWindows, windowsLaunch } from "../../core/host/registration.ts";
import type { Context } from "../context.ts";
import { listFolder, statOf } from "../disk/read.ts";
import { makeFolder, temporaryFolder, writePrivate } from "../disk/write.ts";
import { renameOver } from "../platform.ts";
import { copyBundles } from "./version.ts";

// On Windows a link needs special rights, so `current` is a plain folder there, and the mod and the command are copies.

/** Names the version that `current` stands for. windows-launcher.ts reads it. */
export const versionPointer = (windowsDir: string): string => `${windowsDir}/version`;

const ASIDE = ".old";

function removeUnlessRunning(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // The next install removes it.
  }
}

/** Puts the program that runs us at a path. One that is running there cannot be replaced, but it can be moved aside. */
function placeProgram(path: string): void {
  const [ours, there] = [statOf(process.execPath), statOf(path)];
  if (there?.size !== ours?.size || !readFileSync(path).equals(readFileSync(process.execPath))) {
    makeFolder(dirname(path));
    copyFileSync(process.execPath, `${path}.new`);
    if (there) renameOver(path, `${path}.${process.pid}${ASIDE}`);
    renameOver(`${path}.new`, path);
  }
  for (const { name } of listFolder(dirname(path)))
    if (name.startsWith(`${basename(path)}.`) && name.endsWith(ASIDE)) removeUnlessRunning(`${dirname(path)}/${name}`);
}

/** The pointer changes last and in one step, so that a running hook sees one whole version. */
export function pointAt(app: string, windowsDir: string): void {
  const [program, launcher] = windowsLaunch(windowsDir);
  placeProgram(program);
  // The sh launcher is for a team's shared hooks under Git Bash, which it ends.
  copyBundles(app, [basename(launcher), "run"], windowsDir);
  writePrivate(versionPointer(windowsDir), basename(app));
}

const commandMark = ({ ownDir }: Context): string => `${ownDir}/copied-command`;

/** False where something else has the name. */
export function copyCommand(context: Context, path: string): boolean {
  const isThisProgram = statOf(path)?.ino === statOf(process.execPath)?.ino;
  if (statOf(path) && !statOf(commandMark(context)) && !isThisProgram) return false;
  writePrivate(commandMark(context), "");
  placeProgram(path);
  return true;
}

/** A program that is running can be moved and not deleted. */
function removeProgram(context: Context, path: string): void {
  removeUnlessRunning(path);
  if (statOf(path)) renameSync(path, `${temporaryFolder(context)}/onstyle-removed-${process.pid}-${basename(path)}`);
}

/** The command may be the very program that is running, and a session may be running the hooks' copies. */
export function removePrograms(context: Context, command: string): void {
  if (statOf(commandMark(context))) removeProgram(context, command);
  const { windowsDir } = context;
  for (const { name } of windowsDir ? listFolder(windowsDir) : [])
    if (name.includes(".exe")) removeProgram(context, `${windowsDir}/${name}`);
}

/** Tells our copy of the mod from a folder of the user's own. */
export const modMark = (seat: string): string => `${seat}/.copied-by-onstyle`;

export function copyMod({ bundleDir }: Context, windowsDir: string, seat: string): void {
  writePrivate(modMark(seat), "");
  const commands = listFolder(`${bundleDir}/commands`).map(({ name }) => `commands/${name}`);
  copyBundles(bundleDir, [".claude-plugin/plugin.json", "hooks/mod.js", "mod-state.d.ts", ...commands], seat);
  writePrivate(`${seat}/hooks/hooks.json`, JSON.stringify(modHooksOnWindows(windowsDir), null, 2));
}
