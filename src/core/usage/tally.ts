import { quantileSorted, sumSimple } from "simple-statistics";
import { addCounts, noCounts } from "../host/transcript-line.ts";
import { localDay } from "./filter.ts";
import { type Group, isMain, type Spending, type TurnPart } from "./spending.ts";

/** tmux's default `history-limit`. */
export const SCROLLBACK_LINES = 2000;

type Spread = Record<"mean" | "p10" | "q1" | "median" | "q3" | "p90", number>;

/** One row of a report. Token counts are null where the replies came with none. */
export interface Usage {
  name: string;
  sessions: number;
  turns: number;
  outputTokens: number | null;
  /** "Tokens a turn" is its `mean`, here as in the statusline. */
  tokensPerTurn: Spread | null;
  thinkingTokens: number | null;
  inputTokens: number | null;
  cacheWriteTokens: number | null;
  cacheReadTokens: number | null;
  replyLines: number;
  /** The median. */
  linesPerTurn: number | null;
  turnsFillingScrollback: number;
  proseTokens: number | null;
  /** Of the `costSessions` sessions that lie wholly in this row and have a recorded cost. */
  costUsd: number | null;
  costSessions: number;
  /** That cost over those sessions' turns. */
  costPerTurnUsd: number | null;
  /** The whole cost of the sessions that lie partly in other rows, where it is listed too. */
  sharedCostUsd: number | null;
  lowerBound: boolean;
  /** Turns that lack a final count, which makes `tokensPerTurn` a lower bound. */
  unfinishedTurns: number;
  from: string | null;
  to: string | null;
}

export interface Costs {
  usd: number;
  sessions: number;
}

/** A session's figures a turn, within one row. */
export interface SessionRates {
  host: string;
  /** Over its turns with final counts. */
  tokens: number | undefined;
  /** Where it lies wholly in the row and has a recorded cost. */
  usd: number | undefined;
}

/** The name of the row that a part belongs to, or undefined to leave it out. */
export type Grouping = (part: TurnPart) => string | undefined;

export const mainBy =
  (group: Group, within?: Group): Grouping =>
  (part) => {
    if (!isMain(part)) return undefined;
    return within ? `${part[group]} / ${part[within]}` : part[group];
  };

/** What no style shapes. */
export const helpersOnly: Grouping = ({ thread }) =>
  ({ main: undefined, subagent: "subagents", advisor: "advisor" })[thread];

function spreadOf(values: number[]): Spread | null {
  if (values.length === 0) return null;
  // A typed array sorts natively, and the library only indexes it.
  const sorted = new Float64Array(values).sort() as unknown as number[];
  const at = (share: number): number => quantileSorted(sorted, share);
  const mean = sumSimple(values) / values.length;
  return { mean, p10: at(0.1), q1: at(0.25), median: at(0.5), q3: at(0.75), p90: at(0.9) };
}

function charge(costs: Costs, usd: number): void {
  costs.usd += usd;
  costs.sessions++;
}

/** The running totals of one row. */
export class Row {
  readonly counts = noCounts();
  proseTokens = 0;
  lowerBound = false;
  readonly shared: Costs = { usd: 0, sessions: 0 };
  readonly rates: SessionRates[] = [];
  firstTime = Infinity;
  private readonly own = { usd: 0, sessions: 0, turns: 0 };
  private lastTime = 0;
  private readonly sessions = new Set<string>();
  private readonly turnTokens: number[] = [];
  private readonly turnLines: number[] = [];
  /** Places in those two lists: of the open session's turns, and of the turns that lack a final count. */
  private readonly openTurns = new Map<number, number>();
  private readonly unfinished = new Set<number>();

  constructor(
    readonly name: string,
    /** One of its parts, for the labels that they all share. */
    readonly labels: Partial<Record<Group, string>> = {},
  ) {}

  /** The parts of one session come together, and then `closeSession`. */
  add(part: TurnPart): void {
    const { counts, openTurns, turnTokens, turnLines } = this;
    this.firstTime = Math.min(this.firstTime, part.firstTime || Infinity);
    this.lastTime = Math.max(this.lastTime, part.lastTime);
    addCounts(counts, part.counts);
    this.proseTokens += part.proseTokens;
    this.lowerBound ||= part.lowerBound;
    if (!isMain(part)) return;
    const index = openTurns.get(part.turn) ?? turnTokens.length;
    openTurns.set(part.turn, index);
    turnTokens[index] = (turnTokens[index] ?? 0) + part.counts.outputTokens;
    turnLines[index] = (turnLines[index] ?? 0) + part.counts.replyLines;
    if (part.lowerBound) this.unfinished.add(index);
  }

