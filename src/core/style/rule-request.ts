import { unique } from "../checks/check.ts";
import type { Kind } from "../checks/kinds.ts";
import { ALL, isInFile, isPublished, KINDS, RULE_KINDS, type RuleKind } from "../checks/kinds.ts";
import { habitNamed } from "../checks/no.ts";
import { isPattern } from "../checks/patterns.ts";
import { type AnyCheck, CHECK_NAMES, checkNamed } from "../checks/table.ts";
import { Failure } from "../text/failure.ts";
import { groupBy } from "../text/maps.ts";
import { quoted } from "../text/printable.ts";
import { phrasesIn, sameName, valueMeant } from "./corrections.ts";
import { nearestNames } from "./look-alike.ts";
import type { NewRule } from "./overlay-edit.ts";
import { ACTIONS } from "./rules.ts";

// A rule as a person types it. `rules add` and /style both come here, so they take the same words.

/** The options of both, as they were typed. */
export interface RuleOptions {
  in?: string[];
  action?: string;
  files?: string[];
  message?: string;
  style?: string;
  scope?: string;
}

/** Whose onstyle.yaml a rule is saved in. */
export const RULE_SCOPES = ["user", "project"] as const;
export type RuleScope = (typeof RULE_SCOPES)[number];

export const RULE_OPTIONS = ["in", "action", "files", "message", "style", "scope"] as const;

/** `what` names the list, as in "a kind of text". A slip is refused with the nearest name, and never saved as a guess. */
export function nameMeant<Name extends string>(word: string, names: readonly Name[], what: string): Name {
  const same = sameName(word, names);
  if (same) return same;
  const [nearest] = nearestNames(word, [...names]);
  const fix = nearest ? `Did you mean ${quoted(nearest)}?` : `Give one of ${names.join(", ")}.`;
  throw new Failure(`${quoted(word)} is not ${what}. ${fix}`, 2);
}

export const kindsMeant = (typed: string[]): RuleKind[] =>
  unique(typed.flatMap((list) => list.split(",")).map((word) => nameMeant(word.trim(), RULE_KINDS, "a kind of text")));

export const eachKindMeant = (typed: string[]): Kind[] =>
  unique(kindsMeant(typed).flatMap((kind) => (kind === ALL ? KINDS : kind)));

interface RulesAsked {
  rules: NewRule[];
  /** What the user should know of them. */
  notes: string[];
}

/** Words that were quoted one by one are phrases of their own. Bare words are one phrase, up to each comma. */
export function phrasesMeant(words: string[]): { phrases: string[]; joined?: string } {
  const typed = words.join(" ");
  if (isPattern(typed) && !words.every(isPattern)) return { phrases: [typed] };
  if (words.every(isPattern) || words.some((word) => /\s/.test(word))) {
    // The shell leaves the comma of `"Let me", "I will"` on the first phrase.
    const own = words.map((word, index) => (index < words.length - 1 ? word.replace(/,$/, "") : word));
    return { phrases: own.filter(Boolean).flatMap(phrasesIn) };
  }
  if (phrasesIn(typed)[0] !== typed) return { phrases: phrasesIn(typed) };
  const parts = typed.split(/,(?!\d)/).flatMap((part) => part.trim() || []);
  const phrases = parts.length > 1 ? parts : [typed];
  return { phrases, joined: phrases.length === 1 && words.length > 1 ? typed : undefined };
}

function notesOn(names: string[]): string[] {
  const english = names.filter((name) => habitNamed(name)?.knowsOnlyEnglish || name === "imperative");
  const onEnglish = english.length > 0 ? [`The check for ${english.join(", ")} knows only English.`] : [];
  return [...onEnglish, ...names.flatMap((name) => habitNamed(name)?.note ?? [])];
}

function valuesMeant({ name, takes }: AnyCheck, words: string[]): { values: unknown[]; notes: string[] } {
  if (takes.form === "phrases") {
    const { phrases, joined } = phrasesMeant(words);
    const note = `${quoted(joined ?? "")} is one phrase. To ${name === "must" ? "ask for" : "ban"} each word, put commas between them.`;
    return { values: phrases.map((phrase) => [phrase]), notes: joined ? [note] : [] };
  }
  const spell = (word: string, names: readonly string[]): string => nameMeant(word, names, `a value of ${name}`);
  const typed = takes.form === "words" && words.some(isPattern) ? words : words.join(" ").trim();
  const value = valueMeant(name, typed, spell);
  return { values: [value], notes: Array.isArray(value) ? notesOn(value) : [] };
}

/** Commas inside braces belong to the glob. */
export const globsIn = (list: string): string[] => list.split(/,(?![^{]*\})/).map((glob) => glob.trim());

type Part = [kinds: RuleKind[], value: unknown];

const blocks = (kind: RuleKind): boolean => kind === ALL || isPublished(kind);

/** A habit that belongs to other kinds, as attribution does to commits, becomes a rule of its own. */
function byUsualKinds({ name }: AnyCheck, value: unknown, usual: RuleKind[]): Part[] {
  if (name !== "no" || !Array.isArray(value)) return [[usual, value]];
  return [...groupBy(value, (entry): RuleKind[] => habitNamed(entry)?.usualKinds ?? usual)];
}

/** One rule for each kind and each phrase. The schema has yet to see them. */
export function rulesAskedBy(typedCheck: string, words: string[], options: RuleOptions): RulesAsked {
  const check = checkNamed(nameMeant(typedCheck, CHECK_NAMES, "a check")) as AnyCheck;
  const action = options.action === undefined ? undefined : nameMeant(options.action, ACTIONS, "an action");
  const usual = options.files ? KINDS.filter(isInFile) : check.kinds.slice(0, 1);
  const files = options.files?.flatMap(globsIn);
  const { values, notes } = valuesMeant(check, words);
  const rootOnly = files?.find((glob) => /^\*[^*/]+$/.test(glob));
  if (rootOnly) notes.push(`${quoted(rootOnly)} covers only the root folder. ${quoted(`**/${rootOnly}`)} covers all.`);
  const named = options.in && kindsMeant(options.in);
  const parts = values.flatMap((value): Part[] => (named ? [[named, value]] : byUsualKinds(check, value, usual)));
  const rules = parts.flatMap(([kinds, value]) =>
    kinds.map((kind) => {
      // With several kinds, an action is for those that can block.
      const own = blocks(kind) || !parts.some(([some]) => some.some(blocks)) ? action : undefined;
      return { kind, check: check.name, value, more: { files, action: own, message: options.message } };
    }),
  );
  return { rules, notes };
}
