import type { Ratio } from "../stats/interval.ts";
import { DEFAULT } from "../styles/style.ts";
import { REPLY, UNKNOWN_NAME } from "../usage/ledger.ts";
import { type Filter, localDay } from "./filter.ts";
import { GROUPINGS, type GroupBy, isSubagentRow, pairedWithStyle, splitPair } from "./groupings.ts";
import type { History } from "./history.ts";
import { markBorrowed } from "./ownership.ts";
import { emptyUsage, type Grouping, type Tally, tally, type Usage } from "./tally.ts";

export const SESSIONS_FOR_RATIO = 5;

/** Tokens a turn against Default, within one model. The unit is the session, as turns are not independent. */
export interface Observation extends Ratio {
  style: string;
  model: string;
  sessions: number;
  defaultSessions: number;
}

export interface Report {
  by: GroupBy;
  from: string | null;
  to: string | null;
  /** The main conversations by style, and by `by`. */
  styles: Usage[];
  groups: Usage[];
  subagents: Usage;
  total: Usage;
  /** An estimate: the share of the main conversations' output that is visible prose. */
  proseShare: number | null;
  observed: Observation[];
  unreadableLines: number;
  /** Something could not be counted; `gaps` says what. */
  partial: boolean;
  gaps: string[];
}

export const mainReplies =
  (grouping: Grouping, filter: Filter | undefined): Grouping =>
  (summary, row) =>
    isSubagentRow(summary, row) || filter?.(summary, row) === false ? undefined : grouping(summary, row);

async function observe(cells: Tally[]): Promise<Observation[]> {
  const enough = cells
    .filter(({ sessionMeans }) => sessionMeans.length >= SESSIONS_FOR_RATIO)
    .map(({ usage, sessionMeans }) => ({ pair: splitPair(usage.name), sessionMeans }));
  const observed: Observation[] = [];
  for (const {
    pair: [model, style],
    sessionMeans,
  } of enough) {
    const baseline = enough.find(({ pair }) => pair[0] === model && pair[1] === DEFAULT)?.sessionMeans;
    if (!baseline || style === DEFAULT || style === UNKNOWN_NAME) continue;
    const ratio = (await import("../stats/interval.ts")).welchRatio([{ style: sessionMeans, baseline }], 0.05);
    observed.push({ style, model, sessions: sessionMeans.length, defaultSessions: baseline.length, ...ratio });
  }
  return observed;
}

export async function buildReport(
  { summaries, unreadableLines, gaps }: History,
  by: GroupBy,
  filter: Filter | undefined,
): Promise<Report> {
  markBorrowed(summaries);
  const rowsBy = (group: GroupBy): Usage[] =>
    tally(summaries, mainReplies(GROUPINGS[group], filter))
      .map(({ usage }) => usage)
      .sort((a, b) => (group === "day" ? 0 : b.outputTokens - a.outputTokens) || (a.name < b.name ? -1 : 1));
  const oneRow = (name: string, holds: Filter): Usage =>
    tally(summaries, (summary, row) => (filter?.(summary, row) !== false && holds(summary, row) ? name : undefined))[0]
      ?.usage ?? emptyUsage(name);

  let [first, last] = [Infinity, 0];
  const total = oneRow("total", ({ replies }, row) => {
    const time = replies[row + REPLY.time] ?? 0;
    if (time > 0 && time < first) first = time;
    if (time > last) last = time;
    return true;
  });
  const styles = rowsBy("style");
  const subagents = oneRow("subagents", isSubagentRow);
  const mainOutput = total.outputTokens - subagents.outputTokens;
  const mayCompare = styles.filter(({ sessions }) => sessions >= SESSIONS_FOR_RATIO).length > 1;
  return {
    by,
    from: last ? localDay(first) : null,
    to: last ? localDay(last) : null,
    styles,
    groups: by === "style" ? styles : rowsBy(by),
    subagents,
    total,
    proseShare: mainOutput > 0 ? total.proseTokens / mainOutput : null,
    observed: mayCompare ? await observe(tally(summaries, mainReplies(pairedWithStyle(GROUPINGS.model), filter))) : [],
    unreadableLines,
    partial: gaps.length > 0,
    gaps,
  };
}
