import { stylesOffBy } from "../host/flags.ts";
import { type Layer, winningLayer } from "../host/layers.ts";
import { describeFault, faultIn } from "../host/settings-fault.ts";
import { has } from "../host/versions.ts";
import { parentOf, placeOf } from "../text/path.ts";
import { printable, quoted, shellWord } from "../text/printable.ts";
import { lookAlikeKeys, nearestNames } from "./look-alike.ts";
import { eitherOf, styleNamed, stylesMeantBy } from "./names.ts";
import { EVERY_STYLE } from "./overlay.ts";
import type { Problem } from "./problem.ts";
import { intentOf, loadsNothing, type Resolution, styleSetting, unreadRootLayer } from "./resolve.ts";
import { DEFAULT, displayName, folded } from "./style.ts";

// The ways in which the settings lose a style.

const useCommand = (name: string): string => `onstyle use ${printable(shellWord(name))}`;

const editableFile = (layer: Layer | undefined): string | undefined =>
  layer?.scope === "managed" || layer?.scope === "flag" ? undefined : (layer?.file ?? undefined);

function voidFile(layer: Layer, { places }: Resolution): Problem[] {
  const known = typeof layer.verdict === "object" ? layer.verdict : undefined;
  const fault = layer.void ? faultIn(layer.text ?? "", known) : undefined;
  if (!fault) return [];
  const message = `Claude Code ignores all of ${describeFault(placeOf(places, layer.file), fault)}.`;
  return [{ code: "settings-void", file: layer.file ?? undefined, message, fix: "Correct that place in the file." }];
}

/** What other tools, and models, write in the belief that it chooses the style. */
const INVENTED_KEY = /output[\s_-]?style|^(active|current|default|selected|response|reply)?[_-]?style$/i;

function misspeltKeys(layer: Layer, { places }: Resolution): Problem[] {
  const file = editableFile(layer);
  const to = "outputStyle";
  const slips = lookAlikeKeys(layer.values, [to]).map(([written]) => written);
  const isAlone = !(to in layer.values);
  const invented = Object.keys(layer.values).filter((key) => key !== to && INVENTED_KEY.test(key));
  return [...new Set([...slips, ...invented])].map((from) => ({
    note: isAlone ? undefined : true,
    code: "look-alike-key",
    file,
    message: `${placeOf(places, layer.file)} has the key ${quoted(from)}, which Claude Code ignores.`,
    fix: isAlone ? `Spell it "${to}".` : `Delete it: "${to}" is the one that counts.`,
    // Another tool may still read a key of its own making.
    repair:
      file && slips.includes(from) && typeof layer.values[from] === "string"
        ? { kind: "rename-key", file, from, to }
        : undefined,
  }));
}

const MISNAMINGS = {
  "wrong-case": "it differs in case, spaces or encoding from",
  "file-name": "that is a file name, and the style in it is named",
  "plugin-prefix": "a plugin's style needs its prefix, as in",
};

function misnamed({ styles, configured, winner }: Resolution): Problem | undefined {
  const meant = stylesMeantBy(styles, configured);
  if (!meant[0]) return undefined;
  const { name, origin } = meant[0];
  const code = folded(name) === folded(configured) ? "wrong-case" : origin === "plugin" ? "plugin-prefix" : "file-name";
  const file = editableFile(winner);
  const names = eitherOf(meant.map((style) => style.name));
  const fix = file ? `Run: ${useCommand(name)} --scope ${winner?.scope}` : `Write ${names} there.`;
  const repair = file && meant.length === 1 ? ({ kind: "set-style", file, name } as const) : undefined;
  return { code, file, message: `${MISNAMINGS[code]} ${names}.`, fix, repair };
}

function unknownName({ styles, configured, winner, launch }: Resolution): Problem {
  if (folded(configured) === "concise" && !has(launch.version, "conciseStyle"))
    return { code: "old-claude", message: "Concise needs Claude Code 2.1.237.", fix: "Run: claude update" };
  const problem = { code: "unknown-style", file: editableFile(winner), message: "none has that name." };
  if (folded(configured) === "none") return { ...problem, fix: "To have no style, run: onstyle use default" };
  const names = styles.map(({ name }) => name);
  const [nearest] = nearestNames(configured, names);
  if (nearest) return { ...problem, fix: `If you meant ${quoted(nearest)}, run: ${useCommand(nearest)}` };
  return { ...problem, fix: "Pick one of `onstyle list` with `onstyle use NAME`." };
}

function unloadedName(resolution: Resolution, lostFile: Problem | undefined): Problem[] {
  if (!loadsNothing(resolution)) return [];
  const { configured, winner, launch, places } = resolution;
  const off = stylesOffBy(launch.flags);
  const fix = "Start claude without it; look in your shell and under env in your settings.";
  const cause = off
    ? { code: "styles-off", message: `${off} drops it.`, fix }
    : (misnamed(resolution) ?? lostFile ?? unknownName(resolution));
  const message = `${quoted(configured)} in ${placeOf(places, winner?.file ?? null)} loads no style: ${cause.message}`;
  return [{ ...cause, message }];
}

