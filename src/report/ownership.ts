import { FLAG, REPLY, REPLY_WIDTH } from "../usage/ledger.ts";
import { keyIn } from "../usage/table.ts";
import type { Summary } from "./history.ts";

/** Set on a row whose reply another session paid for. */
export const BORROWED = 1 << 16;

interface Claim {
  summary: Summary;
  row: number;
}

const cellOf = ({ summary, row }: Claim, cell: number): number => summary.replies[row + cell] ?? 0;

function strength(claim: Claim): number {
  const flags = cellOf(claim, REPLY.flags);
  const evidence = flags & FLAG.copied ? 0 : flags & FLAG.namesOther ? 1 : flags & FLAG.namesThis ? 3 : 2;
  return evidence + (flags & FLAG.subagent ? 0 : 4);
}

/** Without evidence, the fuller copy of one session wins, and of two sessions the one that ended first. */
function beats(a: Claim, b: Claim): boolean {
  const [own, other] = [a.summary, b.summary];
  const byLength = own.replies.length - other.replies.length;
  return (
    (strength(a) - strength(b) || (own.id === other.id ? byLength : other.lastTime - own.lastTime || -byLength)) > 0
  );
}

/** A sorted array takes eight bytes a reply, where a set of every id would take ten times that. */
function sharedKeys(summaries: Summary[]): Set<number> {
  const keys = new Float64Array(summaries.reduce((sum, { replies }) => sum + replies.length / REPLY_WIDTH, 0));
  let count = 0;
  for (const { replies } of summaries)
    for (let row = 0; row < replies.length; row += REPLY_WIDTH) keys[count++] = keyIn(replies, row);
  keys.sort();
  const shared = new Set<number>();
  for (let index = 1; index < count; index++) if (keys[index] === keys[index - 1]) shared.add(keys[index] ?? 0);
  return shared;
}

/** Forks, and sessions copied between machines, repeat replies. Each keeps one owner, at its largest counts. */
export function markBorrowed(summaries: Summary[]): void {
  const shared = sharedKeys(summaries);
  const owners = new Map<number, Claim>();
  for (const summary of shared.size > 0 ? summaries : []) {
    for (let row = 0; row < summary.replies.length; row += REPLY_WIDTH) {
      const key = keyIn(summary.replies, row);
      if (!shared.has(key)) continue;
      const claim = { summary, row };
      const rival = owners.get(key);
      const [winner, loser] = !rival || beats(claim, rival) ? [claim, rival] : [rival, claim];
      owners.set(key, winner);
      if (!loser) continue;
      for (let cell: number = REPLY.output; cell < REPLY_WIDTH; cell++) {
        winner.summary.replies[winner.row + cell] = Math.max(cellOf(winner, cell), cellOf(loser, cell));
      }
      loser.summary.replies[loser.row + REPLY.flags] = cellOf(loser, REPLY.flags) | BORROWED;
    }
  }
}
