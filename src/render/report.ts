import { DEFAULT, displayName } from "../core/style/style.ts";
import { atLeast, compactCount, dollars, fullCount, percentChange, UNKNOWN } from "../core/text/numbers.ts";
import { type Places, shortPath } from "../core/text/path.ts";
import type { Change, Observation } from "../core/usage/observation.ts";
import type { Group } from "../core/usage/spending.ts";
import type { Usage } from "../core/usage/tally.ts";
import type { Report } from "../features/report/report.ts";
import type { Records } from "./csv.ts";
import { type Block, type Cell, type Column, type Document, heading, numeric, paragraph, table } from "./document.ts";
import { lossBlock, notesBlock } from "./report-notes.ts";

export interface Look {
  places: Places;
  isWide: boolean;
}

/** `ofTurns` marks what subagents and advisors, which have no turns, lack. */
type Figure = [column: Column, cell: (usage: Usage) => Cell, ofTurns?: "ofTurns"];

const groupsIn = ({ by }: Report): Group[] => by.split(",") as Group[];

function labelOf(places: Places, group: Group, name: string): string {
  if (group === "session") return name.slice(0, 8);
  if (group === "project") return shortPath(places, name);
  return group === "style" || group === "version" ? displayName(name) : name;
}

function costOf({ costUsd, costSessions, sharedCostUsd, sessions }: Usage, isPartial: boolean): string {
  return costUsd === null && sharedCostUsd !== null
    ? "shared"
    : atLeast(isPartial || costSessions < sessions, dollars(costUsd));
}

/** A turn costs cents, and whole ones would hide the difference between two rows. */
const turnCostOf = ({ costPerTurnUsd: usd }: Usage): string =>
  usd !== null && usd >= 0.005 ? `$${usd.toFixed(3)}` : dollars(usd);

const tokens = (title: string, key: keyof Usage & `${string}Tokens`, format = compactCount): Figure => [
  numeric(title),
  (usage) => atLeast(usage.lowerBound, format(usage[key])),
];

const FIRST_USED: Figure = [{ title: "From" }, ({ from }) => from ?? UNKNOWN];

const WIDE: Figure[] = [
  [
    numeric("Median"),
    (usage) => atLeast(usage.unfinishedTurns > 0, compactCount(usage.tokensPerTurn?.median ?? null)),
    "ofTurns",
  ],
  [
    numeric("Quartiles"),
    ({ tokensPerTurn: spread, unfinishedTurns }) =>
      spread ? atLeast(unfinishedTurns > 0, `${compactCount(spread.q1)}-${compactCount(spread.q3)}`) : UNKNOWN,
    "ofTurns",
  ],
  [numeric("Lines"), (usage) => compactCount(usage.linesPerTurn), "ofTurns"],
  [numeric("Long"), (usage) => fullCount(usage.turnsFillingScrollback), "ofTurns"],
  tokens("Thinking", "thinkingTokens"),
  tokens("Input", "inputTokens"),
  tokens("Cache write", "cacheWriteTokens"),
  tokens("Cache read", "cacheReadTokens"),
];

function figuresOf(report: Report, isWide: boolean): Figure[] {
  const meanOf = (usage: Usage): number | null => usage.tokensPerTurn?.mean ?? null;
  const longest = report.groups.reduce((most, usage) => Math.max(most, meanOf(usage) ?? 0), 1);
  const barOf = (usage: Usage): Cell =>
    usage === report.total || !usage.turns ? "" : { bar: (meanOf(usage) ?? 0) / longest };
  const by = groupsIn(report).join();
  // A second column of labels takes the bar's room.
  const bar: Figure[] = by.includes(",") || by === "version" ? [] : [[{ title: "", flexible: true, least: 4 }, barOf]];
  return [
    ...(by === "version" ? [FIRST_USED] : []),
    [numeric("Sessions"), (usage) => fullCount(usage.sessions)],
    [numeric("Turns"), (usage) => fullCount(usage.turns), "ofTurns"],
    [numeric("Tokens a turn"), (usage) => atLeast(usage.unfinishedTurns > 0, fullCount(meanOf(usage))), "ofTurns"],
    ...bar,
    tokens("Output", "outputTokens", fullCount),
    [numeric("Cost"), (usage) => costOf(usage, report.partial && usage === report.total), "ofTurns"],
    [numeric("$/turn"), turnCostOf, "ofTurns"],
    ...(isWide ? WIDE : []),
  ];
}

