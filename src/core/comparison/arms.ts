import type { Loaded } from "../host/headless.ts";
import { DEFAULT, displayName } from "../style/style.ts";
import { Failure } from "../text/failure.ts";
import { quoted } from "../text/printable.ts";
import type { Arm, Experiment } from "./experiment.ts";

// An arm is one way of running Claude Code, written as parts joined by `+`.

const KEYS = ["model", "effort", "claude-md", "plugin", "no-plugin"] as const;
export const EFFORTS = ["low", "medium", "high", "xhigh", "max"];
const REMINDER = "+reminder";

type Key = (typeof KEYS)[number];

/** The values that were typed for each kind of part. */
export type Parts = Record<Key | "style", string[]>;

const keyOf = (part: string): Key | undefined => KEYS.find((key) => part.startsWith(`${key}=`));

const withoutKey = (part: string): string => (keyOf(part) ? part.slice(part.indexOf("=") + 1) : part);

/** A style's name or a path may hold a `+` itself, so each part is the longest stretch that names something. */
function split(word: string, exists: (name: string) => boolean): string[] {
  const pieces = word.split("+");
  const parts: string[] = [];
  while (pieces.length > 0) {
    const last = pieces.findLastIndex((_, index) => exists(withoutKey(pieces.slice(0, index + 1).join("+"))));
    parts.push(pieces.splice(0, Math.max(0, last) + 1).join("+"));
  }
  return parts;
}

export const noParts = (): Parts => ({
  style: [],
  model: [],
  effort: [],
  "claude-md": [],
  plugin: [],
  "no-plugin": [],
});

/** `exists` says whether a text names a style or a file. */
export function partsOf(word: string, exists: (name: string) => boolean): Parts {
  const refuse = (fault: string): Failure => new Failure(`The arm ${quoted(word)} ${fault}`, 2);
  const grammar =
    "Join any of these with +: a style, model=NAME, effort=LEVEL, claude-md=FILE, plugin=FOLDER, no-plugin=NAME.";
  const parts = noParts();
  for (const part of split(word, exists)) {
    if (!withoutKey(part).trim()) throw refuse(`has an empty part. ${grammar}`);
    if (!keyOf(part) && /^[\w-]+=/.test(part) && !exists(part))
      throw refuse(`has the unknown part ${quoted(part)}. ${grammar}`);
    parts[keyOf(part) ?? "style"].push(withoutKey(part));
  }
  const doubled = (["style", "model", "effort"] as const).find((key) => parts[key].length > 1);
  if (doubled) throw refuse(`names more than one ${doubled}. Give each an arm of its own.`);
  if (parts.effort.some((level) => !EFFORTS.includes(level)))
    throw refuse(`has an unknown effort. Give one of ${EFFORTS.join(", ")}.`);
  return parts;
}

/** The same for the same parts in any order. */
export function labelOf(style: string, parts: Parts): string {
  const options = KEYS.flatMap((key) => parts[key].map((value) => `${key}=${value}`));
  return (style === DEFAULT && options.length > 0 ? options : [style, ...options]).join("+");
}

/** The style that a label opens with, unless that is Default. */
export function styleNamedIn(label: string): string | undefined {
  const [style] = label.split(new RegExp(`(?:^|\\+)(?:${KEYS.join("|")})=`));
  return style && style !== DEFAULT ? style : undefined;
}

/** The same arm with our hooks. They have nothing to say under Default, unless it has rules. */
export const twinOf = (arm: Arm): Arm[] =>
  arm.name !== DEFAULT || arm.replyRules?.length ? [{ ...arm, label: arm.label + REMINDER, reminder: true }] : [];

/** Each challenger that has a twin, beside it. The baseline's twin meets it anyway. */
export const twinsIn = (arms: Arm[]): { style: string; baseline: string }[] =>
  arms
    .slice(1)
    .filter(({ label }) => arms.some((twin) => twin.reminder && twin.label === label + REMINDER))
    .map(({ label }) => ({ style: label + REMINDER, baseline: label }));

export const filesOf = ({ file, claudeMd = [], plugins = [] }: Arm): string[] =>
  [...(file ? [file] : []), ...claudeMd, ...plugins].map(({ path }) => path);

/** What a run really had, by Claude Code's own account. */
export interface Evidence extends Loaded {
  styles: string[];
  /** The model that answered first. */
  answeredBy: string | undefined;
  effort: string | undefined;
  hasClaudeMd: boolean;
}

/** A few aliases name no one model, and a provider's own id does not say which it stands for. */
const isModel = (asked: string, loaded: string): boolean =>
  /^(default|best|opusplan)\b/i.test(asked) ||
  !loaded.includes("claude-") ||
  loaded.toLowerCase().includes(asked.toLowerCase().replace(/\[.*/, ""));

function pluginMismatch(arm: Arm, { arms }: Experiment, loaded: string[]): string | undefined {
  const given = arm.plugins?.flatMap(({ names }) => names) ?? [];
  const switchedOff = ({ noPlugins = [] }: Arm): string[] => noPlugins.map(({ name }) => name);
  const off = switchedOff(arm).filter((name) => !given.includes(name));
  // To switch a plugin off shows nothing unless the other arms have it.
  const missing = [...given, ...arms.flatMap(switchedOff)].find(
    (name) => !off.includes(name) && !loaded.includes(name),
  );
  if (missing) return `Claude Code did not load the plugin ${quoted(missing)} in the copy`;
  const kept = off.find((name) => loaded.includes(name));
  return kept && `Claude Code loaded the plugin ${quoted(kept)}, which was to be off`;
}

/** How a run differed from its arm, if it did. `style` is the name under which the arm's style was handed over. */
export function mismatchOf(arm: Arm, style: string, experiment: Experiment, had: Evidence): string | undefined {
  const differs = (shown: string, wanted: string): string =>
    `the transcript shows ${shown} where ${quoted(wanted)} was asked for`;
  if (had.styles.length === 0 || had.styles.some((name) => name !== style))
    return differs(had.styles.map(displayName).map(quoted).join(" and ") || "no reply", displayName(style));
  const model = had.model ?? had.answeredBy ?? "";
  if (arm.model && !isModel(arm.model, model)) return differs(quoted(model), `model=${arm.model}`);
  if (arm.effort && had.effort !== arm.effort) return differs(`${had.effort ?? "no"} effort`, `effort=${arm.effort}`);
  if (arm.claudeMd?.length && !had.hasClaudeMd)
    return "the transcript does not show that the copy's CLAUDE.md was read";
  const [baseline] = experiment.arms;
  const earlier = experiment.runs.find((run) => run.style === baseline?.label && run.model)?.model;
  if (experiment.against && arm.model === baseline?.model && earlier && earlier !== had.answeredBy)
    return `the model is now ${had.answeredBy}, and the saved baseline ran on ${earlier}; compare again without --against`;
  return pluginMismatch(arm, experiment, had.plugins);
}
