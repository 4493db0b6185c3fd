import {
  closeSync,
  existsSync,
  lchownSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../../core/text/failure.ts";
import type { Context } from "../context.ts";
import { isWindows, removeTree, renameOver, resolve, temporaryFolderIn } from "../platform.ts";

type Data = string | Uint8Array | Uint8Array[];

/** What root makes in someone's folder is theirs, so that one run under sudo takes nothing from them. */
export function giveToFolderOwner(path: string): void {
  if (process.getuid?.() !== 0) return;
  try {
    const { uid, gid } = statSync(dirname(path));
    if (uid !== 0) lchownSync(path, uid, gid);
  } catch {
    // A file system that refuses this chooses the owner itself.
  }
}

export function makeFolder(path: string, mode?: number): void {
  if (existsSync(path)) return;
  if (dirname(path) !== path) makeFolder(dirname(path), mode);
  mkdirSync(path, { recursive: true, mode });
  giveToFolderOwner(path);
}

/** Claude Code's folder is often a git repository, and ours holds prompts and copies of settings. */
export function hideFromGit(ownDir: string): void {
  if (!existsSync(`${ownDir}/.gitignore`)) replaceFile(`${ownDir}/.gitignore`, "*\n", 0o600);
}

const OWN_FOLDER = /^.*\/onstyle(?=\/(app|backups|comparisons|history|receipts|state)\/)/;

export function creatingPrivateFolder(path: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    makeFolder(dirname(path), 0o700);
    const ownDir = OWN_FOLDER.exec(path)?.[0];
    if (ownDir) hideFromGit(ownDir);
    write();
  }
}

/**
 * Whole or not at all. write-file-atomic is too slow to load in a hook, and on a full disk it
 * takes a short write for a whole one.
 */
export function replaceFile(path: string, data: Data, mode: number, beforeRename?: (fd: number) => void): void {
  // Machines that share a home also share process ids.
  const temporary = `${path}.${process.pid}${Math.floor(Math.random() * 1e6)}.tmp`;
  const fd = openSync(temporary, "w", mode);
  try {
    giveToFolderOwner(temporary);
    for (const part of Array.isArray(data) ? data : [data]) writeFileSync(fd, part);
    beforeRename?.(fd);
    renameOver(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  } finally {
    closeSync(fd);
  }
}

export const writePrivate = (path: string, data: Data): void =>
  creatingPrivateFolder(path, () => replaceFile(path, data, 0o600));

export const temporaryFolder = ({ env }: Context): string => temporaryFolderIn(env);

/** A temporary folder with these files in it, for as long as `use` takes. */
export async function inScratchFolder<Result>(
  context: Context,
  files: Record<string, string>,
  use: (dir: string) => Promise<Result>,
): Promise<Result> {
  const dir = mkdtempSync(`${temporaryFolder(context)}/onstyle-scratch-`);
  try {
    for (const [path, text] of Object.entries(files)) writePrivate(`${dir}/${path}`, text);
    return await use(dir);
  } finally {
    removeTree(dir);
  }
}

/** Writes at once, as an exit may follow. A number is a file descriptor. */
export const writeOutput = (target: string | 1 | 2, text: string): void =>
  // On Windows the executable cannot write to a relative path.
  writeFileSync(typeof target === "string" && isWindows() ? resolve(target) : target, text);
