import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { isInside } from "../../core/text/path.ts";
import type { Context } from "../context.ts";
import { listFolder, readText, statOf } from "../disk/read.ts";
import { writePrivate } from "../disk/write.ts";
import { repositoryOf } from "../host/repository.ts";
import { hideFromGit } from "./git.ts";
import type { Copy, Snapshot } from "./snapshot.ts";
import { copyTree, type Imprint, imprintOf, removeTree, restoreTree } from "./tree.ts";

/** One job's copy. It keeps its path from run to run, as a user's project does, so the prompt cache behaves the same. */
export type Workspace = Copy & { reset(): Promise<void> };

export function workspaceOf(snapshot: Snapshot, folder: string, signal: AbortSignal): Workspace {
  const moved = (path: string): string => folder + path.slice(snapshot.folder.length);
  const copy = { source: snapshot.source, folder, root: moved(snapshot.root), dir: moved(snapshot.dir) };
  let imprint: Imprint | undefined;
  const reset = async (): Promise<void> => {
    if (!imprint) await copyTree(snapshot.folder, folder, { signal });
    imprint = imprint ? await restoreTree(snapshot.folder, folder, imprint, signal) : imprintOf(folder);
    for (const path of snapshot.anchored)
      writeFileSync(copy.root + path, (readText(snapshot.root + path) ?? "").split(copy.source).join(copy.root));
  };
  return { ...copy, reset };
}

export const CLAUDE_MD = "CLAUDE.md";

/** Adds to the copy's CLAUDE.md, as if the team had committed it so. */
export async function addInstructions(context: Context, { root }: Copy, texts: string[]): Promise<void> {
  const file = `${root}/${CLAUDE_MD}`;
  // Replaced, not written through: it may be a symlink to the user's own file.
  writePrivate(file, `${[readText(file), ...texts].flatMap((text) => text?.trimEnd() || []).join("\n\n")}\n`);
  await hideFromGit(context, root, CLAUDE_MD);
}

/**
 * Claude Code records a project's plugins under the project's path, and adds a record for any new path.
 * So a run gets a plugins folder of its own: the user's plugins, with records that name the copy.
 */
export function mirrorPlugins(context: Context, { source, root, folder }: Copy): string {
  const own = context.env.CLAUDE_CODE_PLUGIN_CACHE_DIR || `${context.configDir}/plugins`;
  const mirror = `${folder}-plugins`;
  const trees = [source, repositoryOf(source)?.mainRoot ?? source];
  const inCopy = (json: string): string => {
    const tree = trees.find((place) => isInside(place, JSON.parse(json)));
    return tree ? JSON.stringify(root + JSON.parse(json).slice(tree.length)) : json;
  };
  removeTree(mirror);
  mkdirSync(mirror);
  for (const { name } of listFolder(own)) {
    const [from, to] = [`${own}/${name}`, `${mirror}/${name}`];
    if (statOf(from)?.isDirectory()) symlinkSync(from, to);
    else writeFileSync(to, (readText(from) ?? "").replace(/(?<="projectPath": ?)"(?:[^"\\]|\\.)*"/g, inCopy));
  }
  return mirror;
}
