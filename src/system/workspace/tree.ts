import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  type Stats,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { codeOf } from "../../core/text/failure.ts";
import { signatureOf } from "../disk/read.ts";

interface CopyRules {
  /** Called with each path relative to the root; true leaves it out. */
  skip?(path: string, stats: Stats): boolean;
  retarget?(path: string, target: string): string;
  /** Ends the copying, with its reason thrown. */
  signal?: AbortSignal;
}

/** Files are copied synchronously, which is quicker. This often, a signal gets its turn. */
const TURN_MS = 20;
let lastTurn = 0;

/** Times are kept, as git and make judge files by them. Sockets, FIFOs and what we may not read are left out. */
export async function copyTree(from: string, to: string, rules: CopyRules = {}, path = ""): Promise<void> {
  if (performance.now() - lastTurn > TURN_MS) {
    await nextTurn();
    lastTurn = performance.now();
  }
  rules.signal?.throwIfAborted();
  const [source, destination] = [from + path, to + path];
  try {
    const stats = lstatSync(source);
    if (rules.skip?.(path, stats)) return;
    if (stats.isSymbolicLink())
      symlinkSync(rules.retarget?.(path, readlinkSync(source)) ?? readlinkSync(source), destination);
    if (stats.isFile()) {
      // Without EXCL the new file is truncated first, which makes ext4 write it out at once.
      copyFileSync(source, destination, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
      utimesSync(destination, stats.atimeMs / 1000, stats.mtimeMs / 1000);
    }
    if (!stats.isDirectory()) return;
    mkdirSync(destination, { recursive: true, mode: stats.mode | 0o700 });
    for (const name of readdirSync(source)) await copyTree(from, to, rules, `${path}/${name}`);
  } catch (error) {
    if (codeOf(error) !== "EACCES" && codeOf(error) !== "ENOENT") throw error;
  }
}

/** Also where a run has taken away a folder's write permission. */
export function removeTree(path: string): void {
  const unlock = (folder: string): void => {
    chmodSync(folder, 0o700);
    for (const entry of readdirSync(folder, { withFileTypes: true }))
      if (entry.isDirectory()) unlock(`${folder}/${entry.name}`);
  };
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    unlock(path);
    rmSync(path, { recursive: true, force: true });
  }
}

/** What a tree held at some moment. A file's ctime changes with any write, and cannot be set back. */
export type Imprint = string | { mode: number; children: Map<string, Imprint> };

export function imprintOf(path: string): Imprint {
  const stats = lstatSync(path);
  if (!stats.isDirectory()) return signatureOf(stats);
  return { mode: stats.mode, children: new Map(readdirSync(path).map((name) => [name, imprintOf(`${path}/${name}`)])) };
}

/** Makes a copy equal to its original again by redoing only what changed, which is far quicker than a new copy. */
export async function restoreTree(
  original: string,
  copy: string,
  imprint: Imprint,
  signal: AbortSignal,
  path = "",
): Promise<Imprint> {
  const stats = lstatSync(copy + path, { throwIfNoEntry: false });
  if (stats && imprint === signatureOf(stats)) return imprint;
  if (typeof imprint === "object" && stats?.mode === imprint.mode) {
    for (const name of readdirSync(copy + path)) if (!imprint.children.has(name)) removeTree(`${copy}${path}/${name}`);
    for (const [name, child] of imprint.children)
      imprint.children.set(name, await restoreTree(original, copy, child, signal, `${path}/${name}`));
    return imprint;
  }
  removeTree(copy + path);
  await copyTree(original, copy, { signal }, path);
  return imprintOf(copy + path);
}
