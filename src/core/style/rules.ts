import { isMessage, KINDS, type Kind, type TextKind } from "../checks/kinds.ts";
import { PROMPTS_LANGUAGE } from "../checks/language.ts";
import { type CheckValues, checksIn } from "../checks/table.ts";
import { shortHash } from "../text/hash.ts";

// The rules of a style, as the schema gives them.

export const ACTIONS = ["deny", "ask", "warn"] as const;
export type Action = (typeof ACTIONS)[number];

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
  /** It comes from a repository, so it can only ask Claude to read files in that repository. */
  isShared?: boolean;
}

/** Checks on one kind of text. */
export interface TextRule extends CheckValues {
  number: number;
  /** Unset for a reply, as stored comparisons have it. */
  kind?: Kind;
  /** The language that it asked for, where a later rule asks for another. */
  replacedLanguage?: string;
  message?: string;
  /** For a commit or pull request. Unset, the command is sent back once. */
  action?: Action;
  /** It comes from a repository, and not from the user. */
  isShared?: boolean;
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

export const kindOf = ({ kind = "reply" }: TextRule): Kind => kind;

/** The same for as long as a rule asks the same, wherever it stands. */
export const ruleKey = (rule: WriteRule | TextRule): string => shortHash(JSON.stringify({ ...rule, number: 0 }));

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

/** The checks of a rule that hold for a kind of text. Some of a reply's hold for every message of its turn. */
export function checksFor(kind: TextKind, rule: TextRule): ReturnType<typeof checksIn> {
  if (kindOf(rule) === kind) return checksIn(rule);
  return kindOf(rule) === "reply" && isMessage(kind) ? checksIn(rule).filter(([check]) => check.coversTurn) : [];
}

export const rulesFor = (kind: TextKind, rules: TextRule[]): TextRule[] =>
  rules.filter((rule) => checksFor(kind, rule).length > 0);

/** The kinds of text that some rule holds for. */
export const kindsUnder = (rules: TextRule[]): Kind[] => KINDS.filter((kind) => rulesFor(kind, rules).length > 0);

export const setsLanguageOf = (kind: Kind, rules: TextRule[]): boolean =>
  rules.some((rule) => rule.language && kindOf(rule) === kind);

export const followsPrompt = (rules: TextRule[]): boolean =>
  rules.some(({ language }) => language === PROMPTS_LANGUAGE);
