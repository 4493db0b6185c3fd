import { constants, copyFileSync, lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import type { Context } from "../context.ts";
import { linkTarget, listFolder, realPath, statOf } from "../disk/read.ts";
import { giveToFolderOwner, makeFolder, temporaryFolder } from "../disk/write.ts";
import { executableIn, isOnBun, isWindows, machineKey, removeTree, startOf } from "../platform.ts";
import { copyBundles, versionOf } from "./version.ts";

// The build that needs no Node. It lies beside the bundles, in a folder named for its system, where the launcher finds it.

export const isExecutable = ({ bundleDir }: Context): boolean =>
  isWindows() ? isOnBun() : process.execPath === executableIn(bundleDir);

/** A comparison's checks have the executable's folder at the end of their PATH. Under this name it runs a script. */
function linkAsNode(executable: string): void {
  const link = `${dirname(executable)}/node`;
  if (!linkTarget(link)) symlinkSync("onstyle", link);
}

/** Other systems that share the home keep theirs. */
export function copyExecutable(app: string): void {
  const executable = executableIn(app);
  if (realPath(process.execPath) === realPath(executable)) return;
  const temporary = `${executable}.${process.pid}.tmp`;
  makeFolder(dirname(executable), 0o700);
  try {
    copyFileSync(process.execPath, temporary, constants.COPYFILE_FICLONE);
    giveToFolderOwner(temporary);
    renameSync(temporary, executable);
  } finally {
    rmSync(temporary, { force: true });
  }
  linkAsNode(executable);
}

export const removeExecutable = (app: string): void => removeTree(dirname(executableIn(app)));

/** A signal ends a process before it can remove its folder, so the next one does. */
function removeAbandoned(parent: string, prefix: string): void {
  for (const { name } of listFolder(parent).filter((entry) => entry.name.startsWith(prefix))) {
    const [path, pid] = [`${parent}/${name}`, Number.parseInt(name.slice(prefix.length), 10)];
    const isOurs = lstatSync(path, { throwIfNoEntry: false })?.uid === (process.getuid?.() ?? 0);
    if (isOurs && !startOf(pid)) removeTree(path);
  }
}

/**
 * Other programs must be able to read the files that the executable holds, which are the context's bundles. Gives a
 * folder that has them: the installed copy, or else one that lasts as long as this process.
 */
export function unpacked(context: Context): string {
  const [parent, prefix] = [temporaryFolder(context), `onstyle-unpacked-${machineKey()}-`];
  removeAbandoned(parent, prefix);
  const { files, app, isWhole } = versionOf(context);
  if (isWhole && (isWindows() || statOf(executableIn(app))?.size === statOf(process.execPath)?.size)) return app;

  const folder = mkdtempSync(`${parent}/${prefix}${process.pid}-`);
  process.on("exit", () => removeTree(folder));
  copyBundles(context.bundleDir, files, folder);
  if (isWindows()) return folder;
  const executable = executableIn(folder);
  mkdirSync(dirname(executable));
  symlinkSync(process.execPath, executable);
  linkAsNode(executable);
  return folder;
}
