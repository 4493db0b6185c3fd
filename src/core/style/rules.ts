import { shortHash } from "../text/hash.ts";
import { JOINED_LETTERS, plainText, SPACED_LETTERS } from "../text/letters.ts";
import { printable, quoted } from "../text/printable.ts";

export type Action = "deny" | "ask" | "warn";

export interface WriteRule {
  /** Its place in the list, from 1. */
  number: number;
  on: "create" | "change";
  globs: string[];
  read: string[];
  /** The rule's own go-ahead words, or true for ours. */
  approval?: true | string[];
  action: Action;
  message?: string;
  /** A repository wrote it, so it may have only the project's own files read. */
  isShared?: boolean;
}

export const TRAITS = ["emoji", "headings", "bullets", "tables", "bold", "em-dash"] as const;
export type Trait = (typeof TRAITS)[number];

export const TRAIT_NAMES: Partial<Record<Trait, string>> = {
  bullets: "bullet lists",
  bold: "bold text",
  "em-dash": "em dashes",
};

/** The texts that tool calls leave behind. */
export const WRITTEN_KINDS = ["comment", "commit", "pull-request", "markdown"] as const;
export type WrittenKind = (typeof WRITTEN_KINDS)[number];
export const KINDS = ["reply", "narration", ...WRITTEN_KINDS] as const;
export type Kind = (typeof KINDS)[number];
export const CHECKS = ["avoid", "no", "language", "max-words", "max-lines", "first"] as const;

/** These are hard to take back, so they are checked before their command runs. */
export const isPublished = (kind: Kind): boolean => kind === "commit" || kind === "pull-request";

/** Checks on one kind of text. */
export interface TextRule {
  number: number;
  /** Unset for a reply, as stored comparisons have it. */
  kind?: Kind;
  maxLines?: number;
  maxWords?: number;
  /** An ISO 639-1 code, or `prompt`. */
  language?: string;
  /** What it asked for, where a later rule asks for a language too. */
  replacedLanguage?: string;
  /** Phrases, and patterns between slashes. */
  avoid: string[];
  no: Trait[];
  first?: "code";
  message?: string;
  /** For a commit or pull request. Unset, it is sent back once. */
  action?: Action;
  /** A repository wrote it, and not the user. */
  isShared?: boolean;
}

export const kindOf = ({ kind = "reply" }: TextRule): Kind => kind;

/** The same for as long as a rule asks the same, wherever it stands. */
export const ruleKey = (rule: WriteRule | TextRule): string => shortHash(JSON.stringify({ ...rule, number: 0 }));

/** What of a reply's rule holds for every message of its turn. */
export const holdsThroughout = ({ rule }: Break): boolean => !["max-lines", "max-words", "first"].includes(rule);

/** One way in which a text broke a rule. It holds none of the text. */
export interface Break {
  rule: "max-lines" | "max-words" | "language" | "avoid" | "first" | Trait;
  number: number;
  /** Follows "it", as in "it used emoji". */
  fact: string;
  message?: string;
}

export interface Verdict {
  broken: Break[];
  /** Null where nothing broke, but something could not be checked. */
  followed: boolean | null;
  /** Why, for each thing that could not be checked. */
  unchecked: string[];
}

export interface Rules {
  write: WriteRule[];
  /** On the messages of a turn: its reply and its narration. */
  reply: TextRule[];
  /** On what tool calls leave behind. */
  written?: TextRule[];
  /** One for each rule that was left out. */
  errors: string[];
}

export const textRulesOf = (rules: Rules | undefined): TextRule[] => [
  ...(rules?.reply ?? []),
  ...(rules?.written ?? []),
];

export const allRulesOf = (rules: Rules | undefined): (WriteRule | TextRule)[] =>
  [...(rules?.write ?? []), ...textRulesOf(rules)].sort((a, b) => a.number - b.number);

type RulesChange = <Rule extends WriteRule | TextRule>(rules: Rule[]) => Rule[];

export const changeRules = ({ write, reply, written, errors }: Rules, change: RulesChange): Rules => ({
  write: change(write),
  reply: change(reply),
  written: written && change(written),
  errors,
});

export const verdictOf = (broken: Break[], unchecked: string[]): Verdict => ({
  broken,
  unchecked,
  followed: broken.length > 0 ? false : unchecked.length > 0 ? null : true,
});