  /** `ownUsd` is its cost, where all of that is this row's. */
  closeSession({ session, host }: TurnPart, ownUsd: number | undefined): void {
    const { openTurns, turnTokens, unfinished, own } = this;
    let tokens = 0;
    let finals = 0;
    for (let index = turnTokens.length - openTurns.size; index < turnTokens.length; index++) {
      if (unfinished.has(index)) continue;
      tokens += turnTokens[index] as number;
      finals++;
    }
    if (ownUsd !== undefined) {
      charge(own, ownUsd);
      own.turns += openTurns.size;
    }
    const usd = ownUsd && openTurns.size > 0 ? ownUsd / openTurns.size : undefined;
    this.rates.push({ host, tokens: finals > 0 ? tokens / finals : undefined, usd });
    this.sessions.add(session);
    openTurns.clear();
  }

  usage(): Usage {
    const { counts, turnTokens, turnLines, own, shared, lastTime } = this;
    const isUnknown = this.lowerBound && counts.outputTokens === 0;
    const known = (tokens: number): number | null => (isUnknown && tokens === 0 ? null : tokens);
    return {
      name: this.name,
      sessions: this.sessions.size,
      turns: turnTokens.length,
      outputTokens: known(counts.outputTokens),
      tokensPerTurn: turnTokens.some(Boolean) ? spreadOf(turnTokens) : null,
      thinkingTokens: known(counts.thinkingTokens),
      inputTokens: known(counts.inputTokens),
      cacheWriteTokens: known(counts.cacheWriteTokens),
      cacheReadTokens: known(counts.cacheReadTokens),
      replyLines: counts.replyLines,
      linesPerTurn: spreadOf(turnLines)?.median ?? null,
      turnsFillingScrollback: turnLines.filter((lines) => lines >= SCROLLBACK_LINES).length,
      proseTokens: known(this.proseTokens),
      costUsd: own.sessions > 0 ? own.usd : null,
      costSessions: own.sessions,
      costPerTurnUsd: own.turns > 0 ? own.usd / own.turns : null,
      lowerBound: this.lowerBound,
      sharedCostUsd: shared.sessions > 0 ? shared.usd : null,
      unfinishedTurns: this.unfinished.size,
      from: lastTime > 0 ? localDay(Math.min(this.firstTime, lastTime)) : null,
      to: lastTime > 0 ? localDay(lastTime) : null,
    };
  }
}

/** Sorts sessions into rows as they go by. Claude Code records one cost a session, which is never divided. */
export class Tally {
  /** Of the sessions that lie in several rows, and of those that the filter cut. */
  readonly shared: Costs = { usd: 0, sessions: 0 };
  readonly cut: Costs = { usd: 0, sessions: 0 };
  private readonly byName = new Map<string, Row>();

  constructor(private readonly grouping: Grouping) {}

  add({ parts, costUsd, isCut }: Spending): this {
    const rows: Row[] = [];
    for (const part of parts) {
      const name = this.grouping(part);
      if (name === undefined) continue;
      const row = this.byName.get(name) ?? this.newRow(name, part);
      if (!rows.includes(row)) rows.push(row);
      row.add(part);
    }
    const isInOneRow = rows.length === 1 && !isCut;
    for (const row of rows) row.closeSession(parts[0] as TurnPart, isInOneRow ? costUsd : undefined);
    if (costUsd === undefined || rows.length === 0 || isInOneRow) return this;
    for (const costs of isCut ? [this.cut] : [this.shared, ...rows.map((row) => row.shared)]) charge(costs, costUsd);
    return this;
  }

  private newRow(name: string, labels: TurnPart): Row {
    const row = new Row(name, labels);
    this.byName.set(name, row);
    return row;
  }

  /** An empty row where there is none of that name. */
  row(name: string): Row {
    return this.byName.get(name) ?? new Row(name);
  }

  /** Most output first. */
  rows(): Row[] {
    return [...this.byName.values()].sort(
      (a, b) => b.counts.outputTokens - a.counts.outputTokens || (a.name < b.name ? -1 : 1),
    );
  }
}
