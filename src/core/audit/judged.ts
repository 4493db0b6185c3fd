import type { Doubt } from "../checks/check.ts";
import { isMessage, isUnreadable, KINDS, type Kind, type Location, type Text, type TextKind } from "../checks/kinds.ts";
import type { Trait } from "../checks/no.ts";
import { breakOf, type CheckedText, type RuleTest, testsFor } from "../rules/checker.ts";
import { FEEDBACK_OPENING } from "../rules/feedback.ts";
import type { Findings } from "../rules/verdict.ts";
import { kindsUnder, type TextRule } from "../style/rules.ts";
import { entryOf } from "../text/maps.ts";
import type { Turn } from "../usage/turns.ts";

// What is kept of a turn once its texts have been checked. It is small, so that one thread can hand it to another.

const HEAD_CHARACTERS = 40;

/** Up to the end of the second word. */
const headOf = (text: string): string => /^\S*[^a-z\d]*\S*/i.exec(text.slice(0, HEAD_CHARACTERS))?.[0] ?? "";

export interface Measures {
  words: number;
  lines: number;
  traits: Trait[];
  /** How a message starts. */
  head?: string;
}

type Outcomes = CheckedText["outcomes"];

export interface JudgedText extends Findings, Pick<Text, "kind" | "subject" | "isPartial"> {
  /** Undefined where none of it could be read. */
  measures?: Measures;
  /** It has text, which could not be read in time. */
  isTooLong?: boolean;
  /** Empty where no rule is for it. */
  outcomes: Outcomes;
}

/** All that its rules cannot give back. */
export interface PackedText extends Omit<JudgedText, "outcomes" | keyof Findings>, Location {
  /** A sign for each test of its kind. */
  outcomes: string;
  /** One for each break. */
  facts?: string[];
  doubts?: Doubt[];
}

export interface TurnFacts
  extends Pick<
    Turn,
    "session" | "index" | "time" | "cwd" | "style" | "voice" | "model" | "afterCompaction" | "rulesNote"
  > {
  /** That of its first message, as a turn that is still running will have another last one. */
  key: number;
  /** Its prompt came with our word on a break in the turn before. */
  hasFeedback: boolean;
}

/** A turn's texts, as they were held to the rules of its style. */
export interface JudgedTurn {
  turn: TurnFacts;
  texts: JudgedText[];
  rules: TextRule[];
  /** Every test of those rules, so that one which never broke is listed too. */
  tests: RuleTest[];
  ruledKinds: Kind[];
}

export function factsOf(turn: Turn): TurnFacts {
  const { session, index, time, cwd, style, voice, model, afterCompaction, rulesNote } = turn;
  // Feedback opens our hook's text, or follows a restored style's.
  const hasFeedback = turn.contexts.some((text) => `\n\n${text}`.includes(`\n\n${FEEDBACK_OPENING}`));
  const key = turn.messages[0]?.key ?? turn.key;
  return { session, key, index, time, cwd, style, voice, model, afterCompaction, rulesNote, hasFeedback };
}

const [KEPT, BROKEN, UNKNOWN, NOT_HELD] = "+-? ";

/** A slice would keep the whole text in memory. */
const copyOf = (slice: string): string => ` ${slice}`.slice(1);

export function packed({ text, prose, outcomes, broken, doubts }: CheckedText): PackedText {
  const { kind, subject, isPartial, file, line, commit } = text;
  let signs = "";
  for (const [{ place }, followed] of outcomes)
    signs = signs.padEnd(place, NOT_HELD) + (followed ? KEPT : followed === false ? BROKEN : UNKNOWN);
  const head = prose && isMessage(kind) ? copyOf(headOf(prose.plain)) : undefined;
  return {
    kind,
    subject: subject && copyOf(subject),
    isPartial,
    measures: prose && { words: prose.words, lines: prose.lines, traits: [...prose.traits.keys()], head },
    isTooLong: (!prose && !isUnreadable(text)) || undefined,
    outcomes: signs,
    ...(broken.length > 0 && { facts: broken.map(({ fact }) => fact), file, line, commit }),
    doubts: doubts.length > 0 ? doubts : undefined,
  };
}

/** Gives a function that makes whole again the turns that were held to these rules. */
export function unpackerFor(rules: TextRule[]): (turn: TurnFacts, texts: PackedText[]) => JudgedTurn {
  const testsByKind = new Map<TextKind, RuleTest[]>();
  const testsOf = (kind: TextKind): RuleTest[] => entryOf(testsByKind, kind, () => testsFor(kind, rules));
  const [tests, ruledKinds] = [KINDS.flatMap(testsOf), kindsUnder(rules)];
  const outcomesOf = ({ kind, outcomes }: PackedText): Outcomes =>
    testsOf(kind)
      .filter(({ place }) => (outcomes[place] ?? NOT_HELD) !== NOT_HELD)
      .map((test) => [test, outcomes[test.place] === UNKNOWN ? null : outcomes[test.place] === KEPT]);
  function unpacked(text: PackedText): JudgedText {
    const { kind, subject, isPartial, measures, isTooLong, facts = [], doubts = [] } = text;
    const outcomes = outcomesOf(text);
    const failed = outcomes.filter(([, followed]) => followed === false);
    const broken = failed.map(([test], at) => breakOf(test, text, facts[at] as string));
    return { kind, subject, isPartial, measures, isTooLong, outcomes, broken, doubts };
  }
  return (turn, texts) => ({ turn, texts: texts.map(unpacked), rules, tests, ruledKinds });
}
