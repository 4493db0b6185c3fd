import { type Places, placeOf } from "../text/path.ts";
import type { Problem } from "./problem.ts";
import type { Rules } from "./rules.ts";
import { DEFAULT, folded, NO_STYLE, type Style } from "./style.ts";

// onstyle.yaml gives our keys to styles whose file the user does not own.

export interface OwnKeys {
  reminder?: string;
  subagents?: boolean;
  rules?: Rules;
}

/** One onstyle.yaml. */
export interface Overlay {
  file: string;
  entries: [style: string, keys: OwnKeys][];
  /** One for each part that was left out. */
  errors: string[];
  /** Set while an edit's mistake keeps this version in force. */
  lastGood?: Overlay;
  /** It is a repository's, and so not the user's own word. */
  isShared?: boolean;
}

export const asShared = (rules: Rules | undefined): Rules | undefined =>
  rules && { ...rules, write: rules.write.map((rule) => ({ ...rule, isShared: true })) };

export function bothRules(earlier: Rules | undefined, added: Rules | undefined): Rules | undefined {
  if (!earlier || !added) return earlier ?? added;
  const last = Math.max(0, ...[...earlier.write, ...earlier.reply].map(({ number }) => number));
  const numberedOn = <Rule extends { number: number }>(rules: Rule[]): Rule[] =>
    rules.map((rule) => ({ ...rule, number: last + rule.number }));
  return {
    write: [...earlier.write, ...numberedOn(added.write)],
    reply: [...earlier.reply, ...numberedOn(added.reply)],
    errors: earlier.errors,
  };
}

const extended = (style: Style, { file, isShared }: Overlay, keys: OwnKeys): Style => ({
  ...style,
  reminder: keys.reminder ?? style.reminder,
  subagents: keys.subagents ?? style.subagents,
  rules: bothRules(style.rules, isShared ? asShared(keys.rules) : keys.rules),
  hasProjectReminder: keys.reminder ? isShared : style.hasProjectReminder,
  overlays: [...(style.overlays ?? []), { file, keys: Object.keys(keys) }],
});

/** Rules add up, and a later `reminder` or `subagents` replaces an earlier. Default becomes a style once it has keys. */
export function withOverlays(styles: Style[], overlays: Overlay[]): Style[] {
  const merged = [NO_STYLE, ...styles].map((found) => {
    let style = found;
    for (const overlay of overlays)
      for (const [name, keys] of overlay.entries)
        if (folded(name) === folded((style.lastGood ?? style).name) && Object.keys(keys).length > 0)
          style = extended(style, overlay, keys);
    return style;
  });
  return merged.filter((style) => style !== NO_STYLE);
}

/** What Claude Code falls back on where a setting loads nothing, if onstyle.yaml gives it keys. */
export const defaultWithKeys = (styles: Style[]): Style | undefined =>
  styles.find(({ name, file }) => name === DEFAULT && !file);

/** The reminder that a person wrote, which a built-in's own summary is not. */
export const writtenReminder = ({ file, reminder, overlays }: Style): string | undefined =>
  file || overlays?.some(({ keys }) => keys.includes("reminder")) ? reminder : undefined;

export const overlayMistakes = (places: Places, overlays: Overlay[]): Problem[] =>
  overlays.flatMap(({ file, errors, lastGood }) =>
    errors.map((error) => ({
      code: "onstyle-yaml-invalid",
      file,
      message: `In ${placeOf(places, file)}, ${error}.`,
      fix: `${lastGood ? "The last good rules stay in force" : "That is off"} until you correct it.`,
    })),
  );
