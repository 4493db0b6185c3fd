import type { Reply } from "../claude/transcript-line.ts";
import { has } from "../claude/versions.ts";
import { DEFAULT_STYLE, FLAG, type Head, type Ledger, REPLY, type StyleTotal, UNKNOWN_STYLE } from "./ledger.ts";
import type { Table } from "./table.ts";

/** Where a reply of the main conversation stands. */
export interface Place {
  turn: number;
  style: number;
}

function originFlags(head: Head, reply: Reply): number {
  if (reply.branched || (reply.time > 0 && reply.time < (head.opened ?? 0))) return FLAG.copied;
  if (reply.origin === undefined) return 0;
  return reply.origin === head.id ? FLAG.namesThis : FLAG.namesOther;
}

/** Adds a row's output to the head's totals, or with -1 takes it out. */
function tally({ head, replies }: Ledger, row: number, sign: 1 | -1): void {
  const flags = replies.get(row + REPLY.flags);
  const output = sign * replies.get(row + REPLY.output);
  if (flags & FLAG.subagent) {
    head.subagentOutput += output;
    if (!(flags & FLAG.finished)) head.unfinishedSubagentReplies += sign;
  } else {
    (head.styles[replies.get(row + REPLY.style)] as StyleTotal).output += output;
  }
}

function placeInConversation(
  { head, replies }: Ledger,
  row: number,
  reply: Reply,
  { turn, style: marked }: Place,
): void {
  const style = marked === DEFAULT_STYLE && !has(reply.version, "styleMarkers") ? UNKNOWN_STYLE : marked;
  const total = head.styles[style] as StyleTotal;
  const switchedInTurn =
    turn === head.lastAnsweredTurn && (total.latest < 0 || replies.get(total.latest + REPLY.turn) !== turn);
  if (turn > head.lastAnsweredTurn || switchedInTurn) total.turns++;
  total.latest = row;
  head.lastReply = row;
  head.lastAnsweredTurn = Math.max(turn, head.lastAnsweredTurn);
  head.replies++;
  head.version = reply.version;
  replies.set(row + REPLY.turn, turn);
  replies.set(row + REPLY.style, style);
  replies.set(row + REPLY.flags, (replies.get(row + REPLY.flags) & FLAG.finished) | originFlags(head, reply));
}

function addRow({ head, replies }: Ledger, reply: Reply): number {
  const row = replies.add(reply.id);
  const model = head.models.indexOf(reply.model);
  replies.set(row + REPLY.time, reply.time);
  replies.set(row + REPLY.model, model >= 0 ? model : head.models.push(reply.model) - 1);
  replies.set(row + REPLY.flags, FLAG.subagent | originFlags(head, reply));
  return row;
}

const isRepeatedLine = ({ nodes }: Ledger, { uuid }: Reply): boolean => uuid !== undefined && nodes.find(uuid) >= 0;

function raise(replies: Table, cell: number, value: number): void {
  if (value > replies.get(cell)) replies.set(cell, value);
}

/** One response spans several lines. It counts once, at its largest. `place` is undefined for a subagent. */
export function countReply(ledger: Ledger, reply: Reply, place?: Place): void {
  const { replies } = ledger;
  const known = replies.find(reply.id);
  if (known >= 0) tally(ledger, known, -1);
  const row = known >= 0 ? known : addRow(ledger, reply);
  // A subagent's file can hold copies of the main conversation, whose replies they remain.
  if (place && replies.get(row + REPLY.flags) & FLAG.subagent) placeInConversation(ledger, row, reply, place);
  if (reply.finished) replies.set(row + REPLY.flags, replies.get(row + REPLY.flags) | FLAG.finished);
  raise(replies, row + REPLY.output, reply.output);
  raise(replies, row + REPLY.thinking, reply.thinking);
  raise(replies, row + REPLY.input, reply.input);
  raise(replies, row + REPLY.cacheWrite, reply.cacheWrite);
  raise(replies, row + REPLY.cacheRead, reply.cacheRead);
  if (place && reply.proseBytes > 0 && !(replies.get(row + REPLY.proseBytes) > 0 && isRepeatedLine(ledger, reply))) {
    replies.set(row + REPLY.lines, replies.get(row + REPLY.lines) + reply.lines);
    replies.set(row + REPLY.proseBytes, replies.get(row + REPLY.proseBytes) + reply.proseBytes);
  }
  tally(ledger, row, 1);
}
