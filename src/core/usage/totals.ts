import { withVoice } from "../style/voiced.ts";
import type { Reply } from "./reply.ts";

// A session's running totals, for its statusline. They take in the history that a fork copied.

export interface Output {
  output: number;
  /** Replies whose count is not final. */
  unfinished: number;
}

export interface StyleTotal extends Output {
  name: string;
  turns: number;
  lastTurn: number;
}

export interface Totals {
  main: Output;
  subagent: Output;
  advisor: Output;
  /** Of the main thread, latest first. */
  styles: StyleTotal[];
  lastTurn: number;
  lastReplyOutput: number;
}

export const noTotals = (): Totals => ({
  main: { output: 0, unfinished: 0 },
  subagent: { output: 0, unfinished: 0 },
  advisor: { output: 0, unfinished: 0 },
  styles: [],
  lastTurn: -1,
  lastReplyOutput: 0,
});

/** Null where replies came with no count at all. */
export const knownOutput = ({ output, unfinished }: Output): number | null =>
  output === 0 && unfinished > 0 ? null : output;

function addOutput(total: Output, { outputTokens, final }: Reply): void {
  total.output += outputTokens;
  if (!final) total.unfinished++;
}

export function addToTotals(totals: Totals, replies: Reply[]): Totals {
  for (const reply of replies) {
    const { thread, turn } = reply;
    addOutput(totals[thread], reply);
    if (reply.style === null) continue;
    const name = withVoice(reply.style, reply.voice);
    const style = totals.styles.find((known) => known.name === name) ?? {
      name,
      output: 0,
      unfinished: 0,
      turns: 0,
      lastTurn: -1,
    };
    if (style !== totals.styles[0]) totals.styles = [style, ...totals.styles.filter((other) => other !== style)];
    // A switch in the middle of a turn gives the turn to both styles.
    if (turn >= totals.lastTurn && turn !== style.lastTurn) style.turns++;
    addOutput(style, reply);
    style.lastTurn = turn;
    totals.lastTurn = Math.max(turn, totals.lastTurn);
    totals.lastReplyOutput = reply.outputTokens;
  }
  return totals;
}
