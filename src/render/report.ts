import { VOICE_JOINER } from "../core/host/voices.ts";
import { DEFAULT, displayName, UNKNOWN_NAME } from "../core/style/style.ts";
import { atLeast, compactCount, dollars, fullCount, percentChange, plural, UNKNOWN } from "../core/text/numbers.ts";
import { type Places, shortPath } from "../core/text/path.ts";
import { type Observation, SESSIONS_FOR_RATIO } from "../core/usage/observation.ts";
import type { Group } from "../core/usage/spending.ts";
import { SCROLLBACK_LINES, type Usage } from "../core/usage/tally.ts";
import type { Report } from "../features/report/report.ts";
import type { Records } from "./csv.ts";
import {
  type Block,
  type Cell,
  type Column,
  type Document,
  fields,
  heading,
  numeric,
  paragraph,
  table,
} from "./document.ts";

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
  const bar: Figure[] = by.includes(",") || by === "version" ? [] : [[{ title: "", flexible: true }, barOf]];
  return [
    ...(by === "version" ? [FIRST_USED] : []),
    [numeric("Sessions"), (usage) => fullCount(usage.sessions)],
    [numeric("Turns"), (usage) => fullCount(usage.turns), "ofTurns"],
    [numeric("Tokens a turn"), (usage) => atLeast(usage.unfinishedTurns > 0, fullCount(meanOf(usage))), "ofTurns"],
    ...bar,
    tokens("Output", "outputTokens", fullCount),
    [numeric("Cost"), (usage) => costOf(usage, report.partial && usage === report.total), "ofTurns"],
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

function observedBlocks(observed: Observation[], against: string): Block[] {
  const rowOf = ({ style, baseline, ratio, low, high, sessions, baselineSessions }: Observation): Cell[] => [
    baseline === DEFAULT ? style : `${style} vs ${baseline.slice(baseline.lastIndexOf("@"))}`,
    percentChange(ratio),
    low === null || high === null ? "too few sessions" : `${percentChange(low)} to ${percentChange(high)}`,
    `${sessions} vs ${baselineSessions}`,
  ];
  return [...new Set(observed.map(({ model }) => model))].flatMap((model) => [
    heading(`Observed against ${against}, on ${model}`),
    table(
      [{ title: "Style" }, ...["Typical session", "95% interval", "Sessions"].map(numeric)],
      observed.filter((observation) => observation.model === model).map(rowOf),
    ),
  ]);
}

function costNote({ total, sharedCost, filteredCost }: Report): string {
  const unrecorded = total.sessions - total.costSessions - filteredCost.sessions;
  const sentences = [
    sharedCost.sessions > 0 &&
      `${dollars(sharedCost.usd)} is for ${plural(sharedCost.sessions, "session")} spanning several rows.`,
    filteredCost.sessions > 0 &&
      `Leaves out ${dollars(filteredCost.usd)} for ${plural(filteredCost.sessions, "session")} that the filters take only part of.`,
    unrecorded > 0 &&
      total.costUsd !== null &&
      `Leaves out ${plural(unrecorded, "session")} with no cost of ${unrecorded === 1 ? "its" : "their"} own on record.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function observedNote({ by, observed, edits, styles }: Report, isWide: boolean): string {
  if (observed.length + edits.length > 0)
    return "These sessions did different work. `onstyle compare` measures a style.";
  if (!isWide || by !== "style" || styles.length < 2) return "";
  return `A ratio to Default needs ${SESSIONS_FOR_RATIO} sessions of each on one model.`;
}

function proseNote({ proseShare, styles }: Report): string {
  if (proseShare === null) return "";
  const share = proseShare < 0.005 ? "Under 1%" : `About ${Math.round(proseShare * 100)}%`;
  const output = styles.some(({ lowerBound }) => lowerBound) ? "the output on record" : "the output";
  return `${share} of ${output} is prose, which is all that a terser style can trim.`;
}

type Note = [label: Cell, text: string | false];

const noteBlock = (notes: Note[]): Block | undefined =>
  fields(notes.filter((note): note is [Cell, string] => Boolean(note[1])));

const lossesOf = ({ gaps, unreadableLines }: Report): Note[] => [
  ...gaps.map((gap): Note => [{ text: "Missing", tone: "red" }, gap]),
  ["Unread", unreadableLines > 0 && `${plural(unreadableLines, "line")} could not be read.`],
];

function notesOf(report: Report, isWide: boolean): Note[] {
  const { styles, subagents, advisor } = report;
  const isInexact = [...styles, subagents, advisor].some(({ lowerBound }) => lowerBound);
  const namesStyles = groupsIn(report).some((group) => group === "style" || group === "version");
  const hasUnknown = namesStyles && styles.some(({ name }) => name.split(VOICE_JOINER)[0] === UNKNOWN_NAME);
  return [
    ...lossesOf(report),
    ["Prose", proseNote(report)],
    [UNKNOWN_NAME, hasUnknown && "Claude Code before 2.1.100 recorded no style, or a plugin rewrote its text."],
    ["Tokens", isInexact && "Some replies have no final count on record, so >= marks a lower bound."],
    ["Cost", costNote(report)],
    ["Observed", observedNote(report, isWide)],
    [
      "Columns",
      isWide &&
        `Median and Quartiles are of tokens a turn, and Lines is the median turn's. Long counts the turns that fill tmux's default ${fullCount(SCROLLBACK_LINES)} lines of scrollback.`,
    ],
  ];
}

export const reportTitle = (report: Report): string =>
  `Output tokens by ${groupsIn(report).join(" and ")}${report.from ? `, ${report.from} to ${report.to}` : ""}`;

export const reportBody = (report: Report, look: Look): Document => [
  usageTable(report, look),
  ...observedBlocks(report.edits, "the version before"),
  ...observedBlocks(report.observed, "Default"),
  noteBlock(notesOf(report, look.isWide)),
];

export const reportDocument = (report: Report, look: Look, whenEmpty: string): Document =>
  report.total.sessions > 0
    ? [heading(reportTitle(report)), ...reportBody(report, look)]
    : [paragraph(whenEmpty), noteBlock(lossesOf(report))];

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
  return { columns: [...Object.keys(rows.at(-1) ?? {}), ...(by.length > 1 ? by : [])], rows };
}
