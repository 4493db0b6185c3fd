import { basename, dirname, resolve } from "node:path";
import { readText, realPath, statOf } from "../disk/read.ts";

export interface Repository {
  root: string;
  /** Differs from `root` in a linked worktree. */
  mainRoot: string;
}

/** A folder and its parents, nearest first. */
export function ancestry(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestry(parent)];
}

export function repositoryOf(folder: string): Repository | undefined {
  const root = ancestry(folder).find((dir) => statOf(`${dir}/.git`));
  if (!root) return undefined;
  const gitDir = /^gitdir: (.+)/.exec(readText(`${root}/.git`) ?? "")?.[1];
  const common = gitDir && readText(resolve(root, gitDir, "commondir"))?.trim();
  const commonDir = gitDir && common ? resolve(root, gitDir, common) : "";
  return { root, mainRoot: basename(commonDir) === ".git" ? realPath(dirname(commonDir)) : root };
}

/** The repository's root, else the folder itself. */
export const projectRoot = (folder: string): string => repositoryOf(folder)?.root ?? folder;
