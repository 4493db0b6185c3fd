import type { Aids } from "../../core/checks/check.ts";
import { unique } from "../../core/checks/check.ts";
import type { Text } from "../../core/checks/kinds.ts";
import { type Prose, readProse } from "../../core/checks/prose.ts";
import { type CheckedText, type Checker, checkerWith } from "../../core/rules/checker.ts";
import { pathsMatching } from "../../core/rules/globs.ts";
import { followsPrompt, rulesFor, type TextRule } from "../../core/style/rules.ts";
import { ignoresCase } from "../platform.ts";
import { sharingOneDeadline, within } from "./deadline.ts";
import { findWithin } from "./pattern-thread.ts";

// Gives the checks their deadlines and their libraries.

const PATTERN_MS = 250;
/** After this many, the other patterns are not tried, so a whole check ends within a few seconds. */
const MAX_RUNAWAYS = 4;
const READING_MS = 1500;
/** No shorter text can hold the lexer up, and a deadline has a cost of its own. */
const LONG_TEXT = 4000;

/** Undefined for a text that the lexer cannot finish. */
export const proseOf = (text: string, trailers?: string): Prose | undefined =>
  within(text.length < LONG_TEXT ? Infinity : READING_MS, () => readProse(text, trailers));

// franc takes as long to load as Node does to start.
const loadLanguages = async (): Promise<Aids["languagesOf"]> =>
  (await import("../../core/checks/language-guess.ts")).possibleLanguages;

export async function checkerOf(rules: TextRule[]): Promise<Checker> {
  const runaways = new Set<RegExp>();
  const coverage = new Map(rules.map((rule) => [rule, rule.files && pathsMatching(rule.files, ignoresCase())]));
  return checkerWith(rules, {
    proseOf,
    covers: (rule, path) => coverage.get(rule)?.(path) ?? true,
    languagesOf: rules.some(({ language }) => language) ? await loadLanguages() : () => [],
    find(pattern, text) {
      if (runaways.has(pattern) || runaways.size >= MAX_RUNAWAYS) return undefined;
      const spans = findWithin(PATTERN_MS, pattern, text);
      if (!spans) runaways.add(pattern);
      return spans;
    },
  });
}

/** Holds texts to rules. Those that no rule is for are left out. */
export async function checkTexts(texts: Text[], rules: TextRule[], promptLanguage?: string): Promise<CheckedText[]> {
  const check = await checkerOf(rules);
  const kinds = unique(texts.map(({ kind }) => kind)).filter((kind) => rulesFor(kind, rules).length > 0);
  const covered = texts.filter(({ kind }) => kinds.includes(kind));
  return sharingOneDeadline(READING_MS, () => covered.map((text) => check(text, promptLanguage))).filter(
    ({ hasRules }) => hasRules,
  );
}

/** Undefined where no rule asks, or the prompt leaves any doubt. */
export async function promptLanguageOf(prompt: string, rules: TextRule[]): Promise<string | undefined> {
  if (!followsPrompt(rules)) return undefined;
  const [likeliest, rival] = (await loadLanguages())(proseOf(prompt)?.text ?? "");
  return rival ? undefined : likeliest;
}
