import {
  closeSync,
  type Dirent,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { asRecord, type JsonRecord, parseJson } from "../../core/text/json.ts";
import { isPathHere, isWindows, resolve, spelt } from "../platform.ts";

// To Claude Code a path that cannot be read is a path that is not there, and these readers agree.

/** Paths that were asked about, each with what was there. */
export type PathsRead = Map<string, Stats | undefined>;

const recorders = new Set<PathsRead>();

/** Gives, beside its result, every path that `work` asked about. All the readers here ask `statOf` first. */
export async function recordingPaths<Result>(work: () => Promise<Result>): Promise<[Result, PathsRead]> {
  const paths: PathsRead = new Map();
  recorders.add(paths);
  try {
    return [await work(), paths];
  } finally {
    recorders.delete(paths);
  }
}

export function statOf(path: string): Stats | undefined {
  let stats: Stats | undefined;
  try {
    stats = statSync(path, { throwIfNoEntry: false });
  } catch {
    // It counts as absent.
  }
  for (const paths of recorders) paths.set(path, stats);
  return stats;
}

/** Changes whenever the file does. */
export const signatureOf = (stats: Stats | undefined): string => `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;

/** Regular files only: opening a FIFO would block for ever. */
export function readText(path: string, maxBytes = 16 * 2 ** 20): string | undefined {
  const stats = statOf(path);
  try {
    return stats?.isFile() && stats.size <= maxBytes ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

export const readRecord = (path: string): JsonRecord => asRecord(parseJson(readText(path)));

/** Undefined where the file cannot be opened. */
export function withOpenFile<Result>(path: string, use: (fd: number) => Result): Result | undefined {
  let fd: number;
  try {
    fd = openSync(path, "r");
  } catch {
    return undefined;
  }
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

export function readAt(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, position));
}

export function listFolder(path: string): Dirent[] {
  try {
    return statOf(path)?.isDirectory() ? readdirSync(path, { withFileTypes: true }) : [];
  } catch {
    return [];
  }
}

/** Every path under a folder, from there. It throws where a part cannot be listed. */
export const pathsUnder = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).map(spelt).sort();

export function realPath(path: string): string {
  try {
    return spelt(realpathSync.native(path));
  } catch {
    return spelt(path);
  }
}

/** The last `length` bytes of a regular file. */
export function readTail(path: string, length: number): Buffer | undefined {
  const stats = statOf(path);
  const start = Math.max((stats?.size ?? 0) - length, 0);
  return stats?.isFile() ? withOpenFile(path, (fd) => readAt(fd, start, stats.size - start)) : undefined;
}

const MAX_LINKS = 40;

export function linkTarget(path: string): string | undefined {
  try {
    return spelt(readlinkSync(path));
  } catch {
    return undefined;
  }
}

/** Windows takes `..` by its text, and alone knows its junctions, short names and the true case of a name. */
function physicalOnWindows(path: string): string {
  if (statOf(path) || dirname(path) === path) return realPath(path);
  // Windows drops the dots and spaces that end a name.
  return `${physicalOnWindows(dirname(path)).replace(/\/$/, "")}/${basename(path).replace(/[. ]+$/, "")}`;
}

/** Where a write to an absolute path lands. Unlike realpath, it works for what does not exist yet. */
export function physicalPath(path: string): string {
  if (isWindows()) return isPathHere(spelt(path)) ? physicalOnWindows(resolve(path)) : path;
  const remaining = path.split("/").reverse();
  let reached = "/";
  let links = 0;
  for (let part = remaining.pop(); part !== undefined; part = remaining.pop()) {
    const next = part === ".." ? dirname(reached) : join(reached, part);
    const target = links < MAX_LINKS ? linkTarget(next) : undefined;
    if (target === undefined) {
      reached = next;
      continue;
    }
    links++;
    if (target.startsWith("/")) reached = "/";
    remaining.push(...target.split("/").reverse());
  }
  return reached;
}
