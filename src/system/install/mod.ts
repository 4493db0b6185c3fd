import { rmdirSync } from "node:fs";
import { dirname } from "node:path";
import type { ModState } from "../../core/doctor/machine.ts";
import { allDisabledBy, managedLayers } from "../../core/host/layers.ts";
import { has } from "../../core/host/versions.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import { codeOf } from "../../core/text/failure.ts";
import type { Context } from "../context.ts";
import { linkTarget, listFolder, physicalPath, statOf } from "../disk/read.ts";
import { bestEffort } from "../disk/state.ts";
import { launchIn } from "../host/launch.ts";
import { askScratchClaude } from "../host/scratch-claude.ts";
import { readLayers } from "../host/settings.ts";
import { removeTree } from "../platform.ts";
import { requireClaude } from "../programs/run.ts";
import { modLivePath } from "../session/memory.ts";
import { enabledPlugins, type Plugin } from "../styles/plugins.ts";
import { isManaged } from "../styles/policy.ts";
import { linkToCurrent } from "./app.ts";
import { keepOutOfGit } from "./files.ts";
import { copyMod, modMark } from "./windows.ts";

/** Claude Code loads a plugin from here with no settings edit. */
const seatOf = ({ configDir }: Context): string => `${configDir}/skills/onstyle`;

/** The folder may have been moved or copied since, so any path to an installed copy counts. */
export const isModSeated = (context: Context): boolean =>
  linkTarget(seatOf(context))?.endsWith("/onstyle/current") ?? statOf(modMark(seatOf(context))) !== undefined;

/** Never replaces what someone else put there, not even a link that leads nowhere just now. */
export function seatMod(context: Context): "seated" | "taken" | "unwritable" {
  const seat = seatOf(context);
  try {
    if ((linkTarget(seat) ?? statOf(seat)) && !isModSeated(context)) return "taken";
    if (context.windowsDir) copyMod(context, context.windowsDir, seat);
    else if (!linkToCurrent(context, seat, "")) return "taken";
  } catch (error) {
    if (!["EROFS", "EACCES", "EPERM"].includes(codeOf(error) ?? "")) throw error;
    return isModSeated(context) && statOf(seat) ? "seated" : "unwritable";
  }
  bestEffort(context, () => keepOutOfGit(context, `${physicalPath(dirname(seat))}/onstyle`));
  return "seated";
}

export function unseatMod(context: Context): void {
  if (!isModSeated(context)) return;
  removeTree(seatOf(context));
  const folder = dirname(seatOf(context));
  if (listFolder(folder).length === 0 && !linkTarget(folder)) rmdirSync(folder);
}

/** Ours as `claude plugin install` put it there. It takes the place of the linked mod, and only Claude Code updates or removes it. */
export async function wholePlugin(
  context: Context,
  { launch, layers }: Pick<Resolution, "launch" | "layers">,
): Promise<Plugin | undefined> {
  const plugins = await enabledPlugins(context, launch, layers);
  return plugins.find(({ name, root }) => name === "onstyle" && root !== seatOf(context));
}

/** The whole plugin, where it runs in all the user's projects and not only in this one. */
export function usersPlugin(context: Context): Promise<Plugin | undefined> {
  const launch = launchIn(context, context.cwd, ["--setting-sources", "user"]);
  return wholePlugin(context, { launch, layers: readLayers(context, launch) });
}

/** Tries /style in a scratch Claude Code. Managed policy can depend on the login, so under it the last real session tells. */
export async function modState(context: Context, { launch, layers }: Resolution): Promise<ModState> {
  const plugin = (await enabledPlugins(context, launch, layers)).find(({ name }) => name === "onstyle");
  if (!plugin) return "absent";
  if (allDisabledBy(layers)) return "hooks-off";
  if (isManaged(context, layers)) {
    const files = [...managedLayers(layers).map(({ file }) => file ?? ""), `${context.configDir}/remote-settings.json`];
    const timeOf = (file: string): number => statOf(file)?.mtimeMs ?? 0;
    return timeOf(modLivePath(context)) > Math.max(...files.map(timeOf)) ? "live" : "managed";
  }
  if (!launch.version) return "unknown";
  // Our own copy: a folder that we only look at can supply a plugin of our name.
  const args = ["--plugin-dir", context.bundleDir];
  const { stdout } = await askScratchClaude(context, requireClaude(context), args, "/onstyle:style default");
  if (stdout.includes("is pinned to this session")) return "live";
  return stdout.includes("/style cannot switch") || !has(launch.version, "mods") ? "unsupported" : "unknown";
}
