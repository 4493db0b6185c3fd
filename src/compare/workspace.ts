import { mkdirSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { commonDirOf, gitDirIn, projectRoot, repositoryOf } from "../claude/repository.ts";
import { settingsFile } from "../claude/settings.ts";
import { homeDir, isInside, shortPath } from "../disk/paths.ts";
import { linkTarget, physicalPath } from "../disk/physical.ts";
import { readText, realPath, statOf } from "../disk/read.ts";
import { writePrivate } from "../disk/write.ts";
import { Failure } from "../text/failure.ts";
import { copyTree, type Imprint, imprintOf, restoreTree } from "./tree.ts";

const MAX_FILES = 1_000_000;
const MAX_BYTES = 20 * 2 ** 30;

/** The working tree as it stood at the start, which every run begins from. */
export interface Snapshot {
  source: string;
  root: string;
  /** The launch folder, relative to the root. */
  subfolder: string;
  /** Files that lead to the source by its absolute path. */
  anchored: string[];
}

export function sourceRootOf(dir: string, scratchParent: string): string {
  const root = projectRoot(dir);
  if (isInside(root, realPath(homeDir())) || isInside(root, realPath(scratchParent))) {
    throw new Failure(
      `compare would copy all of ${shortPath(root)}, which holds your home or temporary folder. Run it inside a project.`,
    );
  }
  return root;
}

/** Git's objects never change, so the copy borrows them. Whatever points back at the user's repository stays behind. */
function gitAware(from: string, to: string, isGitDir: boolean): (path: string, stats: Stats) => boolean {
  return (path, stats) => {
    const name = basename(path);
    if (name === ".git" && stats.isSymbolicLink()) return true;
    if (name === ".git" && stats.isFile())
      return (
        path === "/.git" ||
        !isInside(from, resolve(from + dirname(path), gitDirIn(from + path) ?? "/")) ||
        /worktrees\/[^/]+$|^\//.test(gitDirIn(from + path) ?? "")
      );
    if (path.endsWith("/.claude/worktrees")) return true;
    const isGitsOwn =
      (isGitDir || path.includes("/.git/")) &&
      /^(objects|worktrees|index\.lock)$/.test(name) &&
      statOf(`${from}${dirname(path)}/config`);
    if (!isGitsOwn) return false;
    if (name === "objects") {
      mkdirSync(`${to}${path}/info`, { recursive: true });
      writeFileSync(`${to}${path}/info/alternates`, `${from}${path}\n`);
    }
    return true;
  };
}

/** In a linked worktree or a submodule, or as a symlink, `.git` is a pointer. The copy gets a repository of its own. */
function adoptGitDir(source: string, root: string): void {
  const pointer = gitDirIn(`${source}/.git`) ?? linkTarget(`${source}/.git`);
  if (!pointer) return;
  const own = realPath(resolve(source, pointer));
  const common = commonDirOf(own) ?? own;
  copyTree(common, `${root}/.git`, { skip: gitAware(common, `${root}/.git`, true) });
  for (const file of ["HEAD", "index"]) {
    rmSync(`${root}/.git/${file}`, { force: true });
    copyTree(`${own}/${file}`, `${root}/.git/${file}`);
  }
}

/** A linked worktree takes its local settings from the main checkout, which the copy does not have. */
function adoptLocalSettings(source: string, root: string): void {
  const repository = repositoryOf(source);
  const text =
    repository?.root === source && repository.mainRoot !== source ? readText(settingsFile("local", source)) : undefined;
  // Through a symlinked folder we would be writing to the user's own file.
  if (text === undefined || linkTarget(`${root}/.claude`)) return;
  writePrivate(`${root}/.claude/settings.local.json`, text);
}

/** A Python environment's scripts and editable installs, which would run the user's code in place of the copy's. */
function isAnchored(source: string, path: string, stats: Stats): boolean {
  if (!stats.isFile() || stats.size > 2 ** 20) return false;
  const isScript = /\/bin\/[^/]+$/.test(path) && statOf(`${source}${dirname(path)}/../pyvenv.cfg`);
  const text =
    isScript || /\.(pth|egg-link)$|\/__editable__[^/]*\.py$/.test(path) ? (readText(source + path) ?? "") : "";
  return text.includes(source) && !text.includes("\0");
}

export function takeSnapshot(dir: string, source: string, scratch: string): Snapshot {
  const root = `${scratch}/snapshot`;
  const isGitsOwn = gitAware(source, root, false);
  const anchored: string[] = [];
  let [files, bytes] = [0, 0];
  copyTree(source, root, {
    skip(path, stats) {
      if (isGitsOwn(path, stats)) return true;
      if (isAnchored(source, path, stats)) anchored.push(path);
      bytes += stats.size;
      if (++files > MAX_FILES || bytes > MAX_BYTES)
        throw new Failure(
          `${shortPath(source)} holds over a million files or 20 GiB, too much to copy. Run compare in a smaller clone.`,
        );
      return false;
    },
    // A link into the tree must lead into the copy, and one out of it to the same place as before.
    retarget(path, target) {
      const place = physicalPath(target.startsWith("/") ? target : `${source}${dirname(path)}/${target}`);
      if (!isInside(source, place)) return resolve(source + dirname(path), target);
      return target.startsWith("/") || !isInside(source, resolve(source + dirname(path), target))
        ? relative(source + dirname(path), place) || "."
        : target;
    },
  });
  adoptGitDir(source, root);
  const config = readText(`${root}/.git/config`);
  if (config && /^\s*(worktree =|bare = true)/m.test(config))
    writeFileSync(`${root}/.git/config`, config.replace(/^\s*(worktree =.*|bare = true)$/gm, ""));
  adoptLocalSettings(source, root);
  return { source, root, subfolder: relative(source, dir), anchored };
}

/** One job's copy. It keeps its path from run to run, as a user's project does, so the prompt cache behaves the same. */
export class Workspace {
  readonly root: string;
  readonly dir: string;
  private imprint?: Imprint;

  constructor(
    readonly snapshot: Snapshot,
    readonly folder: string,
  ) {
    this.root = `${folder}/${basename(snapshot.source)}`;
    this.dir = resolve(this.root, snapshot.subfolder);
  }

  reset(): void {
    if (!this.imprint) copyTree(this.snapshot.root, this.root);
    this.imprint = this.imprint ? restoreTree(this.snapshot.root, this.root, this.imprint) : imprintOf(this.root);
    const { source, root, anchored } = this.snapshot;
    for (const path of anchored)
      writeFileSync(this.root + path, (readText(root + path) ?? "").split(source).join(this.root));
  }
}
