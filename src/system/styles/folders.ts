import type { Stats } from "node:fs";
import { type Launch, readsSource } from "../../core/host/flags.ts";
import type { Origin } from "../../core/style/style.ts";
import type { Context } from "../context.ts";
import { listFolder, realPath, signatureOf, statOf } from "../disk/read.ts";
import { ancestry, repositoryOf } from "../host/repository.ts";

const MAX_ENTRIES = 20_000;
const MAX_DEPTH = 32;

export interface FoundFile {
  path: string;
  size: number;
  signature: string;
}

export const foundFile = (path: string, stats: Stats): FoundFile => ({
  path,
  size: stats.size,
  signature: signatureOf(stats),
});

export const userStyleFolder = (context: Context): string => `${context.configDir}/output-styles`;

export const styleFolderIn = (dir: string): string => `${dir}/.claude/output-styles`;

/** The folders searched for project styles, nearest first. */
export function projectDirs(context: Context, cwd: string): string[] {
  const repository = repositoryOf(cwd);
  const home = realPath(context.home);
  const dirs: string[] = [];
  for (const dir of ancestry(cwd)) {
    if (dir === home) break;
    dirs.push(dir);
    if (dir === repository?.root) break;
  }
  const borrows = repository && repository.mainRoot !== repository.root && !statOf(styleFolderIn(repository.root));
  return borrows ? [...dirs, repository.mainRoot] : dirs;
}

/** Lowest priority first. */
export function styleFolders(context: Context, launch: Launch): { path: string; origin: Origin }[] {
  const project = readsSource(launch, "project") ? projectDirs(context, launch.cwd).reverse() : [];
  return [
    ...(readsSource(launch, "user") ? [{ path: userStyleFolder(context), origin: "user" } as const] : []),
    ...project.map((dir) => ({ path: styleFolderIn(dir), origin: "project" }) as const),
    { path: styleFolderIn(context.managedDir), origin: "managed" },
  ];
}

/** The regular files at or under a path, in path order. */
export function filesUnder(root: string, { followLinks = true } = {}): FoundFile[] {
  const files: FoundFile[] = [];
  let entries = 0;
  const visit = (path: string, parents: string[]): void => {
    const stats = statOf(path);
    if (stats?.isFile()) files.push(foundFile(path, stats));
    if (!stats?.isDirectory()) return;
    const identity = `${stats.dev}:${stats.ino}`;
    if (parents.includes(identity)) return;
    const children = listFolder(path);
    entries += children.length;
    if (entries > MAX_ENTRIES || parents.length > MAX_DEPTH) {
      throw new Error(`${root} has over ${MAX_ENTRIES} entries or ${MAX_DEPTH} levels. Keep only styles in it.`);
    }
    for (const child of children)
      if (followLinks || !child.isSymbolicLink()) visit(`${path}/${child.name}`, [...parents, identity]);
  };
  visit(root, []);
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}
