import { basename, dirname } from "node:path";
import { readText, realPath, statOf } from "../disk/read.ts";
import { resolve } from "../platform.ts";

interface Repository {
  root: string;
  /** Differs from `root` in a linked worktree. */
  mainRoot: string;
  /** The one folder that stands for all its worktrees, also where it is bare and so has no main checkout. */
  project: string;
}

/** A folder and its parents, nearest first. */
export function ancestry(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestry(parent)];
}

/** Where a `.git` file points, as written. */
export const gitDirIn = (gitFile: string): string | undefined => /^gitdir: (.+)/.exec(readText(gitFile) ?? "")?.[1];

/** The git folder that a linked worktree's own shares with the main checkout. */
export function commonDirOf(gitDir: string): string | undefined {
  const common = readText(`${gitDir}/commondir`)?.trim();
  return common ? resolve(gitDir, common) : undefined;
}

export function repositoryOf(folder: string): Repository | undefined {
  const root = ancestry(folder).find((dir) => statOf(`${dir}/.git`));
  if (!root) return undefined;
  const gitDir = gitDirIn(`${root}/.git`);
  const commonDir = (gitDir && commonDirOf(resolve(root, gitDir))) ?? "";
  const project = commonDir ? realPath(commonDir).replace(/\/?\.(git|bare)$/, "") : root;
  return { root, mainRoot: basename(commonDir) === ".git" ? realPath(dirname(commonDir)) : root, project };
}

/** The repository's root, else the folder itself. */
export const projectRoot = (folder: string): string => repositoryOf(folder)?.root ?? folder;

/** The root that a path of the project counts from. A worktree of the same repository has a root of its own. */
export function rootFor(path: string, launchRoot: string): string {
  const repository = repositoryOf(dirname(path));
  const isWorktree =
    repository && repository.root !== launchRoot && repository.mainRoot === repositoryOf(launchRoot)?.mainRoot;
  return isWorktree ? repository.root : launchRoot;
}
