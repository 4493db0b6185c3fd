import { shortPath } from "../disk/paths.ts";
import type { Records } from "../render/csv.ts";
import {
  type Block,
  type Cell,
  type Document,
  fields,
  heading,
  numeric,
  paragraph,
  table,
} from "../render/document.ts";
import { displayName } from "../styles/style.ts";
import { compactCount, dollars, fullCount, percentChange, plural } from "../text/numbers.ts";
import { type Observation, type Report, SESSIONS_FOR_RATIO } from "./report.ts";
import { SCROLLBACK_LINES, type Usage } from "./tally.ts";

function labelOf({ by }: Report, name: string): string {
  if (by === "session") return name.slice(0, 8);
  return by === "project" ? shortPath(name) : by === "style" ? displayName(name) : name;
}

function costOf({ costUsd, costSessions, sessions }: Usage): string {
  return dollars(costUsd) + (costUsd !== null && costSessions < sessions ? ` (${costSessions}/${sessions})` : "");
}

function usageTables(report: Report): Block[] {
  const { groups, subagents, total } = report;
  const rows: [Cell, Usage][] = groups.map((usage) => [labelOf(report, usage.name), usage]);
  if (subagents.sessions > 0) rows.push(["(subagents)", subagents]);
  const largest = rows.reduce((most, [, usage]) => Math.max(most, usage.outputTokens), 1);
  rows.push([{ text: report.partial ? "Total (partial)" : "Total", tone: "bold" }, total]);
  const ofTurns = (usage: Usage, text: string): string => (usage === subagents ? "-" : text);
  const showsCost = total.costUsd !== null;
  const first = { title: report.by.replace(/^./, (letter) => letter.toUpperCase()), keepEnd: report.by === "project" };

  const output = rows.map(([label, usage]): Cell[] => {
    const { q1 = null, median = null, q3 = null } = usage.tokensPerTurn ?? {};
    return [
      label,
      fullCount(usage.sessions),
      ofTurns(usage, fullCount(usage.turns)),
      (usage.lowerBound ? ">=" : "") + fullCount(usage.outputTokens),
      usage === total ? "" : { bar: usage.outputTokens / largest },
      ofTurns(usage, compactCount(median)),
      ofTurns(usage, `${compactCount(q1)}-${compactCount(q3)}`),
    ];
  });
  const rest = rows.map(([label, usage]): Cell[] => [
    label,
    ...[usage.thinkingTokens, usage.inputTokens, usage.cacheWriteTokens, usage.cacheReadTokens].map(compactCount),
    ofTurns(usage, compactCount(usage.linesPerTurn)),
    ofTurns(usage, fullCount(usage.turnsFillingScrollback)),
    ...(showsCost ? [ofTurns(usage, costOf(usage))] : []),
  ]);
  return [
    table(
      [
        first,
        ...["Sessions", "Turns", "Output"].map(numeric),
        { title: "", flexible: true },
        ...["Per turn", "Quartiles"].map(numeric),
      ],
      output,
    ),
    table(
      [
        first,
        ...["Thinking", "Input", "Cache in", "Cache read", "Lines", "Long", ...(showsCost ? ["Cost"] : [])].map(
          numeric,
        ),
      ],
      rest,
    ),
  ];
}

const describeObservation = ({ style, model, ratio, low, high, sessions, defaultSessions }: Observation): string =>
  `${style}: ${percentChange(ratio)} tokens a turn against Default (95% interval ${percentChange(low ?? ratio)} to ${percentChange(high ?? ratio)}) ` +
  `on ${model}, in ${sessions} and ${defaultSessions} sessions.`;

function notesOf({ total, subagents, proseShare, observed, unreadableLines, gaps }: Report): [Cell, string][] {
  const notes: [Cell, string | false][] = [
    ...gaps.map((gap): [Cell, string] => [{ text: "Missing", tone: "red" }, gap]),
    ...observed.map((observation): [Cell, string] => ["Observed", describeObservation(observation)]),
    [
      observed.length > 0 ? "" : "Observed",
      observed.length > 0
        ? "The sessions did different work, so this is no measure of a style. `onstyle compare` is."
        : `A ratio to Default needs ${SESSIONS_FOR_RATIO} sessions of each on one model. \`onstyle compare\` measures one now.`,
    ],
    [
      "Prose",
      proseShare !== null &&
        `An estimated ${Math.round(proseShare * 100)}% of the main output is visible prose. A terser style can trim little else.`,
    ],
    [
      "Columns",
      `Per turn and Lines are medians a turn. Long counts the turns that fill tmux's default ${fullCount(SCROLLBACK_LINES)} lines of scrollback.`,
    ],
    [
      "Cost",
      total.costUsd !== null &&
        "As Claude Code recorded it, for sessions that lie wholly in a row; (2/5) is 2 of 5 sessions.",
    ],
    [">=", subagents.lowerBound && "A lower bound: Claude Code did not keep some subagents' final counts."],
    ["Unread", `${plural(unreadableLines, "line")} could not be read.`],
  ];
  return notes.filter((note): note is [Cell, string] => note[1] !== false);
}

export const reportTitle = ({ by, from, to }: Report): string =>
  `Output tokens by ${by}${from ? `, ${from} to ${to}` : ""}`;

export const reportBody = (report: Report): Document => [...usageTables(report), fields(notesOf(report))];

export const reportDocument = (report: Report, whenEmpty: string): Document =>
  report.total.sessions > 0
    ? [heading(reportTitle(report)), ...reportBody(report)]
    : [
        paragraph(whenEmpty),
        fields(
          notesOf(report).filter(
            ([label]) => typeof label !== "string" || (label === "Unread" && report.unreadableLines > 0),
          ),
        ),
      ];

export function reportRecords(report: Report): Records {
  const rows = [
    ...report.groups.map((usage) => ({ kind: report.by as string, usage })),
    { kind: "subagents", usage: report.subagents },
    { kind: report.partial ? "partial total" : "total", usage: report.total },
  ].map(({ kind, usage: { name, tokensPerTurn, ...figures } }) => ({
    name,
    kind,
    ...figures,
    tokensPerTurnQ1: tokensPerTurn?.q1,
    tokensPerTurnMedian: tokensPerTurn?.median,
    tokensPerTurnQ3: tokensPerTurn?.q3,
  }));
  return { columns: Object.keys(rows[0] ?? {}), rows };
}
