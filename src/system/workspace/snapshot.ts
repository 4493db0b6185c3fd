import { mkdirSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { allowsPush } from "../../core/comparison/containment.ts";
import type { Experiment } from "../../core/comparison/experiment.ts";
import { Failure } from "../../core/text/failure.ts";
import { isInside, shortPath } from "../../core/text/path.ts";
import type { Context } from "../context.ts";
import { linkTarget, physicalPath, readText, realPath, statOf } from "../disk/read.ts";
import { writePrivate } from "../disk/write.ts";
import { ancestry, commonDirOf, gitDirIn, projectRoot, repositoryOf } from "../host/repository.ts";
import { settingsFile } from "../host/settings.ts";
import { copyTree } from "./tree.ts";

/** What Claude Code reads from the folders above the one that it starts in. */
const PARENT_FILES = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules", ".mcp.json"];
const TOP_CONFIG = "/.git/config";
export const MEMORY = ".memory";
const NO_PUSH = '\n[url "/no-push-from-a-comparison/"]\n\tpushInsteadOf =\n';

const MAX_FILES = 1_000_000;
const MAX_BYTES = 20 * 2 ** 30;

/** A copy of the user's tree, which is `source`. */
export interface Copy {
  source: string;
  /** Holds the copy, the instructions of the folders above it, and the project's memory, and is thrown away with them. */
  folder: string;
  root: string;
  /** Where a session starts. */
  dir: string;
}

/** The tree as it stood at the start, which every run begins from. `anchored` files name the source by its path. */
export type Snapshot = Copy & { anchored: string[] };

export function sourceRootOf(context: Context, dir: string, scratchParent: string): string {
  const root = projectRoot(dir);
  if (isInside(root, realPath(context.home)) || isInside(root, realPath(scratchParent))) {
    throw new Failure(
      `compare would copy all of ${shortPath(context, root)}, which contains your home or temporary folder. Run it inside a project.`,
    );
  }
  return root;
}

/** Git's objects never change, so the copy borrows them. Whatever points back at the user's repository stays behind. */
function gitAware(from: string, to: string, isGitDir: boolean): (path: string, stats: Stats) => boolean {
  return (path, stats) => {
    const name = basename(path);
    if (name === ".git" && !stats.isDirectory()) {
      // Only a submodule's pointer, which is relative and stays in the tree, leads to the same place in the copy.
      const pointer = (stats.isFile() && gitDirIn(from + path)) || "/";
      return (
        /worktrees\/[^/]+$|^\//.test(pointer) ||
        path === "/.git" ||
        !isInside(from, resolve(from + dirname(path), pointer))
      );
    }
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
async function adoptGitDir(source: string, root: string, signal: AbortSignal): Promise<void> {
  const pointer = gitDirIn(`${source}/.git`) ?? linkTarget(`${source}/.git`);
  if (!pointer) return;
  const own = realPath(resolve(source, pointer));
  const common = commonDirOf(own) ?? own;
  await copyTree(common, `${root}/.git`, { signal, skip: gitAware(common, `${root}/.git`, true) });
  for (const file of ["HEAD", "index"]) {
    rmSync(`${root}/.git/${file}`, { force: true });
    await copyTree(`${own}/${file}`, `${root}/.git/${file}`);
  }
}

/** A linked worktree takes its local settings from the main checkout, which the copy does not have. */
function adoptLocalSettings(context: Context, source: string, root: string): void {
  const isLinked = (repositoryOf(source)?.mainRoot ?? source) !== source;
  const text = isLinked && statOf(`${source}/.git`) && readText(settingsFile(context, "local", source));
  // Through a symlinked folder we would be writing to the user's own file.
  if (text && !linkTarget(`${root}/.claude`)) writePrivate(`${root}/.claude/settings.local.json`, text);
}

/** A Python environment's scripts and editable installs, which would run the user's code in place of the copy's. */
function isAnchored(source: string, path: string, stats: Stats): boolean {
  const isScript = /\/bin\/[^/]+$/.test(path) && statOf(`${source}${dirname(path)}/../pyvenv.cfg`);
  if (!stats.isFile() || !(isScript || /\.(pth|egg-link)$|\/__editable__[^/]*\.py$/.test(path))) return false;
  const text = readText(source + path, 2 ** 20) ?? "";
  return text.includes(source) && !text.includes("\0");
}

/** Copies the instructions above a tree into folders of the same names, and gives the tree's place among them. */
async function copyParents(context: Context, source: string, folder: string): Promise<string> {
  const files = ancestry(dirname(source))
    .filter((parent) => !isInside(parent, folder))
    .flatMap((parent) => PARENT_FILES.map((name) => ({ parent, path: `${parent}/${name}` })))
    .filter(({ path }) => statOf(path) && dirname(path) !== context.configDir);
  const top = dirname(files.at(-1)?.parent ?? source);
  for (const { path } of files) {
    mkdirSync(dirname(`${folder}/${relative(top, path)}`), { recursive: true });
    await copyTree(realPath(path), `${folder}/${relative(top, path)}`);
  }
  return relative(top, source);
}

/** Frees a copied repository from the user's working tree and, unless they may be pushed to, from its remotes. */
function detach(root: string, config: string, mayPush: boolean): void {
  const copied = readText(root + config);
  if (copied === undefined) return;
  const text = config === TOP_CONFIG ? copied.replace(/^\s*(worktree =.*|bare = true)$/gm, "") : copied;
  // Replaced, not written through: it may be a symlink to the user's own file.
  writePrivate(root + config, mayPush ? text : text.replace(/^\s*push(url|insteadof)\s*=.*$/gim, "") + NO_PUSH);
}

export async function takeSnapshot(
  context: Context,
  source: string,
  { dir, allow, outputs = [] }: Experiment,
  memory: string,
  folder: string,
  signal: AbortSignal,
): Promise<Snapshot> {
  // The bundled project's parent folders are not the user's.
  const root = `${folder}/${dir ? await copyParents(context, source, folder) : basename(source)}`;
  const gitConfigs = [TOP_CONFIG];
  const isGitsOwn = gitAware(source, root, false);
  const anchored: string[] = [];
  let [files, bytes] = [0, 0];
  const ours = new Set(outputs);
  await copyTree(source, root, {
    signal,
    skip(path, stats) {
      if (isGitsOwn(path, stats) || ours.has(source + path)) return true;
      if (isAnchored(source, path, stats)) anchored.push(path);
      if (/.\/\.git\/config$|\/\.git\/modules\/.+\/config$/.test(path) && statOf(`${source}${dirname(path)}/HEAD`))
        gitConfigs.push(path);
      bytes += stats.size;
      if (++files > MAX_FILES || bytes > MAX_BYTES)
        throw new Failure(
          `${shortPath(context, source)} contains over a million files or 20 GiB, too much to copy. Run compare in a smaller clone.`,
        );
      return false;
    },
    // A link into the tree must lead into the copy, and one out of it to the same place as before.
    retarget(path, target) {
      const from = source + dirname(path);
      const place = physicalPath(target.startsWith("/") ? target : `${from}/${target}`);
      if (!isInside(source, place)) return resolve(from, target);
      return target.startsWith("/") || !isInside(source, resolve(from, target)) ? relative(from, place) || "." : target;
    },
  });
  await adoptGitDir(source, root, signal);
  for (const path of gitConfigs) detach(root, path, allowsPush(allow));
  adoptLocalSettings(context, source, root);
  await copyTree(realPath(memory), `${folder}/${MEMORY}`);
  return { source, folder, root, dir: join(root, relative(source, dir ?? source)), anchored };
}
