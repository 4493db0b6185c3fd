import { relative, resolve } from "node:path";
import { winningLayer } from "../../core/host/layers.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import { asString } from "../../core/text/json.ts";
import { isInside, withHome } from "../../core/text/path.ts";
import type { Context } from "../context.ts";
import { physicalPath } from "../disk/read.ts";
import { projectRoot } from "../host/repository.ts";

const AGENT_MEMORY = /\/\.claude\/agent-memory(-local)?(\/|$)/;
const IN_CLAUDE_FOLDER = /^(plans|projects\/[^/]+\/memory)(\/|$)/;

/** Tells Claude Code's own plan and memory files. It prescribes their form, so no rule holds for them. */
export function hostFileTest(
  context: Context,
  { layers, launch }: Pick<Resolution, "layers" | "launch">,
): (path: string) => boolean {
  const root = projectRoot(launch.dir);
  const chosen = ["plansDirectory", "autoMemoryDirectory"].flatMap((key) => {
    const folder = asString(winningLayer(layers, key)?.values[key]);
    return folder ? [resolve(launch.dir, withHome(context, folder))] : [];
  });
  const withRealPaths = (folders: string[]): string[] => [...folders, ...folders.map(physicalPath)];
  // A setting that names the whole project would switch every rule off.
  const folders = withRealPaths(chosen.filter((folder) => !isInside(physicalPath(folder), root)));
  const configDirs = withRealPaths([context.configDir]);
  // A transcript may come from another machine, with another home.
  const inOtherHome = (path: string): string =>
    root !== "/" && isInside(root, path) ? "" : (path.split("/.claude/")[1] ?? "");
  return (path) =>
    AGENT_MEMORY.test(path) ||
    folders.some((folder) => isInside(folder, path)) ||
    [...configDirs.map((folder) => relative(folder, path)), inOtherHome(path)].some((inner) =>
      IN_CLAUDE_FOLDER.test(inner),
    );
}