function usageTable(report: Report, { places, isWide }: Look): Block {
  const { groups, subagents, advisor, total, sharedCost } = report;
  const by = groupsIn(report);
  const isKnown = ([, cell]: Figure): boolean => [...groups, total].some((usage) => cell(usage) !== UNKNOWN);
  const figures = figuresOf(report, isWide).filter(isKnown);
  const cellsOf = (usage: Usage): Cell[] =>
    figures.map(([, cell, ofTurns]) => (ofTurns && !usage.turns ? "-" : cell(usage)));
  const labelled = (label: Cell, cells: Cell[]): Cell[] => [label, ...by.slice(1).map(() => ""), ...cells];
  const shared = figures.map(([{ title }]) => (title === "Cost" ? dollars(sharedCost.usd) : ""));
  const labelColumns = by.map((group) => ({
    title: group.charAt(0).toUpperCase() + group.slice(1),
    keepEnd: group === "project" || group === "version",
  }));
  return table(
    [...labelColumns, ...figures.map(([column]) => column)],
    [
      ...groups.map((usage) => [...by.map((group) => labelOf(places, group, usage[group] ?? "")), ...cellsOf(usage)]),
      ...[subagents, advisor]
        .filter(({ sessions }) => sessions > 0)
        .map((usage) => labelled(`(${usage.name})`, cellsOf(usage))),
      ...(sharedCost.sessions > 0 ? [labelled("(shared)", shared)] : []),
      labelled({ text: report.partial ? "Total (partial)" : "Total", tone: "bold" }, cellsOf(total)),
    ],
  );
}

function observedBlocks(observed: Observation[], against: string, isTeam: boolean): Block[] {
  const cellsOf = ({ ratio, low, high, sessions, baselineSessions, hosts }: Change): Cell[] => [
    percentChange(ratio),
    low === null || high === null ? "too few sessions" : `${percentChange(low)} to ${percentChange(high)}`,
    `${sessions} vs ${baselineSessions}`,
    ...(isTeam ? [fullCount(hosts.length)] : []),
  ];
  const rowsOf = ({ style, baseline, cost, ...change }: Observation): Cell[][] => {
    const label = baseline === DEFAULT ? style : `${style} vs ${baseline.slice(baseline.lastIndexOf("@"))}`;
    return [[label, "Tokens a turn", ...cellsOf(change)], ...(cost ? [[label, "Cost a turn", ...cellsOf(cost)]] : [])];
  };
  const figures = ["Change", "95% interval", "Sessions", ...(isTeam ? ["Hosts"] : [])].map(numeric);
  return [...new Set(observed.map(({ model }) => model))].flatMap((model) => [
    heading(`Observed against ${against}, on ${model}`),
    table(
      [{ title: "Style" }, { title: "Typical session" }, ...figures],
      observed.filter((observation) => observation.model === model).flatMap(rowsOf),
    ),
  ]);
}

export const reportTitle = (report: Report): string =>
  `Output tokens by ${groupsIn(report).join(" and ")}${report.from ? `, ${report.from} to ${report.to}` : ""}`;

export const reportBody = (report: Report, look: Look): Document => [
  usageTable(report, look),
  ...observedBlocks(report.edits, "the version before", report.hosts.length > 1),
  ...observedBlocks(report.observed, "Default", report.hosts.length > 1),
  notesBlock(report, look.places, look.isWide),
];

export const reportDocument = (report: Report, look: Look, whenEmpty: string): Document =>
  report.total.sessions > 0
    ? [heading(reportTitle(report)), ...reportBody(report, look)]
    : [paragraph(whenEmpty), lossBlock(report, look.places)];

/** New columns go last, as a script may count them. */
export function reportRecords(report: Report): Records {
  const by = groupsIn(report);
  const rows = [
    ...report.groups.map((usage) => ({ kind: report.by, usage })),
    { kind: "subagents", usage: report.subagents },
    ...(report.advisor.sessions > 0 ? [{ kind: "advisor", usage: report.advisor }] : []),
    { kind: report.partial ? "partial total" : "total", usage: report.total },
  ].map(({ kind, usage: { name, tokensPerTurn, sharedCostUsd, unfinishedTurns, from, to, ...figures } }) => ({
    name,
    kind,
    ...figures,
    tokensPerTurnQ1: tokensPerTurn?.q1,
    tokensPerTurnMedian: tokensPerTurn?.median,
    tokensPerTurnQ3: tokensPerTurn?.q3,
    tokensPerTurnMean: tokensPerTurn ? Math.round(tokensPerTurn.mean) : undefined,
    sharedCostUsd,
    unfinishedTurns,
    from,
    to,
  }));
  const newest = "costPerTurnUsd";
  const columns = Object.keys(rows.at(-1) ?? {}).filter((key) => key !== newest);
  return { columns: [...columns, ...(by.length > 1 ? by : []), newest], rows };
}
