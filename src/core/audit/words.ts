import { KINDS, type Kind } from "../checks/kinds.ts";
import type { JudgedText } from "./judged.ts";
import { type KindKey, kindKey } from "./kinds.ts";

export interface WordsPerTurn {
  turns: number;
  /** The mean, for each kind of text. Null where there is no turn. */
  wordsPerTurn: Record<KindKey, number> | null;
}

export type Words = Partial<Record<Kind, number>>;

export function wordsIn(texts: JudgedText[]): Words {
  const words: Words = {};
  for (const text of texts) {
    // An aside is on screen as a reply is.
    const kind = text.kind === "aside" ? "reply" : text.kind;
    words[kind] = (words[kind] ?? 0) + (text.measures?.words ?? 0);
  }
  return words;
}

/** Adds up how much some turns wrote. */
export class WordCount {
  private turns = 0;
  private readonly sums: Words = {};

  add(words: Words): void {
    this.turns++;
    for (const kind of KINDS) this.sums[kind] = (this.sums[kind] ?? 0) + (words[kind] ?? 0);
  }

  findings(): WordsPerTurn {
    const { turns, sums } = this;
    const means = Object.fromEntries(KINDS.map((kind) => [kindKey(kind), (sums[kind] ?? 0) / turns]));
    return { turns, wordsPerTurn: turns > 0 ? (means as Record<KindKey, number>) : null };
  }
}
