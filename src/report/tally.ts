import { quantileSorted } from "simple-statistics";
import { FLAG, REPLY, REPLY_WIDTH } from "../usage/ledger.ts";
import type { Summary } from "./history.ts";
import { BORROWED } from "./ownership.ts";

/** tmux's default `history-limit`. */
export const SCROLLBACK_LINES = 2000;
const BYTES_PER_TOKEN = 4;

export interface Spread {
  p10: number;
  q1: number;
  median: number;
  q3: number;
  p90: number;
}

/** One row of a report. */
export interface Usage {
  name: string;
  sessions: number;
  turns: number;
  outputTokens: number;
  tokensPerTurn: Spread | null;
  thinkingTokens: number;
  inputTokens: number;
  cacheWriteTokens: number;
  cacheReadTokens: number;
  replyLines: number;
  /** The median. */
  linesPerTurn: number | null;
  turnsFillingScrollback: number;
  /** An estimate from the text's size. */
  proseTokens: number;
  /** Of the `costSessions` sessions that lie wholly in this row and have a recorded cost. */
  costUsd: number | null;
  costSessions: number;
  /** Some reply's final count never reached the transcript. */
  lowerBound: boolean;
}

/** The name of the row that a reply belongs to, or undefined to leave it out. */
export type Grouping = (summary: Summary, row: number) => string | undefined;

export interface Tally {
  usage: Usage;
  /** Tokens a turn, one figure a session. */
  sessionMeans: number[];
}

interface Running extends Tally {
  sessions: Set<string>;
  turnTokens: number[];
  turnLines: number[];
  /** Of the session being read. */
  turns: Map<number, { tokens: number; lines: number }>;
}

const startRow = (name: string): Running => ({
  usage: {
    name,
    sessions: 0,
    turns: 0,
    outputTokens: 0,
    tokensPerTurn: null,
    thinkingTokens: 0,
    inputTokens: 0,
    cacheWriteTokens: 0,
    cacheReadTokens: 0,
    replyLines: 0,
    linesPerTurn: null,
    turnsFillingScrollback: 0,
    proseTokens: 0,
    costUsd: null,
    costSessions: 0,
    lowerBound: false,
  },
  sessionMeans: [],
  sessions: new Set(),
  turnTokens: [],
  turnLines: [],
  turns: new Map(),
});

export const emptyUsage = (name: string): Usage => startRow(name).usage;

function addReply({ usage, turns }: Running, replies: Uint32Array, row: number): void {
  const output = replies[row + REPLY.output] ?? 0;
  const lines = replies[row + REPLY.lines] ?? 0;
  const flags = replies[row + REPLY.flags] ?? 0;
  usage.outputTokens += output;
  usage.thinkingTokens += replies[row + REPLY.thinking] ?? 0;
  usage.inputTokens += replies[row + REPLY.input] ?? 0;
  usage.cacheWriteTokens += replies[row + REPLY.cacheWrite] ?? 0;
  usage.cacheReadTokens += replies[row + REPLY.cacheRead] ?? 0;
  usage.replyLines += lines;
  usage.proseTokens += Math.min(output, Math.round((replies[row + REPLY.proseBytes] ?? 0) / BYTES_PER_TOKEN));
  if (flags & FLAG.subagent) {
    usage.lowerBound ||= !(flags & FLAG.finished);
    return;
  }
  const number = replies[row + REPLY.turn] ?? 0;
  const turn = turns.get(number);
  if (turn) {
    turn.tokens += output;
    turn.lines += lines;
  } else turns.set(number, { tokens: output, lines });
}

/** The host's figure is a running total. It is this session's cost only if it covers its own replies and no copied ones. */
function ownCost({ cost, replies }: Summary): number | undefined {
  let own = 0;
  let copied = 0;
  for (let row = 0; cost && row < replies.length; row += REPLY_WIDTH) {
    const output = replies[row + REPLY.output] ?? 0;
    if ((replies[row + REPLY.flags] ?? 0) & (BORROWED | FLAG.copied)) copied += output;
    else own += output;
  }
  return cost && cost.outputTokens >= own && (copied === 0 || cost.outputTokens < own + copied) ? cost.usd : undefined;
}

function closeSession(running: Running, summary: Summary, holdsAll: boolean): void {
  running.sessions.add(summary.id);
  let tokens = 0;
  for (const turn of running.turns.values()) {
    running.turnTokens.push(turn.tokens);
    running.turnLines.push(turn.lines);
    tokens += turn.tokens;
  }
  if (tokens > 0) running.sessionMeans.push(tokens / running.turns.size);
  const cost = holdsAll && running.turns.size > 0 ? ownCost(summary) : undefined;
  running.turns.clear();
  if (cost === undefined) return;
  running.usage.costUsd = (running.usage.costUsd ?? 0) + cost;
  running.usage.costSessions++;
}

function spreadOf(values: number[]): Spread | null {
  if (values.length === 0) return null;
  const sorted = Array.from(Float64Array.from(values).sort());
  const at = (share: number): number => quantileSorted(sorted, share);
  return { p10: at(0.1), q1: at(0.25), median: at(0.5), q3: at(0.75), p90: at(0.9) };
}

function finish({ usage, sessionMeans, sessions, turnTokens, turnLines }: Running): Tally {
  const perTurn = {
    turns: turnTokens.length,
    tokensPerTurn: spreadOf(turnTokens),
    linesPerTurn: spreadOf(turnLines)?.median ?? null,
    turnsFillingScrollback: turnLines.filter((lines) => lines >= SCROLLBACK_LINES).length,
  };
  return { usage: { ...usage, sessions: sessions.size, ...perTurn }, sessionMeans };
}

/** Adds up the replies that each session paid for. `markBorrowed` must have run. */
export function tally(summaries: Summary[], grouping: Grouping): Tally[] {
  const rows = new Map<string, Running>();
  for (const summary of summaries) {
    const { replies } = summary;
    const touched = new Set<Running>();
    let leftOut = false;
    let current: Running | undefined;
    for (let row = 0; row < replies.length; row += REPLY_WIDTH) {
      const flags = replies[row + REPLY.flags] ?? 0;
      if (flags & BORROWED) continue;
      const name = grouping(summary, row);
      leftOut ||= name === undefined && !(flags & FLAG.subagent);
      if (name === undefined) continue;
      if (current?.usage.name !== name) {
        current = rows.get(name) ?? startRow(name);
        rows.set(name, current);
        touched.add(current);
      }
      addReply(current, replies, row);
    }
    for (const running of touched) closeSession(running, summary, touched.size === 1 && !leftOut);
  }
  return [...rows.values()].map(finish);
}
