import { constants, copyFileSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { type Context, processContext } from "../context.ts";
import { linkTarget, realPath, statOf } from "../disk/read.ts";
import { giveToFolderOwner, makeFolder } from "../disk/write.ts";
import { executableIn } from "../platform.ts";
import { copyBundles, versionOf } from "./version.ts";

// The build that needs no Node. It lies beside the bundles, in a folder named for its system, where the launcher finds it.

export const isExecutable = ({ bundleDir }: Context): boolean => process.execPath === executableIn(bundleDir);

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

export const removeExecutable = (app: string): void =>
  rmSync(dirname(executableIn(app)), { recursive: true, force: true });

/**
 * Other programs must be able to read the files that the executable holds. Gives a folder that has them: the
 * installed copy, or else one that lasts as long as this process.
 */
export function unpacked(embedded: string): string {
  const context = { ...processContext(), bundleDir: embedded };
  const { files, app, isWhole } = versionOf(context);
  if (isWhole && statOf(executableIn(app))?.size === statOf(process.execPath)?.size) return app;

  const folder = mkdtempSync(`${context.env.TMPDIR || "/tmp"}/onstyle-unpacked-`);
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  copyBundles(embedded, files, folder);
  const executable = executableIn(folder);
  mkdirSync(dirname(executable));
  symlinkSync(process.execPath, executable);
  linkAsNode(executable);
  return folder;
}
