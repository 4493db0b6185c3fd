import { FLAG, REPLY, REPLY_WIDTH, UNKNOWN_NAME } from "../usage/ledger.ts";
import { type Filter, localDay } from "./filter.ts";
import type { Summary } from "./history.ts";
import { BORROWED } from "./ownership.ts";

const BYTES_PER_TOKEN = 4;
// Every time zone's midnight falls on a quarter of an hour.
const QUARTER_HOUR = 900;

/** Consecutive replies that no report tells apart. There are about ten times fewer of these than of replies. */
export interface Stretch {
  session: string;
  host: string;
  project: string;
  style: string;
  model: string;
  day: string;
  isSubagent: boolean;
  turn: number;
  /** Seconds since the epoch; 0 where unknown. */
  firstTime: number;
  lastTime: number;
  /** Input and cache tokens of its first request. */
  openingInput: number;
  outputTokens: number;
  thinkingTokens: number;
  inputTokens: number;
  cacheWriteTokens: number;
  cacheReadTokens: number;
  replyLines: number;
  proseTokens: number;
  lowerBound: boolean;
}

/** The replies that one session paid for. */
export interface Paid {
  stretches: Stretch[];
  /** Set where Claude Code's figure is the cost of exactly these replies. */
  costUsd: number | undefined;
}

const days = new Map<number, string>();

function dayOf(time: number): string {
  const quarter = Math.floor(time / QUARTER_HOUR);
  let day = days.get(quarter);
  if (day === undefined) {
    day = time === 0 ? UNKNOWN_NAME : localDay(time);
    days.set(quarter, day);
  }
  return day;
}

function openStretch({ id, host, project, styles, models, replies }: Summary, row: number): Stretch {
  const at = (cell: number): number => replies[row + cell] as number;
  return {
    session: id,
    host,
    project,
    style: styles[at(REPLY.style)] ?? UNKNOWN_NAME,
    model: models[at(REPLY.model)] ?? UNKNOWN_NAME,
    day: dayOf(at(REPLY.time)),
    isSubagent: (at(REPLY.flags) & FLAG.subagent) !== 0,
    turn: at(REPLY.turn),
    firstTime: at(REPLY.time),
    lastTime: 0,
    openingInput: at(REPLY.input) + at(REPLY.cacheWrite) + at(REPLY.cacheRead),
    outputTokens: 0,
    thinkingTokens: 0,
    inputTokens: 0,
    cacheWriteTokens: 0,
    cacheReadTokens: 0,
    replyLines: 0,
    proseTokens: 0,
    lowerBound: false,
  };
}

function extend(stretch: Stretch, replies: Uint32Array, row: number): void {
  const output = replies[row + REPLY.output] as number;
  stretch.lastTime = Math.max(stretch.lastTime, replies[row + REPLY.time] as number);
  stretch.outputTokens += output;
  stretch.thinkingTokens += replies[row + REPLY.thinking] as number;
  stretch.inputTokens += replies[row + REPLY.input] as number;
  stretch.cacheWriteTokens += replies[row + REPLY.cacheWrite] as number;
  stretch.cacheReadTokens += replies[row + REPLY.cacheRead] as number;
  stretch.replyLines += replies[row + REPLY.lines] as number;
  stretch.proseTokens += Math.min(output, Math.round((replies[row + REPLY.proseBytes] as number) / BYTES_PER_TOKEN));
  stretch.lowerBound ||= stretch.isSubagent && !((replies[row + REPLY.flags] as number) & FLAG.finished);
}

const isAlike = (replies: Uint32Array, row: number, other: number): boolean =>
  replies[row + REPLY.turn] === replies[other + REPLY.turn] &&
  replies[row + REPLY.style] === replies[other + REPLY.style] &&
  replies[row + REPLY.model] === replies[other + REPLY.model] &&
  !(((replies[row + REPLY.flags] as number) ^ (replies[other + REPLY.flags] as number)) & FLAG.subagent);

/** Leaves out what `markBorrowed` gave to another session, and what the filter rejects. */
export function paidBy(summary: Summary, filter?: Filter): Paid {
  const { replies, cost } = summary;
  const stretches: Stretch[] = [];
  let stretch: Stretch | undefined;
  let opening = 0;
  let own = 0;
  let copied = 0;
  let isWhole = true;
  for (let row = 0; row < replies.length; row += REPLY_WIDTH) {
    const flags = replies[row + REPLY.flags] as number;
    if (flags & (BORROWED | FLAG.copied)) copied += replies[row + REPLY.output] as number;
    else own += replies[row + REPLY.output] as number;
    if (flags & BORROWED) continue;
    if (filter && !filter(summary, row)) {
      isWhole = false;
      continue;
    }
    if (!stretch || !isAlike(replies, row, opening) || stretch.day !== dayOf(replies[row + REPLY.time] as number)) {
      stretch = openStretch(summary, row);
      stretches.push(stretch);
      opening = row;
    }
    extend(stretch, replies, row);
  }
  // The host's figure is a running total: it must cover this session's own replies, and no copied ones.
  const isOwnCost = cost && isWhole && cost.outputTokens >= own && (copied === 0 || cost.outputTokens < own + copied);
  return { stretches, costUsd: isOwnCost ? cost.usd : undefined };
}
