import { COUNTS, type Counts, noCounts } from "../host/transcript-line.ts";
import { DEFAULT, UNKNOWN_NAME } from "../style/style.ts";
import { withVoice } from "../style/voiced.ts";
import { EVERYTHING, type Filter, localDay, localWeek, type ReplySource, sourceTest } from "./filter.ts";
import type { Batch } from "./reply.ts";
import { rootOf, type Session, THIS_HOST } from "./session.ts";

const BYTES_PER_TOKEN = 4;
// Every time zone's midnight falls on a quarter of an hour.
const QUARTER_HOUR = 900;

/** What a report can group by. */
export const GROUPS = ["style", "version", "session", "day", "week", "project", "model", "host"] as const;
export type Group = (typeof GROUPS)[number];

/** Consecutive replies of one turn that no report tells apart. There are about ten times fewer of these than of replies. */
export interface TurnPart extends Record<Group, string>, ReplySource {
  thread: Batch["thread"];
  turn: number;
  /** Seconds since the epoch; 0 where unknown. */
  firstTime: number;
  lastTime: number;
  counts: Counts;
  /** An estimate from the size of the text. */
  proseTokens: number;
  /** Some reply's final count never reached the transcript. */
  lowerBound: boolean;
  /** Input and cache tokens of its first request. */
  openingInput: number;
}

/** The replies that one session paid for. */
export interface Spending {
  parts: TurnPart[];
  /** Set where Claude Code's figure is the cost of exactly the session's own replies. */
  costUsd: number | undefined;
  /** The filter left some of them out. */
  isCut: boolean;
}

/** Local dates are slow to work out, so each is kept. */
function remembering(dateOf: (time: number) => string): (time: number) => string {
  const dates = new Map<number, string>();
  return (time) => {
    if (time === 0) return UNKNOWN_NAME;
    const quarter = Math.floor(time / QUARTER_HOUR);
    if (!dates.has(quarter)) dates.set(quarter, dateOf(time));
    return dates.get(quarter) as string;
  };
}

const dayOf = remembering(localDay);
const weekOf = remembering(localWeek);

/** A style with the hash of its text, as `Terse@1f3k9az`. */
const versionName = (style: string, hash: string | null): string =>
  style === DEFAULT || style === UNKNOWN_NAME ? style : `${style}@${hash?.slice(0, 7) ?? UNKNOWN_NAME}`;

function sumOf(list: number[] = [], from = 0, to = list.length): number {
  let sum = 0;
  for (let at = from; at < to; at++) sum += list[at] ?? 0;
  return sum;
}

/** The replies of a batch from `from` and before `to`. */
function partOf(session: Session, project: string, batch: Batch, from: number, to: number): TurnPart {
  const { time, outputTokens = [], proseBytes = [] } = batch;
  const counts = noCounts();
  for (const name of COUNTS) counts[name] = sumOf(batch[name], from, to);
  let [lastTime, proseTokens] = [0, 0];
  for (let at = from; at < to; at++) {
    lastTime = Math.max(lastTime, time[at] ?? 0);
    proseTokens += Math.min(outputTokens[at] ?? 0, Math.round((proseBytes[at] ?? 0) / BYTES_PER_TOKEN));
  }
  return {
    session: session.id,
    host: session.host ?? THIS_HOST,
    folder: session.project,
    project,
    style: withVoice(batch.style ?? "", batch.voice),
    version: withVoice(versionName(batch.style ?? "", batch.version), batch.voice),
    model: batch.model,
    day: dayOf(time[from] ?? 0),
    week: weekOf(time[from] ?? 0),
    thread: batch.thread,
    turn: batch.turn[from] ?? 0,
    firstTime: time[from] ?? 0,
    lastTime,
    counts,
    proseTokens,
    lowerBound: !batch.final,
    openingInput:
      (batch.inputTokens?.[from] ?? 0) + (batch.cacheWriteTokens?.[from] ?? 0) + (batch.cacheReadTokens?.[from] ?? 0),
  };
}

/** Claude Code's figure is a running total: it must cover this session's own replies, and no copied ones. */
function ownCost({ replies, cost }: Session): number | undefined {
  if (!cost) return undefined;
  let [own, copied] = [0, 0];
  for (const { outputTokens, borrowed, origin, thread } of replies) {
    if (borrowed || origin === "copied") copied += sumOf(outputTokens);
    else if (thread !== "advisor") own += sumOf(outputTokens);
  }
  return cost.outputTokens >= own && (copied === 0 || cost.outputTokens < own + copied) ? cost.usd : undefined;
}

/** Leaves out what `markBorrowed` gave to another session, and what the filter rejects. */
export function spendingOf(session: Session, filter: Filter = EVERYTHING): Spending {
  const project = rootOf(session);
  const parts: TurnPart[] = [];
  const matches = sourceTest(filter);
  let isCut = false;
  const isInPeriod = (time = 0): boolean => time >= filter.from && time < filter.to;
  for (const batch of session.replies) {
    if (batch.borrowed) continue;
    const { turn, time } = batch;
    for (let from = 0, to = 1; from < time.length; from = to++) {
      const [day, isWanted] = [dayOf(time[from] ?? 0), isInPeriod(time[from])];
      while (turn[to] === turn[from] && dayOf(time[to] ?? 0) === day && isInPeriod(time[to]) === isWanted) to++;
      const part = isWanted ? partOf(session, project, batch, from, to) : undefined;
      if (part && matches(part)) parts.push(part);
      else isCut = true;
    }
  }
  return { parts, costUsd: ownCost(session), isCut };
}

export const isMain = ({ thread }: TurnPart): boolean => thread === "main";
