import { dirname } from "node:path";
import { launcherPath } from "../../core/host/registration.ts";
import { shellWord } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { damagedFile } from "../disk/damage.ts";
import { readText, signatureOf, statOf } from "../disk/read.ts";

// The `onstyle` command for a user who has only the plugin. It runs from a copy of the plugin's build, because
// Claude Code moves and deletes the plugin's own folder. Each session's start keeps that copy up to date.

/** Exists while the installed copy follows the plugin, and says which build of the plugin it has. */
export const pluginMarkPath = ({ ownDir }: Context): string => `${ownDir}/copy-of-plugin`;

export const runningBuild = ({ bundleDir }: Context): string =>
  `${bundleDir} ${signatureOf(statOf(`${bundleDir}/run`))}`;

/** A damaged copy counts too: its user has no clone or download to install from. */
export function isCopyBehindPlugin(context: Context): boolean {
  const copied = readText(pluginMarkPath(context));
  if (copied === undefined) return false;
  const bundleDir = dirname(launcherPath(context));
  return copied !== runningBuild(context) || damagedFile({ ...context, bundleDir }) !== undefined;
}

/** How to get the command. Undefined where the user has it. */
export function commandOffer(context: Context): string | undefined {
  const places = [launcherPath(context), ...(context.env.PATH ?? "").split(":").map((dir) => `${dir}/onstyle`)];
  if (places.some((path) => statOf(path)?.isFile())) return undefined;
  const launcher = shellWord(`${context.bundleDir}/run`);
  return `To get the onstyle command (report, audit, compare), run: sh ${launcher} onstyle install --link`;
}

/** The offer, where `text` tells the user to run the command. */
export const offerFor = (context: Context, text: string): string | undefined =>
  /(`|[:!] )onstyle [a-z]/.test(text) ? commandOffer(context) : undefined;
