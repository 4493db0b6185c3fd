import { dirname, relative, resolve } from "node:path";
import type { HookInput } from "../../core/host/hook.ts";
import { winningLayer } from "../../core/host/layers.ts";
import type { Match, Target } from "../../core/rules/decide.ts";
import { coverageOf } from "../../core/rules/globs.ts";
import type { Disk } from "../../core/rules/shell.ts";
import { UNSEEN } from "../../core/rules/shell-words.ts";
import { mayWrite, shellWrites } from "../../core/rules/shell-writes.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import type { WriteRule } from "../../core/style/rules.ts";
import { asString } from "../../core/text/json.ts";
import { isInside, withHome } from "../../core/text/path.ts";
import { EDITING_TOOLS } from "../../core/written/call.ts";
import type { Context } from "../context.ts";
import { listFolder, physicalPath, realPath, statOf } from "../disk/read.ts";
import { projectRoot, repositoryOf } from "../host/repository.ts";
import { ignoresCase, speltLike } from "../platform.ts";
import { within } from "./deadline.ts";
import { isReadable } from "./problems.ts";

/** Well inside the time that Claude Code gives a hook, after which it lets the call through. */
const DEADLINE_MS = 3000;

type Inspection = { targets: Target[]; matches: Match[] };
type ToolCall = Pick<HookInput, "tool" | "toolInput" | "cwd">;

export const disk: Disk = {
  logical: resolve,
  physical: physicalPath,
  kindOf(path) {
    const stats = statOf(path);
    return stats && (stats.isDirectory() ? "folder" : "file");
  },
  namesIn: (folder) => listFolder(folder).map(({ name }) => name),
  treeOf(top, limit) {
    const [paths, folders] = [[] as string[], [""]];
    for (const folder of folders) {
      for (const entry of listFolder(top + folder)) {
        if (paths.push(`${folder}/${entry.name}`) > limit) return undefined;
        if (entry.isDirectory()) folders.push(`${folder}/${entry.name}`);
      }
    }
    return paths;
  },
};

function writesOf(context: Context, { tool = "", toolInput }: ToolCall, cwd: string): Map<string, boolean> {
  if (tool === "Bash") return shellWrites(asString(toolInput.command) ?? "", cwd, context.env, disk);
  const file = EDITING_TOOLS.includes(tool) && asString(toolInput.file_path ?? toolInput.notebook_path);
  return new Map(file ? [[physicalPath(resolve(cwd, withHome(context, file))), true]] : []);
}

/** Claude Code's own plan and memory files. */
function exemption(context: Context, { layers, launch }: Resolution, root: string): (path: string) => boolean {
  const config = realPath(context.configDir);
  const chosen = ["plansDirectory", "autoMemoryDirectory"].flatMap((key) => {
    const folder = asString(winningLayer(layers, key)?.values[key]);
    return folder ? [physicalPath(resolve(launch.dir, withHome(context, folder)))] : [];
  });
  const folders = [`${config}/plans`, ...chosen.filter((folder) => !isInside(folder, root))];
  return (path) =>
    folders.some((folder) => isInside(folder, path)) ||
    /\/\.claude\/agent-memory(-local)?(\/|$)/.test(path) ||
    /^projects\/[^/]+\/memory(\/|$)/.test(relative(config, path));
}

const anywhereIn = (root: string, isNew: boolean): Target => ({ root, path: UNSEEN, isNew, isUnseen: true });

/** A write inside the project, with the folders that must be made to hold it. */
function targetsAt(path: string, creates: boolean, launchRoot: string): Target[] {
  const isUnseen = path.endsWith(UNSEEN);
  if (isUnseen && `${launchRoot}/`.startsWith(path.slice(0, -1))) return [anywhereIn(launchRoot, creates)];
  // A worktree of the same repository has a root of its own.
  const repository = repositoryOf(dirname(path));
  const isWorktree =
    repository && repository.root !== launchRoot && repository.mainRoot === repositoryOf(launchRoot)?.mainRoot;
  const root = isWorktree ? repository.root : launchRoot;
  if (path === root || !isInside(root, path)) return [];
  const targets = [{ root, path: relative(root, path), isNew: creates && !statOf(path), isUnseen }];
  for (let folder = dirname(path); creates && isInside(root, folder) && !statOf(folder); folder = dirname(folder))
    targets.push({ root, path: relative(root, folder), isNew: true, isUnseen: false });
  return targets;
}

function matchOf(rule: WriteRule, target: Target): Match {
  const files = rule.read.filter((file) => isReadable(target.root, file, rule));
  return { rule, target, required: files.map((file) => realPath(resolve(target.root, file))) };
}

function targetsOfCall(context: Context, call: ToolCall, resolution: Resolution, root: string): Target[] {
  const isExempt = exemption(context, resolution, root);
  const writes = [...writesOf(context, call, call.cwd ?? resolution.launch.cwd)];
  return writes.flatMap(([path, creates]) => (isExempt(path) ? [] : targetsAt(speltLike(root, path), creates, root)));
}

/** What a call writes, and the rules that cover it. A write that fails or outlasts the check is covered by them all. */
export function inspectCall(context: Context, call: ToolCall, rules: WriteRule[], resolution: Resolution): Inspection {
  const root = projectRoot(resolution.launch.dir);
  const inspected = within(DEADLINE_MS, () => {
    const targets = targetsOfCall(context, call, resolution, root);
    const matches = rules.flatMap((rule) => {
      const covered = targets.filter(coverageOf(rule, ignoresCase()));
      const target = covered.find(({ isUnseen }) => !isUnseen) ?? covered[0];
      return target ? matchOf(rule, target) : [];
    });
    return { targets, matches };
  });
  if (inspected) return inspected;
  const onlyReads = call.tool === "Bash" && !mayWrite(asString(call.toolInput.command) ?? "");
  const targets = onlyReads ? [] : [anywhereIn(root, true)];
  return { targets, matches: targets.flatMap((target) => rules.map((rule) => matchOf(rule, target))) };
}
