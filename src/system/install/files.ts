import { renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, Failure } from "../../core/text/failure.ts";
import { placeOf } from "../../core/text/path.ts";
import type { Context } from "../context.ts";
import { statOf } from "../disk/read.ts";
import { giveToFolderOwner, makeFolder, writePrivate } from "../disk/write.ts";
import { commonDirOf, gitDirIn, repositoryOf } from "../host/repository.ts";
import { resolve } from "../platform.ts";
import { applyEdit, readForEdit } from "./safe-edit.ts";

// Changes to whole files, none of which overwrites another.

export function createFile(context: Context, file: string, text: string): void {
  makeFolder(dirname(file));
  if (statOf(file)) throw new Failure(`${placeOf(context, file)} already exists. Edit it, or choose another name.`);
  writeFileSync(file, text, { flag: "wx" });
  giveToFolderOwner(file);
}

export function renameFile(context: Context, file: string, to: string): void {
  // Where case does not matter to the file system, the new name finds this same file.
  if (statOf(to) && statOf(to)?.ino !== statOf(file)?.ino)
    throw new Failure(`${placeOf(context, to)} exists, so ${placeOf(context, file)} keeps its name.`);
  renameSync(file, to);
}

export const deleteFile = (file: string): void => rmSync(file, { force: true });

/** Why nothing can be stored in a folder. It really writes, which also finds a full disk. */
export function writeErrorIn(context: Context, dir: string): string | undefined {
  try {
    writePrivate(`${dir}/probe`, "x");
    deleteFile(`${dir}/probe`);
    return undefined;
  } catch (error) {
    return `${placeOf(context, dir)} cannot be written (${codeOf(error)})`;
  }
}

/** Adds a file to its clone's own ignore list. Git is not started: a folder's config can make it run code. */
export function keepOutOfGit(context: Context, path: string): void {
  const root = statOf(path) && repositoryOf(dirname(path))?.root;
  if (!root) return;
  const gitDir = resolve(root, gitDirIn(`${root}/.git`) ?? ".git");
  if (!statOf(`${gitDir}/HEAD`)) return;
  const file = `${commonDirOf(gitDir) ?? gitDir}/info/exclude`;
  const pattern = path.slice(root.length).replace(/[\\*?[]/g, "\\$&");
  const before = readForEdit(file);
  const text = before ?? "";
  if (!text.split(/\r?\n/).includes(pattern))
    applyEdit(context, { file, before, after: `${text}${/[^\n]$/.test(text) ? "\n" : ""}${pattern}\n` });
}
