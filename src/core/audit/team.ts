import { KIND_WORDS, type RuleKind } from "../checks/kinds.ts";
import { checkNamed } from "../checks/table.ts";
import { type Clause, nameOfClause } from "../style/clauses.ts";
import { entryOf, groupBy } from "../text/maps.ts";
import { fullCount, plural } from "../text/numbers.ts";
import { type Filter, localWeek, sourceTest } from "../usage/filter.ts";
import { idOfClause, noTally, type ScoredTurn, type Scores, type Tally } from "./scores.ts";

// Adds up the scores of several people or machines.

export interface Member {
  name: string;
  /** Undefined for an export from before there were any. */
  scores?: Scores;
  /** The filter has already chosen its turns. */
  isOwn?: boolean;
}

export interface NamedTally extends Tally {
  name: string;
}

export interface TeamAudit {
  basis: "observed";
  by: "host" | "week";
  groups: NamedTally[];
  kinds: NamedTally[];
  /** The most broken first. */
  rules: (NamedTally & Scores["rules"][string])[];
  total: Tally;
  /** Whose figures are missing, or do not compare with the others'. */
  notes: string[];
  gaps: string[];
}

const NAMED_IN_A_NOTE = 2;

function addTo(total: Tally, more: Tally): Tally {
  for (const key of ["checked", "followed", "unchecked"] as const) total[key] += more[key];
  return total;
}

const totalOf = ({ kinds }: ScoredTurn): Tally => Object.values(kinds).reduce(addTo, noTally());

function summed(entries: [string, Tally][]): NamedTally[] {
  const sums = new Map<string, Tally>();
  for (const [name, tally] of entries) addTo(entryOf(sums, name, noTally), tally);
  return [...sums].map(([name, tally]) => ({ name, ...tally }));
}

const oldestFirst = (members: Member[]): Member[] =>
  members.toSorted((a, b) => (a.scores?.madeAt ?? 0) - (b.scores?.madeAt ?? 0));

/** A turn that several exports hold counts once, from the latest of them. */
function turnsOf(members: Member[], filter: Filter): (ScoredTurn & { host: string })[] {
  const matches = sourceTest(filter);
  const isWanted = ({ time, project, ...turn }: ScoredTurn): boolean =>
    time >= filter.from && time < filter.to && matches({ ...turn, project, folder: project });
  const turns = oldestFirst(members).flatMap(({ name, scores, isOwn }) =>
    (scores?.turns ?? []).filter((turn) => isOwn || isWanted(turn)).map((turn) => ({ ...turn, host: name })),
  );
  return [...new Map(turns.map((turn) => [turn.key, turn])).values()];
}

/** An export leaves out a rule's words, so only a rule that is also here has them. */
function nameOfRule(rule: Scores["rules"][string], known: Clause | undefined): string {
  const title =
    Object.hasOwn(KIND_WORDS, rule.in) && checkNamed(rule.check) ? KIND_WORDS[rule.in as RuleKind].title : undefined;
  if (known || (title && rule.value !== undefined)) return nameOfClause(known ?? (rule as Clause));
  return `${title ?? rule.in}: ${rule.check} (the export hides its words)`;
}

/** `expected` are the ids of the rules that everyone should have. */
function noteOn(
  name: string,
  own: Member[],
  hasTurns: boolean,
  expected: string[],
  nameOf: (id: string) => string,
): string | undefined {
  const ids = Object.keys(oldestFirst(own).at(-1)?.scores?.rules ?? {});
  if (own.every(({ scores }) => !scores))
    return `${name} has no scores, as an older onstyle made that export. Upgrade it there.`;
  if (own.every(({ scores }) => !scores?.turns.length))
    return `${name} has no scores, as no text in that export was under a rule.`;
  if (!hasTurns) return `${name} has no scores that match these filters.`;
  const lacking = expected.filter((id) => !ids.includes(id));
  const named = lacking.slice(0, NAMED_IN_A_NOTE).map((id) => `[${nameOf(id)}]`);
  const others = lacking.length > named.length ? ` and ${fullCount(lacking.length - named.length)} more` : "";
  const extra = ids.filter((id) => !expected.includes(id)).length;
  const differences = [
    lacking.length > 0 && `lacks ${named.join(", ")}${others}`,
    extra > 0 && `has ${plural(extra, "extra rule")}`,
  ].filter(Boolean);
  return differences.length > 0
    ? `The rules of ${name} differ from the team's: it ${differences.join(", and ")}.`
    : undefined;
}

interface Question {
  by: TeamAudit["by"];
  filter: Filter;
  /** The rules here: all of them, and those that the team shares. */
  known: Clause[];
  shared: Clause[];
}

export function teamAudit(members: Member[], { by, filter, known, shared }: Question, gaps: string[]): TeamAudit {
  const turns = turnsOf(members, filter);
  const clauses = new Map(known.map((clause) => [idOfClause(clause), clause]));
  const rules = new Map(members.flatMap(({ scores }) => Object.entries(scores?.rules ?? {})));
  const ruleOf = (id: string): Scores["rules"][string] => clauses.get(id) ?? rules.get(id) ?? { in: "?", check: "?" };
  const nameOf = (id: string): string => nameOfRule(ruleOf(id), clauses.get(id));
  const firstWithRules = members.map(({ scores }) => Object.keys(scores?.rules ?? {})).find(({ length }) => length > 0);
  const expected = shared.length > 0 ? shared.map(idOfClause) : (firstWithRules ?? []);
  const notes = [...groupBy(members, ({ name }) => name)].flatMap(([name, own]) => {
    const hasTurns = turnsOf(own, filter).length > 0;
    // Whoever collects the scores need not have any.
    return !hasTurns && own.every(({ isOwn }) => isOwn) ? [] : (noteOn(name, own, hasTurns, expected, nameOf) ?? []);
  });
  const groups = summed(turns.map((turn) => [by === "host" ? turn.host : localWeek(turn.time), totalOf(turn)]));
  return {
    basis: "observed",
    by,
    groups: groups.sort((a, b) => (a.name < b.name ? -1 : 1)),
    kinds: summed(turns.flatMap(({ kinds }) => Object.entries(kinds))),
    rules: summed(turns.flatMap((turn) => Object.entries(turn.rules)))
      .map(({ name: id, ...tally }) => ({ name: nameOf(id), ...ruleOf(id), ...tally }))
      .sort((a, b) => b.checked - b.followed - (a.checked - a.followed)),
    total: groups.reduce(addTo, noTally()),
    notes,
    gaps,
  };
}
