import { type Places, placeOf } from "../text/path.ts";
import type { Problem } from "./problem.ts";
import { allRulesOf, changeRules, kindOf, type Rules, setsLanguageOf, type TextRule, textRulesOf } from "./rules.ts";
import { DEFAULT, folded, NO_STYLE, type Style } from "./style.ts";

// onstyle.yaml gives our keys to styles whose file the user does not own.

/** In place of a name: whatever the style. */
export const EVERY_STYLE = "*";

export interface OwnKeys {
  reminder?: string;
  subagents?: boolean;
  rules?: Rules;
}

/** One onstyle.yaml. */
export interface Overlay {
  file: string;
  entries: [style: string, keys: OwnKeys][];
  /** By a voice's name, a piece of what its hook prints. */
  voices: Record<string, string>;
  /** One for each part that was left out. */
  errors: string[];
  /** Set while an edit's mistake keeps this version in force. */
  lastGood?: Overlay;
  /** It is a repository's, and so not the user's own word. */
  isShared?: boolean;
}

export const asShared = (rules: Rules | undefined): Rules | undefined =>
  rules && changeRules(rules, (some) => some.map((rule) => ({ ...rule, isShared: true })));

export function bothRules(earlier: Rules | undefined, added: Rules | undefined): Rules | undefined {
  if (!earlier || !added) return earlier ?? added;
  const last = allRulesOf(earlier).at(-1)?.number ?? 0;
  const later = changeRules(added, (rules) => rules.map((rule) => ({ ...rule, number: last + rule.number })));
  // No text can be in two languages.
  const yielding = (rule: TextRule): TextRule =>
    rule.language &&
    setsLanguageOf(
      kindOf(rule),
      textRulesOf(later).filter(({ files }) => String(files) === String(rule.files)),
    )
      ? { ...rule, language: undefined, replacedLanguage: rule.language }
      : rule;
  return {
    write: [...earlier.write, ...later.write],
    reply: [...earlier.reply.map(yielding), ...later.reply],
    written: earlier.written ? [...earlier.written.map(yielding), ...(later.written ?? [])] : later.written,
    errors: earlier.errors,
  };
}

/** The entries that give a style keys, in the order in which they apply. */
export const entriesFor = (style: Style, { entries }: Overlay): Overlay["entries"] =>
  [...new Set([EVERY_STYLE, folded((style.lastGood ?? style).name)])].flatMap((wanted) =>
    entries.filter(([name, keys]) => folded(name) === wanted && Object.keys(keys).length > 0),
  );

const extended = (style: Style, { file, isShared }: Overlay, keys: OwnKeys): Style => ({
  ...style,
  reminder: keys.reminder ?? style.reminder,
  subagents: keys.subagents ?? style.subagents,
  rules: bothRules(style.rules, isShared ? asShared(keys.rules) : keys.rules),
  hasProjectReminder: keys.reminder ? isShared : style.hasProjectReminder,
  overlays: [...(style.overlays ?? []), { file, keys: Object.keys(keys) }],
});

/** Rules add up, and a later language, `reminder` or `subagents` replaces an earlier. Default becomes a style once it has keys. */
export function withOverlays(styles: Style[], overlays: Overlay[]): Style[] {
  const merged = [NO_STYLE, ...styles].map((found) => {
    let style = found;
    for (const overlay of overlays)
      for (const [, keys] of entriesFor(style, overlay)) style = extended(style, overlay, keys);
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
