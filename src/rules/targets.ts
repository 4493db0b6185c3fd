import { dirname, relative, resolve } from "node:path";
import { projectRoot, repositoryOf } from "../claude/repository.ts";
import { winningLayer } from "../claude/settings.ts";
import { configDir, isInside, withHome } from "../disk/paths.ts";
import { physicalPath } from "../disk/physical.ts";
import { realPath, statOf } from "../disk/read.ts";
import type { Resolution } from "../styles/resolve.ts";
import { asString, type JsonRecord } from "../text/json.ts";

/** A file or folder that a tool call writes. */
export interface Target {
  root: string;
  /** Relative to the root. */
  path: string;
  isNew: boolean;
}

export async function writtenPaths(tool: string | undefined, input: JsonRecord, cwd: string): Promise<string[]> {
  if (tool === "Bash") return (await import("./shell-writes.ts")).shellWrites(asString(input.command) ?? "", cwd);
  const file =
    /^(Write|Edit|MultiEdit|NotebookEdit)$/.test(tool ?? "") && asString(input.file_path ?? input.notebook_path);
  return file ? [physicalPath(resolve(cwd, withHome(file)))] : [];
}

/** Claude Code's own plan and memory files. */
function exemption({ layers, launch }: Resolution, root: string): (path: string) => boolean {
  const config = realPath(configDir());
  const chosen = ["plansDirectory", "autoMemoryDirectory"].flatMap((key) => {
    const folder = asString(winningLayer(layers, key)?.values[key]);
    return folder ? [physicalPath(resolve(launch.dir, withHome(folder)))] : [];
  });
  const folders = [`${config}/plans`, ...chosen.filter((folder) => !isInside(folder, root))];
  return (path) =>
    folders.some((folder) => isInside(folder, path)) ||
    /\/\.claude\/agent-memory(-local)?(\/|$)/.test(path) ||
    /^projects\/[^/]+\/memory(\/|$)/.test(relative(config, path));
}

/** The paths inside the project, each with the folders that must be made to hold it. */
export function targetsOf(paths: string[], resolution: Resolution): Target[] {
  const launchRoot = projectRoot(resolution.launch.dir);
  const mainRoot = repositoryOf(launchRoot)?.mainRoot;
  const isExempt = exemption(resolution, launchRoot);
  return paths
    .filter((path) => !isExempt(path))
    .flatMap((path) => {
      // A worktree of the same repository has a root of its own.
      const repository = repositoryOf(dirname(path));
      const root = repository && repository.mainRoot === mainRoot ? repository.root : launchRoot;
      if (path === root || !isInside(root, path)) return [];
      const targets = [{ root, path: relative(root, path), isNew: !statOf(path) }];
      for (let folder = dirname(path); isInside(root, folder) && !statOf(folder); folder = dirname(folder)) {
        targets.push({ root, path: relative(root, folder), isNew: true });
      }
      return targets;
    });
}
