import { closeSync, mkdirSync, mkdtempSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../../core/text/failure.ts";
import type { Context } from "../context.ts";

type Data = string | Uint8Array | Uint8Array[];

export function creatingPrivateFolder(path: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    write();
  }
}

/**
 * Whole or not at all. write-file-atomic is too slow to load in a hook, and on a full disk it
 * takes a short write for a whole one.
 */
export function replaceFile(path: string, data: Data, mode: number, beforeRename?: (fd: number) => void): void {
  const temporary = `${path}.${process.pid}.tmp`;
  const fd = openSync(temporary, "w", mode);
  try {
    for (const part of Array.isArray(data) ? data : [data]) writeFileSync(fd, part);
    beforeRename?.(fd);
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  } finally {
    closeSync(fd);
  }
}

export const writePrivate = (path: string, data: Data): void =>
  creatingPrivateFolder(path, () => replaceFile(path, data, 0o600));

/** A temporary folder with these files in it, for as long as `use` takes. */
export async function inScratchFolder<Result>(
  { env }: Context,
  files: Record<string, string>,
  use: (dir: string) => Promise<Result>,
): Promise<Result> {
  const dir = mkdtempSync(`${env.TMPDIR || "/tmp"}/onstyle-scratch-`);
  try {
    for (const [path, text] of Object.entries(files)) writePrivate(`${dir}/${path}`, text);
    return await use(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Writes at once, as an exit may follow. A number is a file descriptor. */
export const writeOutput = (target: string | 1 | 2, text: string): void => writeFileSync(target, text);
