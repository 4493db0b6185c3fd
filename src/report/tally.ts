import { quantileSorted } from "simple-statistics";
import type { Paid, Stretch } from "./stretches.ts";

/** tmux's default `history-limit`. */
export const SCROLLBACK_LINES = 2000;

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

export type GroupBy = "style" | "session" | "day" | "project" | "model" | "host";

/** The name of the row that a stretch belongs to, or undefined to leave it out. */
export type Grouping = (stretch: Stretch) => string | undefined;

export const mainBy =
  (group: GroupBy): Grouping =>
  (stretch) =>
    stretch.isSubagent ? undefined : stretch[group];

/** By style within something else. `splitPair` takes such a name apart. */
export const styleWithin =
  (group: "day" | "model"): Grouping =>
  (stretch) =>
    stretch.isSubagent ? undefined : `${stretch[group]}\n${stretch.style}`;

export const splitPair = (name: string): [outer: string, style: string] => [
  name.slice(0, name.indexOf("\n")),
  name.slice(name.indexOf("\n") + 1),
];

export const subagentsOnly: Grouping = ({ isSubagent }) => (isSubagent ? "subagents" : undefined);

export interface Tally {
  usage: Usage;
  /** Tokens a turn, one figure a session. */
  sessionMeans: number[];
}

interface Running extends Tally {
  sessions: Set<string>;
  turnTokens: number[];
  turnLines: number[];
  /** For the session being read: where each of its turns is in those two lists. */
  turns: Map<number, number>;
}

export const emptyUsage = (name: string): Usage => ({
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
});

function add({ usage, sessions, turns, turnTokens, turnLines }: Running, stretch: Stretch): void {
  sessions.add(stretch.session);
  usage.outputTokens += stretch.outputTokens;
  usage.thinkingTokens += stretch.thinkingTokens;
  usage.inputTokens += stretch.inputTokens;
  usage.cacheWriteTokens += stretch.cacheWriteTokens;
  usage.cacheReadTokens += stretch.cacheReadTokens;
  usage.replyLines += stretch.replyLines;
  usage.proseTokens += stretch.proseTokens;
  usage.lowerBound ||= stretch.lowerBound;
  if (stretch.isSubagent) return;
  const index = turns.get(stretch.turn) ?? turnTokens.length;
  turns.set(stretch.turn, index);
  turnTokens[index] = (turnTokens[index] ?? 0) + stretch.outputTokens;
  turnLines[index] = (turnLines[index] ?? 0) + stretch.replyLines;
}

function closeSession({ usage, turns, turnTokens, sessionMeans }: Running, costUsd: number | undefined): void {
  if (turns.size === 0) return;
  const tokens = turnTokens.slice(-turns.size).reduce((sum, count) => sum + count);
  if (tokens > 0) sessionMeans.push(tokens / turns.size);
  turns.clear();
  if (costUsd === undefined) return;
  usage.costUsd = (usage.costUsd ?? 0) + costUsd;
  usage.costSessions++;
}

function spreadOf(values: number[]): Spread | null {
  if (values.length === 0) return null;
  // A typed array sorts natively, and the library only indexes it.
  const sorted = new Float64Array(values).sort() as unknown as number[];
  const at = (share: number): number => quantileSorted(sorted, share);
  return { p10: at(0.1), q1: at(0.25), median: at(0.5), q3: at(0.75), p90: at(0.9) };
}

function finish({ usage, sessionMeans, sessions, turnTokens, turnLines }: Running): Tally {
  usage.sessions = sessions.size;
  usage.turns = turnTokens.length;
  usage.tokensPerTurn = spreadOf(turnTokens);
  usage.linesPerTurn = spreadOf(turnLines)?.median ?? null;
  usage.turnsFillingScrollback = turnLines.filter((lines) => lines >= SCROLLBACK_LINES).length;
  return { usage, sessionMeans };
}

export function tally(sessions: Paid[], grouping: Grouping): Tally[] {
  const rows = new Map<string, Running>();
  const touched = new Set<Running>();
  for (const { stretches, costUsd } of sessions) {
    for (const stretch of stretches) {
      const name = grouping(stretch);
      if (name === undefined) continue;
      let running = rows.get(name);
      if (!running) {
        running = {
          usage: emptyUsage(name),
          sessionMeans: [],
          sessions: new Set(),
          turnTokens: [],
          turnLines: [],
          turns: new Map(),
        };
        rows.set(name, running);
      }
      touched.add(running);
      add(running, stretch);
    }
    for (const running of touched) closeSession(running, touched.size === 1 ? costUsd : undefined);
    touched.clear();
  }
  return [...rows.values()].map(finish);
}

/** Most output first. */
export const rowsOf = (sessions: Paid[], grouping: Grouping): Usage[] =>
  tally(sessions, grouping)
    .map(({ usage }) => usage)
    .sort((a, b) => b.outputTokens - a.outputTokens || (a.name < b.name ? -1 : 1));
