import * as z from "zod/mini";
import { isPattern } from "../checks/patterns.ts";
import { checkNamed } from "../checks/table.ts";
import type { RuleTest } from "../rules/checker.ts";
import { score } from "../rules/verdict.ts";
import type { Clause } from "../style/clauses.ts";
import { withVoice } from "../style/voiced.ts";
import { shortHash } from "../text/hash.ts";
import { entryOf } from "../text/maps.ts";
import type { JudgedTurn } from "./judged.ts";

// How many texts were checked and followed, in a form that can leave the machine: it holds none of anyone's words.

const count = z.int().check(z.nonnegative());
const tallySchema = z
  .object({ checked: count, followed: count, unchecked: count })
  .check(z.refine(({ checked, followed }) => followed <= checked));
const tallies = z.record(z.string(), tallySchema);

export const scoresSchema = z.object({
  /** In milliseconds since the epoch. Where two exports hold one turn, the later one counts. */
  madeAt: count,
  /** By id. A phrase, a pattern and a glob are someone's words, so they are in the id alone. */
  rules: z.record(
    z.string(),
    z.object({ in: z.string(), check: z.string(), value: z.optional(z.union([z.string(), z.number()])) }),
  ),
  turns: z.array(
    z.object({
      /** The same in every export that holds the turn, and in a fork's copy of it. */
      key: z.number(),
      session: z.string(),
      project: z.string(),
      style: z.string(),
      model: z.string(),
      time: count,
      kinds: tallies,
      rules: tallies,
    }),
  ),
});

export type Scores = z.infer<typeof scoresSchema>;
export type ScoredTurn = Scores["turns"][number];
export type Tally = z.infer<typeof tallySchema>;

export const noTally = (): Tally => ({ checked: 0, followed: 0, unchecked: 0 });

/** The same on every machine that has the same rule. */
export const idOfClause = (clause: Clause): string =>
  shortHash(JSON.stringify([clause.in, clause.check, clause.value, clause.files]));

function withoutWords({ in: kind, check, value }: Clause): Scores["rules"][string] {
  const isWords = checkNamed(check)?.takes.form === "phrases" || isPattern(String(value));
  return { in: kind, check, value: isWords ? undefined : value };
}

function countIn(tallies: Record<string, Tally>, key: string, followed: boolean | null): void {
  tallies[key] ??= noTally();
  tallies[key][followed === null ? "unchecked" : "checked"]++;
  if (followed) tallies[key].followed++;
}

export class ScoreSheet {
  private readonly rules: Scores["rules"] = {};
  private readonly ids = new Map<string, string>();
  private readonly turns = new Map<number, ScoredTurn>();

  private idOf({ clause, clauseName }: RuleTest): string {
    return entryOf(this.ids, clauseName, () => {
      this.rules[idOfClause(clause)] = withoutWords(clause);
      return idOfClause(clause);
    });
  }

  add({ turn, texts, tests }: JudgedTurn, project: string): void {
    const { key, session, model, time } = turn;
    const style = withVoice(turn.style, turn.voice);
    // A rule that met no text is still one of this machine's.
    for (const test of tests) this.idOf(test);
    for (const one of texts.filter(({ outcomes }) => outcomes.length > 0)) {
      const row = entryOf(this.turns, key, () => ({ key, session, project, style, model, time, kinds: {}, rules: {} }));
      // An aside is on screen as a reply is.
      countIn(row.kinds, one.kind === "aside" ? "reply" : one.kind, score([one]).followed);
      for (const [id, followed] of new Map(one.outcomes.map(([test, outcome]) => [this.idOf(test), outcome])))
        countIn(row.rules, id, followed);
    }
  }

  scores(madeAt: number): Scores {
    return { madeAt, rules: this.rules, turns: [...this.turns.values()] };
  }
}