/** `audit` knows our feedback in a transcript by these words. */
export const FEEDBACK_OPENING = "The last reply ";
const MAX_FACTS = 8;

/** What broke, as the end of a sentence, and the rules' own messages. */
export function factsIn(broken: Break[]): string {
  const facts = [...new Set(broken.map(({ fact }) => fact))].slice(0, MAX_FACTS);
  const messages = new Set(broken.flatMap(({ message }) => message ?? []));
  return [`it ${facts.join("; it ")}.`, ...messages].join(" ");
}

export const feedbackOf = (broken: Break[]): string =>
  `${FEEDBACK_OPENING}broke the output style's rules: ${factsIn(broken)}`;

export const setsLanguageOf = (kind: Kind, rules: TextRule[]): boolean =>
  rules.some((rule) => rule.language && kindOf(rule) === kind);

export const followsPrompt = (rules: TextRule[]): boolean => rules.some(({ language }) => language === "prompt");

/** JavaScript's `\b` and `\w` know only ASCII. These stand in for them, in every script. */
function inAnyScript(source: string): string {
  const [word, joined] = [`[_${SPACED_LETTERS}]`, `[${JOINED_LETTERS}]`];
  const letters = `_${SPACED_LETTERS}${JOINED_LETTERS}`;
  const edge = `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word})|(?<=${joined})|(?=${joined}))`;
  const meanings: Record<string, string> = { b: edge, B: `(?!${edge})`, w: `[${letters}]`, W: `[^${letters}]` };
  return source.replace(/\[(?:\\.|[^\\\]])*\]|\\(.)/gs, (part, letter: string | undefined) => {
    // Other dialects have these, and here they would stand for plain letters.
    const foreign = /^\\[AZzh]$|(?!^)\[:\w+:\]/.exec(part)?.[0];
    if (foreign) throw new Error(`JavaScript has no ${foreign}`);
    if (letter) return meanings[letter] ?? part;
    return part.replace(/\\./gs, (pair) => (pair === "\\w" ? letters : pair));
  });
}

/** The pattern that an `avoid` entry stands for, if it is between slashes. Throws where it is invalid. */
export function patternIn(entry: string): RegExp | undefined {
  const [, written, flags = ""] = /^\/(.+)\/([gimsu]*)$/s.exec(entry) ?? [];
  if (written === undefined) return undefined;
  const needsUnicode = /\\[pPu]\{|[\ud800-\udbff]/.test(written);
  const source = inAnyScript(plainText(written));
  return new RegExp(source, [...new Set(`i${flags.replaceAll("g", "")}${needsUnicode ? "u" : ""}`)].join(""));
}

export const describeRules = (rules: Rules): string[] => [
  ...allRulesOf(rules).map((rule) => `${rule.number}. ${describeRule(rule)}`),
  ...rules.errors.map((error) => `Off: ${error}.`),
];

const KIND_TITLES: Record<Kind, string> = {
  reply: "replies",
  narration: "narration",
  comment: "comments",
  markdown: "Markdown",
  commit: "commits",
  "pull-request": "pull requests",
};

const inLanguage = (code: string): string =>
  code === "prompt" ? "in the prompt's language" : `in the language ${code}`;

export function describeRule(rule: WriteRule | TextRule): string {
  if (!("on" in rule)) {
    const limits = [
      rule.maxLines && `at most ${rule.maxLines} lines`,
      rule.maxWords && `at most ${rule.maxWords} words`,
      rule.language && inLanguage(rule.language),
      rule.replacedLanguage && `${inLanguage(rule.replacedLanguage)} (a later rule replaces it)`,
      rule.avoid.length > 0 && `without ${rule.avoid.map(quoted).join(", ")}`,
      rule.no.length > 0 && `no ${rule.no.join(", ")}`,
      rule.first && "code first",
    ];
    return `${KIND_TITLES[kindOf(rule)]}: ${limits.filter(Boolean).join("; ")}${rule.action ? `, else ${rule.action}` : ""}`;
  }
  const words = Array.isArray(rule.approval) ? ` (${rule.approval.map(quoted).join(", ")})` : "";
  const needs = [...rule.read.map((file) => `a read of ${file}`), ...(rule.approval ? [`approval${words}`] : [])];
  return printable(`${rule.on} ${rule.globs.join(", ")} needs ${needs.join(" and ")}, else ${rule.action}`);
}
