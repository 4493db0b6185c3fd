import { ALL, isMessage, KINDS, type Kind, type RuleKind } from "../checks/kinds.ts";
import type { Clause } from "../style/clauses.ts";
import type { Broken, Suggestion } from "./suggestion.ts";
import { covers, HISTORY } from "./suggestion.ts";

// Which habits are common enough in a history to offer.

/** A habit is there where it shows in this share of some kind of text, and in this many texts. */
const COMMON = { share: 0.05, texts: 5 };

export const isCommon = ({ texts, broken }: Broken): boolean =>
  broken >= COMMON.texts && broken >= texts * COMMON.share;

/** How often one habit showed. */
interface HabitCounts {
  ofKind(kind: Kind): Broken;
  /** In all the texts that a rule for this kind would cover. */
  underRule(kind: RuleKind): Broken;
}

interface Candidate extends Clause {
  says: string;
}

const habit = (value: string, kind: RuleKind, says: string): Candidate => ({ in: kind, check: "no", value, says });

/** Each with the texts in which it is looked for. A reply may well say what has changed, and a comment should not. */
export const CANDIDATE_HABITS = [
  habit("announcing", "reply", 'announces its steps, as in "Let me look"'),
  habit("flattery", "reply", 'opens with praise, as in "Perfect!"'),
  habit("offers", "reply", 'closes with an offer, as in "Want me to"'),
  habit("dashes", ALL, "joins clauses with a dash"),
  habit("arrows", ALL, "puts arrows between words"),
  habit("contrast", ALL, 'writes "X, not Y" and "rather than"'),
  habit("intensifiers", ALL, 'adds intensifiers, such as "genuinely"'),
  habit("emoji", ALL, "uses emoji"),
  habit("history", "comment", "tells in comments how things used to be"),
  habit("attribution", ALL, "names itself as an author"),
];

/** One rule for the habit: for all text where it is common in several kinds and in the whole, else for the kind that has it most. */
export function habitSuggestion(
  candidate: Candidate,
  { ofKind, underRule }: HabitCounts,
  held: Clause[],
): Suggestion[] {
  const common = KINDS.map((kind) => ({ kind, ...ofKind(kind) }))
    .filter((one) => isCommon(one) && !held.some((clause) => covers(clause, { ...candidate, in: one.kind })))
    .sort((a, b) => b.broken - a.broken);
  const [most, another] = new Set(common.map(({ kind }) => (isMessage(kind) ? "reply" : kind)));
  if (!most) return [];
  const kind = another && isCommon(underRule(ALL)) ? ALL : most;
  return [{ ...candidate, in: kind, from: HISTORY, scope: "user", ...underRule(kind) }];
}
