import { createHash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, relative } from "node:path";
import { LOCATE, launcherPath } from "../../core/host/registration.ts";
import { isInside } from "../../core/text/path.ts";
import { shellWord } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { linkTarget, listFolder, physicalPath, statOf } from "../disk/read.ts";
import { hideFromGit, makeFolder, replaceFile, writePrivate } from "../disk/write.ts";

/** A replaced version stays this long, for the processes that still load their parts from it. */
const GRACE_MS = 7 * 86_400_000;
const MACHINE_FILES = /^(node-path|onstyle)(\.\d+\.tmp)?$/;

export const commandPath = (context: Context): string => `${context.home}/.local/bin/onstyle`;

const bundleFiles = (context: Context): string[] =>
  readdirSync(context.bundleDir, { recursive: true, encoding: "utf8" })
    .filter((file) => !MACHINE_FILES.test(file) && statOf(`${context.bundleDir}/${file}`)?.isFile())
    .sort();

function digestOf(folder: string, files: string[]): string {
  const hash = createHash("sha256");
  for (const file of files)
    hash.update(file).update(statOf(`${folder}/${file}`) ? readFileSync(`${folder}/${file}`) : "");
  return hash.digest("hex").slice(0, 12);
}

function replaceLink(path: string, target: string): void {
  if (linkTarget(path) === target) return;
  const temporary = `${path}.${process.pid}.tmp`;
  symlinkSync(target, temporary);
  renameSync(temporary, path);
}

/** Copies the bundles to a folder of their own and then points `current` at it, so that a running hook sees one whole version. */
export function installApp(context: Context): void {
  const files = bundleFiles(context);
  const digest = digestOf(context.bundleDir, files);
  const apps = `${context.ownDir}/app`;
  const app = `${apps}/${digest}`;
  // A copy that is cut short is not yet `current`, and fails this test at the next install.
  if (digestOf(app, files) !== digest) {
    rmSync(app, { recursive: true, force: true });
    for (const file of files) writePrivate(`${app}/${file}`, readFileSync(`${context.bundleDir}/${file}`));
  }
  hideFromGit(context.ownDir);
  writePrivate(`${app}/node-path`, `${process.execPath}\n`);
  const command = `#!/bin/sh\nonstyle=${shellWord(launcherPath(context))}\n[ -f "$onstyle" ] || ${LOCATE}\nset -- onstyle "$@"\n. "$onstyle"\n`;
  replaceFile(`${app}/onstyle`, command, 0o700);

  const current = dirname(launcherPath(context));
  const now = new Date();
  if (statOf(current) && linkTarget(current) !== relative(context.ownDir, app)) utimesSync(current, now, now);
  replaceLink(current, relative(context.ownDir, app));
  for (const { name } of listFolder(apps)) {
    const isOld = name !== digest && now.getTime() - (statOf(`${apps}/${name}`)?.mtimeMs ?? 0) > GRACE_MS;
    if (isOld) rmSync(`${apps}/${name}`, { recursive: true, force: true });
  }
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
