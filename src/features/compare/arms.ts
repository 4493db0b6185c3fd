import { resolve } from "node:path";
import { labelOf, noParts, type Parts, partsOf, styleNamedIn, twinOf } from "../../core/comparison/arms.ts";
import type { Arm } from "../../core/comparison/experiment.ts";
import { stylesMeantBy } from "../../core/style/names.ts";
import { obstacleTo } from "../../core/style/resolve.ts";
import { textRulesOf } from "../../core/style/rules.ts";
import { DEFAULT, displayName, folded, type Style } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { isInside, withHome } from "../../core/text/path.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { readText, realPath, statOf } from "../../system/disk/read.ts";
import { launchIn } from "../../system/host/launch.ts";
import { readLayers } from "../../system/host/settings.ts";
import { findStyle, meansFile, resolveHere } from "../../system/styles/find.ts";
import { readStyleFile } from "../../system/styles/first-read.ts";
import { enabledPlugins, type Plugin } from "../../system/styles/plugins.ts";
import { fingerprintOf } from "../../system/workspace/fingerprint.ts";

export type Reminder = "off" | "on" | "both";

type Options = Pick<Arm, "model" | "effort" | "claudeMd" | "plugins" | "noPlugins">;

const MAX_INSTRUCTION_BYTES = 2 ** 20;

/** A shell does not expand the `~` in `claude-md=~/brief.md`. */
const pathOf = (context: Context, typed: string): string => realPath(resolve(withHome(context, typed)));

function instructionsIn(context: Context, typed: string): { path: string; text: string } {
  const path = pathOf(context, typed);
  const text = readText(path, MAX_INSTRUCTION_BYTES)?.trim();
  if (text === undefined) throw new Failure(`${quoted(typed)} is not a readable file of up to 1 MiB. Check its path.`);
  if (/\0|\ufffd/.test(text)) throw new Failure(`${quoted(typed)} is not UTF-8. Save it again as that.`);
  if (!text) throw new Failure(`${quoted(typed)} is empty. Write in it the lines to add to CLAUDE.md.`);
  return { path, text };
}

function pluginsWith(context: Context, args: string[]): Promise<Plugin[]> {
  const launch = launchIn(context, context.cwd, args);
  return enabledPlugins(context, launch, readLayers(context, launch));
}

async function pluginIn(context: Context, typed: string): Promise<NonNullable<Arm["plugins"]>[number]> {
  const path = pathOf(context, typed);
  const loaded = statOf(path)?.isDirectory() ? await pluginsWith(context, ["--plugin-dir", path]) : [];
  const names = loaded.filter(({ id }) => id.endsWith("@inline")).map(({ name }) => name);
  if (names.length === 0)
    throw new Failure(
      `${quoted(typed)} is not a plugin's folder. Give the one that contains .claude-plugin/plugin.json.`,
    );
  return { path, names, fingerprint: fingerprintOf(path).hash };
}

async function installedPlugin(context: Context, typed: string): Promise<Pick<Plugin, "name" | "id">> {
  const enabled = await pluginsWith(context, []);
  const plugin = enabled.find(({ name, id }) => [name, id].map(folded).includes(folded(typed)));
  if (plugin) return { name: plugin.name, id: plugin.id };
  const known = enabled.map(({ name }) => name).join(", ");
  throw new Failure(`No plugin named ${quoted(typed)} is on here. ${known ? `These are: ${known}.` : "None is."}`);
}

const some = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

const optionsOf = async (context: Context, parts: Parts): Promise<Options> => ({
  model: parts.model[0],
  effort: parts.effort[0],
  claudeMd: some(parts["claude-md"].map((typed) => instructionsIn(context, typed))),
  plugins: some(await Promise.all(parts.plugin.map((typed) => pluginIn(context, typed)))),
  noPlugins: some(await Promise.all(parts["no-plugin"].map((typed) => installedPlugin(context, typed)))),
});

/** The setting that switches an arm's plugins off. */
export const pluginSwitches = ({ noPlugins }: Options): { enabledPlugins?: Record<string, boolean> } =>
  noPlugins ? { enabledPlugins: Object.fromEntries(noPlugins.map(({ id }) => [id, false])) } : {};