function subfolderLaunch(resolution: Resolution): Problem[] {
  const { forced, style, styles, launch, places } = resolution;
  const layer = unreadRootLayer(resolution);
  const choice = styleSetting(layer) || DEFAULT;
  const name = intentOf(resolution)?.style.name ?? choice;
  const loadsAnyway = style ? styleNamed(styles, name, launch.version) === style : name === DEFAULT;
  if (forced || !layer?.file || loadsAnyway) return [];
  const message = `${placeOf(places, layer.file)} chooses ${quoted(choice)}, but Claude Code does not read it when started in a subfolder.`;
  const fix = `Start claude in ${placeOf(places, parentOf(parentOf(layer.file)))}, or run: ${useCommand(name)} --scope local`;
  return [{ code: "subfolder-launch", file: layer.file, message, fix }];
}

function overrides({ layers, winner, style, styles, forced, configured, launch, places }: Resolution): Problem[] {
  if (forced && style) {
    const overridden = configured !== DEFAULT && configured !== style.name;
    const message = `A plugin forces ${quoted(style.name)}${overridden ? ` over your choice of ${quoted(configured)}` : ""}.`;
    const fix = `To choose for yourself, run: claude plugin disable ${printable(shellWord(style.name.split(":")[0] ?? ""))}`;
    return [{ code: "forced-by-plugin", file: style.file ?? undefined, message, fix, note: !overridden || undefined }];
  }
  const team = layers.find((layer) => layer.scope === "project");
  const choice = styleSetting(team);
  if (winner?.scope !== "local" || !team || choice === undefined) return [];
  if (choice === configured || (style && styleNamed(styles, choice, launch.version) === style)) return [];
  const message = `${placeOf(places, winner.file)} chooses ${quoted(displayName(configured))} and hides the team's ${quoted(choice)} in ${placeOf(places, team.file)}.`;
  const fix = "To follow the team, run: onstyle use --unset";
  return [{ code: "local-override", file: winner.file ?? undefined, message, fix }];
}

/**
 * Why the style that some settings file asks for does not load, the likeliest cause first.
 * `lostFile` is a skipped or misread file that would have answered to the name.
 */
export function whyNotLoaded(resolution: Resolution, lostFile: Problem | undefined): Problem[] {
  const lostChoices = resolution.layers.filter((layer) => /output.?style/i.test(layer.text ?? ""));
  const voided = lostChoices.flatMap((layer) => voidFile(layer, resolution));
  return [...subfolderLaunch(resolution), ...unloadedName(resolution, lostFile), ...voided];
}

export const settingProblems = (resolution: Resolution): Problem[] => [
  ...resolution.layers.flatMap((layer) => voidFile(layer, resolution)),
  ...overrides(resolution),
  ...resolution.layers.flatMap((layer) => misspeltKeys(layer, resolution)),
];

export function styleNotes({ style, places, layers }: Resolution, unseenPolicy: string | undefined): Problem[] {
  const notes: Problem[] = [];
  if (style?.file && !style.keepsCodingInstructions) {
    const message = `${quoted(style.name)} does not set keep-coding-instructions, so on some models Claude Code drops part of its coding guidance.`;
    const fix = `For coding work, add "keep-coding-instructions: true" to the frontmatter of ${placeOf(places, style.file)}.`;
    notes.push({ code: "coding-instructions-off", file: style.file, note: true, message, fix });
  }
  const layer = winningLayer(layers, "language");
  if (layer?.values.language) {
    const message = `${placeOf(places, layer.file)} sets "language" to ${quoted(String(layer.values.language))}, so Claude Code asks for replies in it, whatever the style says.`;
    const fix = "To let the style or your prompt choose, delete that key.";
    notes.push({ code: "language-setting", file: layer.file ?? undefined, note: true, message, fix });
  }
  if (unseenPolicy) {
    const message = `Managed policy from ${unseenPolicy} may apply. onstyle cannot read it, and it outranks every file.`;
    notes.push({
      code: "unseen-policy",
      note: true,
      message,
      fix: "To see what is in force, type /status in Claude Code.",
    });
  }
  return notes;
}

/** Only notes: a name that is no style here may be one in another project, or on a teammate's machine. */
export function overlayStrangers({ overlays, styles, places }: Resolution): Problem[] {
  const names = [DEFAULT, ...styles.map(({ name }) => name)];
  return overlays.flatMap(({ file, entries }) =>
    entries
      .filter(([written]) => written !== EVERY_STYLE && !names.some((name) => folded(name) === folded(written)))
      .map(([written]): Problem => {
        const [nearest] = nearestNames(written, names);
        return {
          code: "onstyle-yaml-unknown-style",
          file,
          note: true,
          message: `${placeOf(places, file)} has keys for ${quoted(written)}, and no style here has that name.`,
          fix: nearest ? `Did you mean ${quoted(nearest)}?` : "`onstyle list` shows the names.",
        };
      }),
  );
}
