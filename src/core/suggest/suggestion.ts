import type { Breaks } from "../audit/rule-audit.ts";
import type { RuleKind } from "../checks/kinds.ts";
import { KIND_WORDS } from "../checks/kinds.ts";
import { type Clause, ruleWith, takesList } from "../style/clauses.ts";
import type { RuleScope } from "../style/rule-request.ts";
import { kindsUnder } from "../style/rules.ts";
import { folded } from "../style/style.ts";
import { groupBy } from "../text/maps.ts";
import { followedPercent, fullCount } from "../text/numbers.ts";

/** In the place of a file and line: it comes from what Claude wrote. */
export const HISTORY = "history";

/** A rule that could be saved, and where. */
export interface Proposal extends Clause {
  from: string;
  /** The rule, or what Claude does, in words. */
  says: string;
  scope: RuleScope;
  /** The style that it is for, where it is not for every one. */
  style?: string;
  message?: string;
}

export type Broken = Pick<Breaks, "texts" | "broken">;

/** A proposal, with how the history kept it. */
export interface Suggestion extends Proposal, Broken {}

export interface Suggestions {
  /** What the user asked for comes first. */
  suggestions: Suggestion[];
  /** Each says what there was not to go on. */
  lacking: string[];
  /** What could not be read. */
  gaps: string[];
}

export const isAsked = ({ from }: Proposal): boolean => from !== HISTORY;

/** Both bans on dashes count as one. */
const meaningOf = ({ check, value }: Clause): string =>
  `${check} ${check === "no" && value === "em-dash" ? "dashes" : folded(String(value))}`;

/** Clauses can repeat one another only where this is the same. */
const subjectOf = (clause: Clause): string => (takesList(clause) ? meaningOf(clause) : clause.check);

/** A limit or language that is held counts whatever its value, since to save another would replace it. */
export function covers(held: Clause, wanted: Clause): boolean {
  const kinds = kindsUnder([ruleWith(held)]);
  return (
    subjectOf(held) === subjectOf(wanted) &&
    (!held.files || String(held.files) === String(wanted.files)) &&
    kindsUnder([ruleWith(wanted)]).every((kind) => kinds.includes(kind))
  );
}

/** Each thing that is asked, once. The user's own files come first in `asked`, and so win over the repository's. */
export function withoutRepeats(asked: Proposal[], inForce: Clause[]): Proposal[] {
  const repeats = (one: Proposal, other: Proposal): boolean =>
    covers(other, one) &&
    (other.style === undefined || other.style === one.style) &&
    (other.scope === one.scope || (other.scope === "user" && meaningOf(other) === meaningOf(one)));
  const held = groupBy(inForce, subjectOf);
  const isFirst = (one: Proposal, at: number, alike: Proposal[]): boolean =>
    !held.get(subjectOf(one))?.some((clause) => covers(clause, one)) &&
    !alike.some((other, otherAt) => otherAt !== at && repeats(one, other) && (otherAt < at || !repeats(other, one)));
  const kept = new Set([...groupBy(asked, subjectOf).values()].flatMap((alike) => alike.filter(isFirst)));
  return asked.filter((one) => kept.has(one));
}

/** A rule on replies holds for every message. */
const PLURALS: Partial<Record<RuleKind, string>> = {
  all: "texts",
  reply: "messages",
  narration: "messages",
  markdown: "Markdown edits",
};

/** As in "38 of 181" for what was asked, and "84% of 2,520 messages" for what Claude does. */
export function figureOf(suggestion: Suggestion): string {
  const { check, value, texts, broken, in: kind } = suggestion;
  if (texts === 0) return "no text yet";
  if (isAsked(suggestion)) return `${fullCount(broken)} of ${fullCount(texts)}`;
  if (check === "max-words") return `limit of ${value}`;
  const noun = PLURALS[kind] ?? KIND_WORDS[kind].title;
  return `${followedPercent(broken / texts)} of ${fullCount(texts)} ${noun}`;
}

export const titleOver = (suggestion: Suggestion): string => (isAsked(suggestion) ? "You asked" : "Claude does");
