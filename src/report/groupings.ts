import { FLAG, REPLY, UNKNOWN_NAME } from "../usage/ledger.ts";
import { localDay } from "./filter.ts";
import type { Summary } from "./history.ts";

type NameOf = (summary: Summary, row: number) => string;

// Every time zone's midnight falls on a quarter of an hour, so a day is looked up once for each.
const QUARTER_HOUR = 900;
const days = new Map<number, string>();

function dayOf({ replies }: Summary, row: number): string {
  const quarter = Math.floor((replies[row + REPLY.time] ?? 0) / QUARTER_HOUR);
  const day = days.get(quarter) ?? (quarter === 0 ? UNKNOWN_NAME : localDay(quarter * QUARTER_HOUR));
  days.set(quarter, day);
  return day;
}

export const GROUPINGS = {
  style: ({ styles, replies }, row) => styles[replies[row + REPLY.style] ?? 0] ?? UNKNOWN_NAME,
  session: ({ id }) => id,
  day: dayOf,
  project: ({ project }) => project,
  model: ({ models, replies }, row) => models[replies[row + REPLY.model] ?? 0] ?? UNKNOWN_NAME,
  host: ({ host }) => host,
} satisfies Record<string, NameOf>;

export type GroupBy = keyof typeof GROUPINGS;

export const isSubagentRow = ({ replies }: Summary, row: number): boolean =>
  ((replies[row + REPLY.flags] ?? 0) & FLAG.subagent) !== 0;

/** Groups by style within something else. `splitPair` takes such a name apart. */
export function pairedWithStyle(outer: NameOf): NameOf {
  let [lastOuter, lastStyle, name] = ["", "", ""];
  return (summary, row) => {
    const [within, style] = [outer(summary, row), GROUPINGS.style(summary, row)];
    if (within !== lastOuter || style !== lastStyle)
      [lastOuter, lastStyle, name] = [within, style, JSON.stringify([within, style])];
    return name;
  };
}

export const splitPair = (name: string): [outer: string, style: string] => JSON.parse(name);
