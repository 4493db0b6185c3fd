import type { TextKind } from "../checks/kinds.ts";
import { factInTurn } from "../rules/feedback.ts";
import type { Break } from "../rules/verdict.ts";
import type { TurnFacts } from "./judged.ts";

/** A turn that broke a rule. Each fact says where in the turn. */
export interface BrokenTurn {
  session: string;
  time: string;
  turn: number;
  broken: Pick<Break, "rule" | "fact" | "in" | "file" | "line" | "commit">[];
}

const LATEST = 5;

/** Keeps the few latest turns, and beyond them the latest that broke a rule in each kind of text. */
export function withLatest(kept: BrokenTurn[], { session, time, index }: TurnFacts, breaks: Break[]): BrokenTurn[] {
  const broken = breaks.map((one) => {
    const { rule, file, line, commit } = one;
    return { rule, fact: factInTurn(one), in: one.in, file, line, commit };
  });
  const newest = { session, time: new Date(time * 1000).toISOString(), turn: index, broken };
  const shownKinds = new Set<TextKind>();
  return [newest, ...kept]
    .sort((a, b) => Date.parse(b.time) - Date.parse(a.time))
    .filter((turn, rank) => {
      const before = shownKinds.size;
      for (const one of turn.broken) shownKinds.add(one.in);
      return rank < LATEST || shownKinds.size > before;
    });
}
