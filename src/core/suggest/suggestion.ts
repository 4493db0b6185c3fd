import type { Breaks } from "../audit/rule-audit.ts";
import type { Kind, RuleKind } from "../checks/kinds.ts";
import { KIND_WORDS } from "../checks/kinds.ts";
import { type Clause, ruleWith, takesList } from "../style/clauses.ts";
import type { RuleScope } from "../style/rule-request.ts";
import { kindsUnder } from "../style/rules.ts";
import { folded } from "../style/style.ts";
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
export interface Suggestion extends Proposal, Broken {
  /** Where a habit is rare in all that the rule covers: the kind of text in which it is common. */
  mostIn?: Broken & { in: Kind };
}

export interface Suggestions {
  /** What the user asked for comes first. */
  suggestions: Suggestion[];
  /** Each says what there was not to go on. */
  lacking: string[];
  /** What could not be read. */
  gaps: string[];
}

export const isAsked = ({ from }: Proposal): boolean => from !== HISTORY;

const asksTheSame = (held: Clause, { check, value }: Clause): boolean =>
  held.check === check &&
  (folded(String(held.value)) === folded(String(value)) || (check === "no" && [held.value, value].every(isDashBan)));

const isDashBan = (value: Clause["value"]): boolean => value === "dashes" || value === "em-dash";

/** A limit or language that is held counts whatever its value, since to save another would replace it. */
export function covers(held: Clause, wanted: Clause): boolean {
  const kinds = kindsUnder([ruleWith(held)]);
  return (
    (asksTheSame(held, wanted) || (!takesList(held) && held.check === wanted.check)) &&
    (!held.files || String(held.files) === String(wanted.files)) &&
    kindsUnder([ruleWith(wanted)]).every((kind) => kinds.includes(kind))
  );
}

/** Whether one of these has the same ban, for whatever kind of text. */
export const isAmong = (held: Clause[], wanted: Clause): boolean => held.some((one) => asksTheSame(one, wanted));

/** Each thing that is asked, once. The user's own files come first in `asked`, and so win over the repository's. */
export function withoutRepeats(asked: Proposal[], inForce: Clause[]): Proposal[] {
  const repeats = (one: Proposal, other: Proposal): boolean =>
    covers(other, one) &&
    (other.style === undefined || other.style === one.style) &&
    (other.scope === one.scope || (other.scope === "user" && asksTheSame(other, one)));
  return asked.filter(
    (one, at) =>
      !inForce.some((held) => covers(held, one)) &&
      !asked.some((other, otherAt) => otherAt !== at && repeats(one, other) && (otherAt < at || !repeats(other, one))),
  );
}

const PLURALS: Partial<Record<RuleKind, string>> = { all: "texts", narration: "messages", markdown: "Markdown edits" };

/** As in "38 of 181" for what was asked, and "84% of 2,520 messages" for what Claude does. */
export function figureOf(suggestion: Suggestion): string {
  const { mostIn, check, value } = suggestion;
  const { texts, broken, in: kind } = mostIn ?? suggestion;
  if (texts === 0) return "no text yet";
  if (isAsked(suggestion)) return `${fullCount(broken)} of ${fullCount(texts)}`;
  if (check === "max-words") return `limit of ${value}`;
  // A rule on replies holds for every message.
  const noun = kind === "reply" && !mostIn ? "messages" : (PLURALS[kind] ?? KIND_WORDS[kind].title);
  return `${followedPercent(broken / texts)} of ${fullCount(texts)} ${noun}`;
}
