import { ALL, isInFile, isMessage, KINDS, type Kind, type RuleKind, type TextKind } from "../checks/kinds.ts";
import { language as languageCheck, PROMPTS_LANGUAGE } from "../checks/language.ts";
import { type AnyCheck, type CheckValues, checksIn } from "../checks/table.ts";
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
  kind?: RuleKind;
  /** Globs that keep it to the comments and Markdown of some files. */
  files?: string[];
  /** For a rule on all text: the kinds whose language another rule sets. */
  languageExcept?: Kind[];
  /** The language that it asked for, where a later rule asks for another. */
  replacedLanguage?: string;
  message?: string;
  /** For a commit, pull request or review. Unset, the command is sent back once. */
  action?: Action;
  /** It comes from a repository, and not from the user. */
  isShared?: boolean;
}

export interface Rules {
  write: WriteRule[];
  /** On the messages of a turn, which are its reply and its narration, or on all text. */
  reply: TextRule[];
  /** On what tool calls leave behind. */
  written?: TextRule[];
  /** One for each rule that was left out. */
  errors: string[];
}

export const kindOf = ({ kind = "reply" }: TextRule): RuleKind => kind;

/** The same for as long as a rule asks the same, wherever it stands. */
export const ruleKey = (rule: WriteRule | TextRule): string => shortHash(JSON.stringify({ ...rule, number: 0 }));

/** No text can be in two languages, so the language for one kind of text outranks the one for all. */
export function textRulesOf(rules: Rules | undefined): TextRule[] {
  const all = [...(rules?.reply ?? []), ...(rules?.written ?? [])];
  const specific = all.filter((rule) => rule.language && rule.kind !== ALL);
  if (specific.length === 0) return all;
  // The table of all checks is kept out of this, so that the statusline need not load it.
  const check = { ...languageCheck, key: "language" } as const;
  const languageExcept = KINDS.filter((kind) => specific.some((rule) => reaches(check, rule, kind)));
  return all.map((rule) => (rule.kind === ALL && rule.language ? { ...rule, languageExcept } : rule));
}

export const allRulesOf = (rules: Rules | undefined): (WriteRule | TextRule)[] =>
  [...(rules?.write ?? []), ...textRulesOf(rules)].sort((a, b) => a.number - b.number);

type RulesChange = <Rule extends WriteRule | TextRule>(rules: Rule[]) => Rule[];

export const changeRules = ({ write, reply, written, errors }: Rules, change: RulesChange): Rules => ({
  write: change(write),
  reply: change(reply),
  written: written && change(written),
  errors,
});

function reaches(check: Pick<AnyCheck, "key" | "kinds" | "coversTurn">, rule: TextRule, kind: TextKind): boolean {
  const own = kindOf(rule);
  if (own === kind) return true;
  // Some checks on a reply hold for every message of its turn.
  if (own !== ALL) return own === "reply" && isMessage(kind) && check.coversTurn;
  if (rule.files && !isInFile(kind)) return false;
  const like = kind === "aside" ? "reply" : kind;
  if (check.key === "language" && rule.languageExcept?.includes(like)) return false;
  return check.kinds.includes(like) && (kind !== "aside" || check.coversTurn);
}

/** The checks of a rule that hold for a kind of text. */
export const checksFor = (kind: TextKind, rule: TextRule): ReturnType<typeof checksIn> =>
  checksIn(rule).filter(([check]) => reaches(check, rule, kind));

export const rulesFor = (kind: TextKind, rules: TextRule[]): TextRule[] =>
  rules.filter((rule) => checksFor(kind, rule).length > 0);

/** The kinds of text that some rule holds for. */
export const kindsUnder = (rules: TextRule[]): Kind[] => KINDS.filter((kind) => rulesFor(kind, rules).length > 0);

export const setsLanguageOf = (kind: RuleKind, rules: TextRule[]): boolean =>
  rules.some((rule) => rule.language && kindOf(rule) === kind);

export const followsPrompt = (rules: TextRule[]): boolean =>
  rules.some(({ language }) => language === PROMPTS_LANGUAGE);
