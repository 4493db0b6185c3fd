import { ALL, type RuleKind } from "../checks/kinds.ts";
import type { Clause } from "../style/clauses.ts";
import { kindsOf } from "./scope.ts";
import { clauseAround, hasReservation, stanceOn } from "./stance.ts";
import { type Statement, statementsIn } from "./statements.ts";
import { TOPICS, type Topic } from "./topics.ts";

// Finds, by their wording, the instructions that a check can hold. A miss is better than a wrong rule.

export interface AskedClause extends Clause {
  line: number;
}

const ADDS_A_CONDITION = /^\W*(?:unless|except|only (?:if|when))\b/i;
const NAMES_A_TITLE = /\btitles?\b/i;

function kindsFor(topic: Topic, statement: Statement, start: number, end: number): RuleKind[] {
  const { check, only, otherwise = [], isAlwaysAbout } = topic;
  const named = kindsOf(statement, ...clauseAround(statement, start, end));
  // A pull request has no subject but its title.
  const hasSubject = (kind: RuleKind): boolean =>
    kind !== "pull-request" ||
    !check.endsWith("subject") ||
    [statement.own, ...statement.above].some((text) => NAMES_A_TITLE.test(text));
  const kinds = (named?.includes(ALL) && only ? otherwise : (named ?? otherwise)).filter(
    (kind) => (only?.includes(kind) ?? true) && hasSubject(kind),
  );
  return kinds.length === 0 && isAlwaysAbout ? [isAlwaysAbout] : kinds;
}

function askedBy(statement: Statement, topic: Topic): AskedClause[] {
  const { check, mention, mayBeQuoted, stance, values } = topic;
  return [...(mayBeQuoted ? statement.text : statement.own).matchAll(mention)].flatMap((match) => {
    const [start, end] = [match.index, match.index + match[0].length];
    if (stanceOn(statement, start, end) !== stance) return [];
    return kindsFor(topic, statement, start, end).flatMap((kind) =>
      values(match, statement).map((value) => ({ in: kind, check, value, line: statement.line })),
    );
  });
}

/** In the order of the file. */
export const askedIn = (markdown: string): AskedClause[] =>
  statementsIn(markdown).flatMap((statement, at, all) => {
    const next = all[at + 1];
    if (statement.isHeading && (!next || hasReservation(next))) return [];
    if (next?.paragraph === statement.paragraph && ADDS_A_CONDITION.test(next.own)) return [];
    return TOPICS.flatMap((topic) => askedBy(statement, topic));
  });