/** A style that comes with a plugin goes with it, and is then part of what differs between the arms. */
const lacksStyleOf = ({ name, file, plugins }: Arm, { noPlugins }: Options, styles: Style[]): boolean =>
  Boolean(plugins ?? noPlugins) && !file?.isDraft && !styles.some((style) => style.name === name);

/** `earlier` are the arms before it, with the baseline first. */
async function armFor(context: Context, parts: Parts, earlier: Arm[]): Promise<Omit<Arm, "reminder">> {
  const options = await optionsOf(context, parts);
  const folders = options.plugins?.map(({ path }) => path) ?? [];
  const resolveWith = (outputStyle: string): ReturnType<typeof resolveHere> =>
    resolveHere(context, [
      ...folders.flatMap((path) => ["--plugin-dir", path]),
      ...["--settings", JSON.stringify({ outputStyle, ...pluginSwitches(options) })],
    ]);
  const { styles, style: unchosen, forced } = await resolveWith(DEFAULT);
  // An arm that names no style has the one that a plugin forces, else the baseline's, else Default.
  const [baseline] = earlier;
  const baselineStyle = baseline && styleNamedIn(baseline.label);
  if (baselineStyle && parts.style.length === 0 && !forced && !lacksStyleOf(baseline, options, styles)) {
    const { name, file, replyRules } = baseline;
    return { label: labelOf(baselineStyle, parts), name, file, ...options, replyRules };
  }
  const word = parts.style[0] ?? (forced && unchosen ? unchosen.name : DEFAULT);
  const draft = meansFile(styles, word) ? readStyleFile(word) : undefined;
  const style = draft?.style ?? findStyle(context, styles, word);
  const name = style?.name ?? DEFAULT;
  // A draft has no name to resolve yet; whatever overrides a built-in overrides it too.
  const probe = draft ? "Explanatory" : name;
  const obstacle = obstacleTo(probe, await resolveWith(probe));
  if (obstacle) throw new Failure(`${quoted(displayName(name))} cannot be compared here: ${obstacle}.`);
  const path = style?.file && realPath(resolve(style.file));
  const comesWithPlugin = !draft && (forced || folders.some((folder) => path && isInside(folder, path)));
  const file =
    style?.file && !comesWithPlugin
      ? { path: style.file, text: draft?.text ?? readText(style.file) ?? "", isDraft: draft !== undefined }
      : undefined;
  const isTaken = earlier.some(({ label }) => label === labelOf(name, parts));
  const isAmbiguous = draft && (styles.some((known) => known.name === name) || isTaken);
  const hasOptions = labelOf(DEFAULT, parts) !== DEFAULT;
  // Beside a baseline that has a style, a label with none would read as having that one.
  const shown = isAmbiguous ? word : hasOptions && baselineStyle ? displayName(name) : name;
  const label = labelOf(hasOptions && parts.style.length === 0 ? DEFAULT : shown, parts);
  return { label, name, file, ...options, replyRules: style?.rules && textRulesOf(style.rules) };
}

/** One arm alone is set against Default. `earlier` holds the baseline, where that comes from a saved comparison. */
export async function armsFor(
  context: Context,
  styles: Style[],
  words: string[],
  reminder: Reminder | undefined,
  earlier: Arm[] = [],
): Promise<Arm[]> {
  const exists = (name: string): boolean =>
    name !== "" && (stylesMeantBy(styles, name).length > 0 || statOf(withHome(context, name)) !== undefined);
  const typed = (some(words) ?? ["Concise"]).map((word) => partsOf(word, exists));
  const arms = [...earlier];
  for (const parts of earlier.length + typed.length > 1 ? typed : [noParts(), ...typed]) {
    const arm = { ...(await armFor(context, parts, arms)), reminder: reminder === "on" };
    if (arms.some(({ label }) => label === arm.label))
      throw new Failure(`${quoted(displayName(arm.label))} would be compared with itself. Name two different arms.`, 2);
    arms.push(arm, ...(reminder === "both" ? twinOf(arm) : []));
  }
  return arms;
}

/** A plugin is too large to save with a comparison, so it must still be as it was. */
export function requireSamePlugins({ label, plugins = [] }: Arm): void {
  const changed = plugins.find(({ path, fingerprint }) => fingerprintOf(path).hash !== fingerprint);
  if (changed)
    throw new Failure(`${changed.path} has changed since ${quoted(label)} was planned. Start a new comparison.`);
}
