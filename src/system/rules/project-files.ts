import { winningLayer } from "../../core/host/layers.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import { asString } from "../../core/text/json.ts";
import { entryOf } from "../../core/text/maps.ts";
import { isAbsolute, isInside, withHome } from "../../core/text/path.ts";
import { MAX_CHARACTERS, type ProjectFiles } from "../../core/written/call.ts";
import type { Context } from "../context.ts";
import { listFolder, physicalPath, readText, realPath } from "../disk/read.ts";
import { projectRoot, rootFor } from "../host/repository.ts";
import { isPathHere, relative, resolve, speltLike } from "../platform.ts";

const AGENT_MEMORY = /\/\.claude\/agent-memory(-local)?(\/|$)/;
const IN_CLAUDE_FOLDER = /^(plans|projects\/[^/]+\/memory)(\/|$)/;

/** Tells Claude Code's own plan and memory files. It prescribes their form, so no rule holds for them. */
function hostFileTest(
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

/** GitHub finds a template under any case of its name, in any of these folders. GitLab has a folder for them. */
function templatesIn(root: string): string[] {
  const found = [".github", ".gitlab", "docs", "."].flatMap((folder) =>
    listFolder(`${root}/${folder}`)
      .filter(({ name }) => /^(pull|merge)_request_templates?(\.md|\.txt)?$/i.test(name))
      .map(({ name }) => `${root}/${folder}/${name}`),
  );
  const files = found.flatMap((path) => [path, ...listFolder(path).map(({ name }) => `${path}/${name}`)]);
  return files.flatMap((file) => readText(file, MAX_CHARACTERS) ?? []);
}

/** `folder` is where the work was done, if that was on another machine and is not the launch's. */
export function projectFilesOf(
  context: Context,
  settings: Pick<Resolution, "layers" | "launch">,
  folder = settings.launch.dir,
): ProjectFiles {
  const root = isPathHere(folder) ? projectRoot(folder) : folder;
  let templates: string[] | undefined;
  // A long history names the same files again and again.
  const paths = new Map<string, string>();
  function fromRoot(file: string): string {
    if (isAbsolute(file) && !isPathHere(file)) return relative(`/${root}`, `/${file}`);
    const path = physicalPath(resolve(folder, file));
    return relative(rootFor(path, realPath(root)), speltLike(root, path));
  }
  return {
    isHostFile: hostFileTest(context, settings),
    pathInProject: (file) => entryOf(paths, file, () => fromRoot(file)),
    templates() {
      templates ??= templatesIn(root);
      return templates;
    },
  };
}
