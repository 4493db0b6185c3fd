import type { Kind } from "../checks/kinds.ts";
import type { RuleTest } from "../rules/checker.ts";
import { type Clause, nameOfClause, ruleWith } from "../style/clauses.ts";
import { kindsUnder } from "../style/rules.ts";
import { entryOf } from "../text/maps.ts";
import { localWeek } from "../usage/filter.ts";
import type { JudgedTurn } from "./judged.ts";
import { toldTest } from "./told.ts";
import { WordCount, type WordsPerTurn, wordsIn } from "./words.ts";

// How often each rule was broken before the model was told of it, and since.

/** With fewer texts or turns than this, a share or a mean is not shown. */
export const ENOUGH = 10;

export const PERIODS = ["before", "since"] as const;
export type Period = (typeof PERIODS)[number];

/** `broken` of `texts`. Those that could not be checked are in neither. */
export interface Breaks {
  texts: number;
  broken: number;
  unchecked: number;
}

export const noBreaks = (): Breaks => ({ texts: 0, broken: 0, unchecked: 0 });

export function countOutcome(counts: Breaks, followed: boolean | null): void {
  counts[followed === null ? "unchecked" : "texts"]++;
  if (followed === false) counts.broken++;
}

export interface RuleFindings extends Clause, Record<Period, Breaks & WordsPerTurn> {
  /** In words. */
  rule: string;
  /** The kinds of text that it holds for. */
  kinds: Kind[];
  /** Each is named by its Monday. */
  weeks: ({ week: string } & Record<Period, Breaks>)[];
}

const byPeriod = <Value>(make: (period: Period) => Value): Record<Period, Value> => ({
  before: make("before"),
  since: make("since"),
});

class ClauseAudit {
  readonly words = byPeriod(() => new WordCount());
  private readonly total = byPeriod(noBreaks);
  private readonly weeks = new Map<string, Record<Period, Breaks>>();

  constructor(private readonly clause: Clause) {}

  add(period: Period, week: string, followed: boolean | null): void {
    countOutcome(this.total[period], followed);
    countOutcome(entryOf(this.weeks, week, () => byPeriod(noBreaks))[period], followed);
  }

  findings(rule: string): RuleFindings {
    return {
      rule,
      ...this.clause,
      kinds: kindsUnder([ruleWith(this.clause)]),
      ...byPeriod((period) => ({ ...this.total[period], ...this.words[period].findings() })),
      weeks: [...this.weeks].map(([week, counts]) => ({ week, ...counts })).sort((a, b) => (a.week < b.week ? -1 : 1)),
    };
  }
}

export class RuleAudit {
  private readonly clauses = new Map<string, ClauseAudit>();
  /** Of the turns under some rule: those that had been told none, and the others. */
  private readonly words = byPeriod(() => new WordCount());
  private readonly isTold = toldTest();

  /** Lists a clause though no text may come under it. */
  list(clause: Clause, name = nameOfClause(clause)): ClauseAudit {
    return entryOf(this.clauses, name, () => new ClauseAudit(clause));
  }

  add({ turn, texts, tests }: JudgedTurn): void {
    const [week, words] = [localWeek(turn.time), wordsIn(texts)];
    const periodOf = (test: RuleTest): Period => (this.isTold(turn.rulesNote, test) ? "since" : "before");
    const auditOf = ({ clause, clauseName }: RuleTest): ClauseAudit => this.list(clause, clauseName);
    if (tests.length > 0) this.words[turn.rulesNote ? "since" : "before"].add(words);
    // Two rules may ask the same, and one rule holds for several kinds of text.
    for (const [audit, test] of new Map(tests.map((test) => [auditOf(test), test])))
      audit.words[periodOf(test)].add(words);
    for (const { outcomes } of texts)
      for (const [audit, [test, followed]] of new Map(outcomes.map((outcome) => [auditOf(outcome[0]), outcome])))
        audit.add(periodOf(test), week, followed);
  }

  /** The rule that is broken most comes first. */
  findings(): { rules: RuleFindings[] } & Record<Period, WordsPerTurn> {
    const rules = [...this.clauses]
      .map(([name, audit]) => audit.findings(name))
      .sort(
        (a, b) => b.since.broken - a.since.broken || b.before.broken - a.before.broken || (a.rule < b.rule ? -1 : 1),
      );
    return { rules, ...byPeriod((period) => this.words[period].findings()) };
  }
}
