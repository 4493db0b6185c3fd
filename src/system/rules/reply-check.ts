import type { HookInput } from "../../core/host/hook.ts";
import { type Prose, readProse } from "../../core/rules/prose.ts";
import { type Aids, type ProseCheck, proseCheck } from "../../core/rules/reply.ts";
import { rulesFor, type TextKind, turnVerdict } from "../../core/rules/turn.ts";
import { followsPrompt, type TextRule, type Verdict } from "../../core/style/rules.ts";
import { entryOf } from "../../core/text/maps.ts";
import { within } from "./deadline.ts";
import { messagesBefore } from "./ended-turn.ts";
import { testWithin } from "./pattern-thread.ts";

const PATTERN_MS = 250;
/** After this many, the other patterns are not tried, so a whole check ends within a few seconds. */
const MAX_RUNAWAYS = 4;
const READING_MS = 1500;
/** No shorter text can hold the lexer up, and a deadline has a cost of its own. */
const LONG_TEXT = 4000;

const UNREADABLE: Verdict = {
  broken: [],
  followed: null,
  unchecked: ["The reply is too long or too deeply nested to read in time."],
};

/** Undefined for a text that the lexer cannot finish. */
export const proseOf = (text: string): Prose | undefined =>
  within(text.length < LONG_TEXT ? Infinity : READING_MS, () => readProse(text));

// franc takes as long to load as Node does to start.
const loadLanguages = async (): Promise<Aids["languagesOf"]> =>
  (await import("../../core/rules/language.ts")).possibleLanguages;

async function aidsFor(rules: TextRule[]): Promise<Aids> {
  const runaways = new Set<RegExp>();
  return {
    languagesOf: rules.some(({ language }) => language) ? await loadLanguages() : () => [],
    test(pattern, text) {
      if (runaways.has(pattern) || runaways.size >= MAX_RUNAWAYS) return undefined;
      const isFound = testWithin(PATTERN_MS, pattern, text);
      if (isFound === undefined) runaways.add(pattern);
      return isFound;
    },
  };
}

export interface Text {
  kind: TextKind;
  text: string;
}

/** No prose where the text cannot be read, and no verdict where no rule holds for it. */
export interface CheckedText {
  kind: TextKind;
  rules: TextRule[];
  prose?: Prose;
  verdict?: Verdict;
}

export interface Checker {
  text(text: Text, promptLanguage?: string): CheckedText;
  /** The hooks, `audit` and `compare` all score a turn here. */
  turn(messages: Text[], promptLanguage?: string): { verdict: Verdict; messages: CheckedText[] };
}

/** Holds texts of any kind to those of `all` that are for them. */
export async function checkerOf(all: TextRule[]): Promise<Checker> {
  const aids = await aidsFor(all);
  const byKind = new Map<TextKind, [TextRule[], ProseCheck]>();
  const prepare = (rules: TextRule[]): [TextRule[], ProseCheck] => [rules, proseCheck(rules, aids)];
  const text: Checker["text"] = ({ kind, text }, promptLanguage) => {
    const [rules, check] = entryOf(byKind, kind, () => prepare(rulesFor(kind, all)));
    const prose = proseOf(text);
    if (rules.length === 0) return { kind, rules, prose };
    return { kind, rules, prose, verdict: prose ? check(prose, promptLanguage) : UNREADABLE };
  };
  return {
    text,
    turn(texts, promptLanguage) {
      const messages = texts.map((message) => text(message, promptLanguage));
      return { verdict: turnVerdict(messages), messages };
    },
  };
}

/** Undefined where no rule asks, or the prompt leaves any doubt. */
export async function promptLanguageOf(prompt: string, rules: TextRule[]): Promise<string | undefined> {
  if (!followsPrompt(rules)) return undefined;
  const [likeliest, rival] = (await loadLanguages())(proseOf(prompt)?.text ?? "");
  return rival ? undefined : likeliest;
}

/** The turn that has just ended with `reply`. */
export async function checkEndedTurn(
  rules: TextRule[],
  { transcript = "", reply }: HookInput,
  promptLanguage?: string,
): Promise<Verdict> {
  const earlier = rulesFor("narration", rules).length > 0 ? messagesBefore(transcript, reply) : [];
  return (await checkerOf(rules)).turn([...earlier, { kind: "reply", text: reply }], promptLanguage).verdict;
}
